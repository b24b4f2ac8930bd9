// Marks of different cases that one finger may have left.

import {get, post} from '../common/api.js';
import {button, link, PRIMARY} from '../common/controls.js';
import {present} from '../common/dialogs.js';
import {block, fill, make, paragraph, quoted, span} from '../common/dom.js';
import {openImage} from '../marks/evidence.js';
import {page, table} from '../common/lists.js';
import {preferenceToggle, prefers} from '../common/preferences.js';
import {refresh} from '../common/router.js';
import {may} from '../common/session.js';
import {SideBySide} from '../viewer/side-by-side.js';
import {withProgress} from '../common/tasks.js';
import {counted, minute, nonMateRate} from '../common/words.js';

/** @param {number[]} numbers */
async function showTogether(numbers) {
    const open = new AbortController(),
        {signal} = open;
    /** @type {Mark[]} */
    const marks = await Promise.all(numbers.map(number => get(`marks/${number}`)));
    const pictures = await Promise.all(
        marks.map(mark => openImage(mark.image, mark.analysis.adjustments, signal)),
    );
    const sides = new SideBySide(signal);
    [sides.mark, sides.print].forEach(({title}, i) =>
        fill(
            title,
            make(
                'b',
                {className: 'clipped'},
                quoted([marks[i].case, marks[i].exhibit, marks[i].name].join(' / ')),
            ),
        ),
    );
    present(
        {title: 'Linked marks', size: 'full widest', actions: [sides.linkButton]},
        sides.element,
    ).addEventListener('close', () => open.abort());
    sides.mark.show(pictures[0], marks[0].region);
    sides.showPrint(pictures[1], marks[1].region);
}

/**
 * `end` starts the names of one mark's fields.
 * @param {Record<string, any>} found
 * @param {string} end
 * @returns {HTMLElement}
 */
const linkEnd = (found, end) =>
    block(
        '',
        link(`cases/${found[`${end}case_number`]}`, quoted(found[`${end}case`])),
        ' / ',
        quoted(found[`${end}exhibit`]),
        ' / ',
        link(`marks/${found[`${end}latent`]}`, quoted(found[`${end}name`])),
        found[`${end}id`] && paragraph('muted', 'Solved as ', quoted(found[`${end}id`])),
    );

/** @param {Visit} visit */
export async function linksScreen({query, signal}) {
    /** @type {{links: Record<string, any>[], unsearched: number}} */
    const {links, unsearched} = await get('links', {case_number: query.get('case')}, {signal});
    const scored = prefers('scores');
    const rows = links.map(found => [
        linkEnd(found, ''),
        linkEnd(found, 'other_'),
        minute(found.found),
        ...(scored
            ? [
                  block(
                      '',
                      found.score.toFixed(1),
                      paragraph('muted', nonMateRate(found.fpir, 'runs')),
                  ),
              ]
            : []),
        button('Side by side', () => showTogether([found.latent, found.other_latent])),
    ]);
    const search = () =>
        withProgress('Searching marks against marks', signal, options =>
            post('links/search', {}, options),
        ).then(refresh);
    const behind =
        unsearched > 0
            ? [
                  span('muted', `${counted(unsearched, 'mark')} not yet searched`),
                  may('examine') && button('Search now', search, PRIMARY),
              ]
            : [];
    return page(
        query.has('case') ? 'Links of this case' : 'Links between cases',
        [...behind, preferenceToggle('scores', 'Scores', '', refresh)],
        paragraph(
            'muted',
            'Registered marks of different cases that one finger may have left. ' +
                'A link is only a lead.',
        ),
        block(
            'card',
            table(
                ['Mark', 'Other mark', 'Found', ...(scored ? ['Score'] : []), ''],
                rows,
                'No links are known.',
            ),
        ),
    );
}
