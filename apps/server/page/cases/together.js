// Searching several marks of one hand together.

import {post} from '../common/api.js';
import {link} from '../common/controls.js';
import {present} from '../common/dialogs.js';
import {block, fill, paragraph} from '../common/dom.js';
import {table} from '../common/lists.js';
import {preferenceToggle, prefers} from '../common/preferences.js';
import {withProgress} from '../common/tasks.js';
import {nonMateRate, positionName} from '../common/words.js';

/**
 * @typedef {object} Finding
 * @property {number} rank
 * @property {string} id
 * @property {number} score
 * @property {number} fpir
 * @property {{mark: number, print: number, position: number}[]} prints
 */

/**
 * @param {MarkSummary[]} marks
 * @param {AbortSignal} signal
 */
export async function searchTogether(marks, signal) {
    /** @type {{people: Finding[]}} */
    const {people} = await withProgress('Searching', signal, options =>
        post('marks/search', {marks: marks.map(({mark}) => mark)}, options),
    );
    const list = block('');
    /** @param {Finding} person */
    const row = ({rank, id, score, fpir, prints}) => [
        `${rank}`,
        id,
        ...marks
            .map(({mark}) => prints.find(each => each.mark === mark))
            .map(
                best =>
                    best &&
                    link(
                        `marks/${best.mark}/comparison?print=${best.print}`,
                        positionName(best.position),
                    ),
            ),
        ...(prefers('scores')
            ? [block('', score.toFixed(1), paragraph('muted', nonMateRate(fpir)))]
            : []),
    ];
    const render = () =>
        fill(
            list,
            table(
                [
                    'Rank',
                    'Person',
                    ...marks.map(each => `${each.name}`),
                    ...(prefers('scores') ? ['Score'] : []),
                ],
                people.map(row),
                'The search found no candidate.',
            ),
        );
    render();
    const box = present(
        {
            title: 'Marks of one hand',
            size: 'wide',
            actions: [preferenceToggle('scores', 'Scores', '', render)],
        },
        paragraph('muted', 'Each person’s best print for each mark. A candidate is only a lead.'),
        list,
    );
    signal.addEventListener('abort', () => box.close());
}
