// What waits for the examiner.

import {get} from '../common/api.js';
import {addImages} from './adding.js';
import {button, link, PRIMARY, tag} from '../common/controls.js';
import {openCase} from './details.js';
import {block} from '../common/dom.js';
import {acceptFiles, pickFiles} from '../common/files.js';
import {card, page} from '../common/lists.js';
import {markTable, reviewTable} from './tables.js';

/** @param {Visit} visit */
export async function homeScreen({signal}) {
    const home = await get('home', {}, {signal});
    /** @type {(title: string, key: string, all: string, list: HTMLElement) => HTMLElement} */
    const section = (title, key, all, list) =>
        card(
            title,
            [
                home.more[key] && link(all, 'See all'),
                home[key].length > 0 &&
                    tag(`${home[key].length}${home.more[key] ? '+' : ''}`, 'accent'),
            ],
            list,
        );
    acceptFiles(signal, 'Drop to add to a case', addImages);
    return page(
        'Waiting for you',
        [button('Add images…', () => pickFiles(addImages)), button('New case…', openCase, PRIMARY)],
        block(
            'quarters',
            section(
                'Hits on your marks',
                'hits',
                'marks?state=comparison',
                markTable(home.hits, 'No new hits.', '/comparison'),
            ),
            section('To verify', 'reviews', 'verification', reviewTable(home.reviews)),
            section(
                'Unfinished',
                'unfinished',
                'marks',
                markTable(
                    home.unfinished,
                    'Nothing is half done. Drop an image here to start on it.',
                    '',
                ),
            ),
            section(
                'Your disputes',
                'disputes',
                'marks?state=dispute',
                markTable(home.disputes, 'None of your conclusions is in dispute.'),
            ),
        ),
    );
}
