// The form by which an examiner, a verifier or a third examiner concludes.

import {get, post} from '../common/api.js';
import {check, choices, input} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {make, paragraph} from '../common/dom.js';
import {factList} from '../common/lists.js';
import {attempt, notify} from '../common/notices.js';
import {go} from '../common/router.js';
import {ownName} from '../common/session.js';
import {counted, spelled, spelledOut} from '../common/words.js';

/** @typedef {import('./examination.js').Examination} Examination */

/** @type {Record<string, string>} By the decision's standing afterwards. */
const OUTCOMES = {
    unverified: 'Your conclusion is recorded, and waits for a verifier.',
    verified: 'Your conclusion is recorded. The decision is now verified.',
    disputed:
        'Your conclusion is recorded. It differs from the first, ' +
        'so a third examiner will review the mark.',
};

/**
 * What a conclusion will be taken as, if the examiner can see an earlier one.
 * @param {Examination} examination
 */
function bearing({mark, print}) {
    const earlier = mark.decisions.findLast(each => each.print === print && !each.superseded);
    if (!earlier) return '';
    if (earlier.in_dispute)
        return 'This comparison is in dispute. Only a third examiner can settle it.';
    if (earlier.examiner === ownName())
        return `It replaces your ${earlier.conclusion}, which stays on record.`;
    return (
        `It is your verification of the conclusion of ${earlier.examiner}, ` +
        'which stands if you agree and is disputed if not.'
    );
}

/**
 * @param {Examination} examination
 * @param {string} conclusion
 * @param {string} subject The print, in words.
 */
async function conclude(examination, conclusion, subject) {
    const {
        mark,
        print,
        path,
        comparison: {pairs, note},
    } = examination;
    const reviewing = mark.reviews.some(each => each.print === print);
    const body = [
        factList({
            'Mark': mark.name,
            'Print': subject,
            'Conclusion': spelled(conclusion),
            'Rests on': counted(pairs.length, 'pair'),
            'Note': note,
        }),
        paragraph('muted', `A conclusion can never be changed. ${bearing(examination)}`),
        !reviewing && check('Have it verified blind', input('blind', {checked: true})),
    ];
    const recorded = await ask(
        {title: 'Record this conclusion?', verb: 'Record', body},
        async ({blind}) => {
            await examination.save();
            const {standing} = await post(`${path}/conclusion`, {
                print,
                conclusion,
                note,
                blind: reviewing || Boolean(blind),
            });
            notify(OUTCOMES[standing]);
        },
    );
    if (recorded && reviewing) go('verification');
    else if (recorded) examination.update(await get(path));
    return recorded;
}

/**
 * @param {Examination} examination
 * @param {() => string} subject
 */
export function evaluationForm(examination, subject) {
    const verdict = choices(
        'Conclusion',
        spelledOut(['identification', 'inconclusive', 'exclusion']),
    );
    const note = make('textarea', {
        rows: 1,
        dir: 'auto',
        className: 'grow',
        placeholder: 'Note',
        ariaLabel: 'Note',
    });
    const form = make(
        'form',
        {className: 'row evaluation', ariaLabel: 'Evaluation'},
        verdict.element,
        note,
        make('button', {className: 'primary'}, 'Conclude…'),
    );
    note.oninput = () => examination.compare({note: note.value}, 'note');
    form.onsubmit = event => {
        event.preventDefault();
        attempt(
            async () =>
                (await conclude(examination, verdict.value ?? '', subject())) &&
                (verdict.value = null),
        );
    };
    let print = 0;
    const render = () => {
        // A choice made for one print must never be carried to the next.
        if (print !== examination.print) verdict.value = null;
        print = examination.print;
        form.inert = !print;
        if (note.value !== examination.comparison.note) note.value = examination.comparison.note;
    };
    examination.work.changed.on(render);
    render();
    return form;
}
