// Finding cases and marks.

import {get} from '../common/api.js';
import {addImages} from './adding.js';
import {button, dropdown, field, input, link, PRIMARY, tag} from '../common/controls.js';
import {editLetterhead, openCase} from './details.js';
import {block, quoted, span} from '../common/dom.js';
import {importCase} from './exchange.js';
import {acceptFiles} from '../common/files.js';
import {page, pagedList, table} from '../common/lists.js';
import {may} from '../common/session.js';
import {markLink, markTags, searchWords} from './tables.js';
import {counted, MARK_STATES, spelled} from '../common/words.js';

/**
 * @typedef {object} ListedCase
 * @property {number} number
 * @property {string} case
 * @property {string} state
 * @property {string} opened
 * @property {boolean} withheld
 * @property {string} title
 * @property {string|null} owner
 * @property {number} marks
 * @property {number} waiting_hits
 * @property {number} reviews
 */

/**
 * @param {string} words
 * @param {Record<string, string>} states
 */
async function filters(words, states) {
    /** @type {{examiners: string[]}} */
    const {examiners} = await get('examiners');
    return [
        input('text', {type: 'search', placeholder: words, ariaLabel: words}),
        dropdown('owner', [['', 'Any owner'], ...examiners.map(name => [name, name])], {
            ariaLabel: 'Owner',
        }),
        dropdown('state', {'': 'Any state', ...states}, {ariaLabel: 'State'}),
        field('Opened from', input('since', {type: 'date'})),
        field('to', input('until', {type: 'date'})),
    ];
}

/** @param {ListedCase} each */
function caseRow(each) {
    const opened = each.opened.slice(0, 10);
    if (each.withheld)
        return [
            each.case,
            span('muted', 'Withheld until its blind verification ends'),
            '',
            opened,
            '',
            tag(spelled(each.state)),
        ];
    const tags = block(
        'row',
        tag(spelled(each.state)),
        each.waiting_hits > 0 && tag(counted(each.waiting_hits, 'hit'), 'accent'),
        each.reviews > 0 && tag(`${each.reviews} to verify`),
    );
    return [
        link(`cases/${each.number}`, quoted(each.case)),
        each.title,
        each.owner,
        opened,
        `${each.marks}`,
        tags,
    ];
}

/** @param {Visit} visit */
export async function casesScreen(visit) {
    if (may('examine')) acceptFiles(visit.signal, 'Drop to add to a case', addImages);
    const actions = [
        may('erase') && button('Report heading…', editLetterhead),
        may('erase') && button('Import…', importCase),
        may('examine') && button('New case…', openCase, PRIMARY),
    ];
    return page(
        'Cases',
        actions,
        await pagedList(visit, {
            route: 'cases',
            filters: await filters('Number or title', {open: 'Open', closed: 'Closed'}),
            show: cases =>
                table(
                    ['Case', 'Title', 'Owner', 'Opened', 'Marks', 'State'],
                    cases.map(caseRow),
                    'No case fits that.',
                ),
        }),
    );
}

/** @param {Visit} visit */
export async function marksScreen(visit) {
    /** @param {MarkSummary} mark */
    const row = mark => [
        markLink(mark),
        link(`cases/${mark.case_number}`, quoted(mark.case)),
        mark.exhibit,
        mark.marked_by,
        searchWords(mark),
        markTags(mark),
    ];
    return page(
        'Marks',
        [],
        await pagedList(visit, {
            route: 'marks',
            filters: await filters('Case, exhibit or mark', MARK_STATES),
            show: marks =>
                table(
                    ['Mark', 'Case', 'Exhibit', 'Outlined by', 'Searched', 'State'],
                    marks.map(row),
                    'No mark fits that.',
                ),
        }),
    );
}
