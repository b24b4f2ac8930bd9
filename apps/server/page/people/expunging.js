// Erasing a person or one of their records, once the casework that it touches has been shown.

import {get, post} from '../common/api.js';
import {field, input} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {make, paragraph, quoted} from '../common/dom.js';
import {table} from '../common/lists.js';
import {notify} from '../common/notices.js';
import {go, refresh} from '../common/router.js';
import {counted} from '../common/words.js';

/**
 * @typedef {object} Touched
 * @property {number} mark
 * @property {string|null} case
 * @property {string|null} exhibit
 * @property {string|null} name
 * @property {boolean} identified
 * @property {number} conclusions
 * @property {number} notes
 * @property {number} hits
 * @property {number} comparisons
 * @property {boolean} in_review
 */

/** @param {Touched} mark */
function consequences({identified, conclusions, notes, hits, comparisons, in_review}) {
    const erased = [
        notes && counted(notes, 'note'),
        hits && counted(hits, 'hit'),
        comparisons && counted(comparisons, 'saved comparison'),
    ].filter(Boolean);
    return [
        identified && 'It stays identified, without a name, and is not searched again.',
        in_review && 'Its review cannot be finished.',
        conclusions && `Kept without the print: ${counted(conclusions, 'conclusion')}.`,
        erased.length > 0 && `Erased: ${erased.join(', ')}.`,
    ]
        .filter(Boolean)
        .join(' ');
}

/**
 * @param {string} id
 * @param {number} [record]
 */
export async function expunge(id, record) {
    /** @type {{prints: number, reports: number, removed: string, marks: Touched[]}} */
    const {prints, reports, removed, marks} = await get('remove', {id, record});
    const rows = marks.map(each => [
        [each.case, each.exhibit, each.name].filter(Boolean).join(' / ') || `Mark ${each.mark}`,
        consequences(each),
    ]);
    const body = [
        paragraph(
            '',
            removed === 'person' ? '' : `Record ${record} of `,
            make('b', {}, quoted(id)),
            ` will be erased for good, with ${counted(prints, 'print')}.`,
        ),
        reports > 0 &&
            paragraph('caution', `Also erased: ${counted(reports, 'issued report')} naming them.`),
        table(['Mark', 'What happens to it'], rows, 'No casework is touched.'),
        field('Reason or court order', input('reason', {required: true})),
        paragraph(
            'muted',
            'The audit log keeps the reason for good, so leave out the person’s name and id.',
        ),
    ];
    const question = {
        title: record ? 'Erase this record?' : 'Expunge this person?',
        verb: 'Erase for good',
        danger: true,
        size: 'medium',
        body,
    };
    if (!(await ask(question, ({reason}) => post('remove', {id, record, reason})))) return;
    notify(`The ${removed} is erased.`);
    if (removed === 'person') go('people');
    else refresh();
}
