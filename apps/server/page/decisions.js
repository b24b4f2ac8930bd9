// An examiner's conclusion on a comparison, and a second examiner's verification of it.

import {get, json, post} from './api.js';
import {candidate, candidateChanged, showConclusions} from './candidates.js';
import {ask} from './dialogs.js';
import {button, find, input, make, onSubmit, part, quoted} from './dom.js';
import {latent, latentOpened} from './latent.js';
import {Latest} from './latest.js';
import {attempt} from './notices.js';
import {result, resultChanged} from './search.js';
import {session, signedIn} from './session.js';
import {minute} from './words.js';

const form = find('#decision-form', HTMLFormElement);
const note = find('#note', HTMLTextAreaElement);
const listing = new Latest();

/** @type {Decision[]} On the open latent, oldest first. */
let decisions = [];
/** @type {Map<number, string>} Unrecorded notes, by print, so that none moves to another. */
const drafts = new Map();

export const hasUnrecordedNote = () => [...drafts.values()].some(text => text.trim());

/** @param {number} print */
const decisionsOn = print => decisions.filter(each => each.print === print);

async function refresh() {
    const probe = latent?.inspection.sha256;
    /** @type {{decisions: Decision[]}} */
    const answer = await listing.run(signal => json(get('decisions', {probe}, {signal})));
    decisions = answer.decisions.filter(each => (each.probe_print ?? 1) === latent?.print);
    render();
}

/**
 * @param {HTMLInputElement} field
 * @param {boolean} wanted
 */
function demand(field, wanted) {
    field.disabled = !wanted;
    field.closest('label')?.toggleAttribute('hidden', !wanted);
}

/** @param {Decision} decision */
async function verify(decision) {
    const verification = find('#verify-dialog form', HTMLFormElement);
    verification.reset();
    part('verify-subject').replaceChildren(quoted(candidate?.id ?? ''));
    const recorded = await ask('verify-dialog', field => {
        const fields = {conclusion: field('conclusion'), note: field('note'), examiner: field('examiner')};
        const token = session?.named ? field('token') : undefined;
        return post(`decisions/${decision.decision}/verifications`, fields, {token});
    });
    verification.reset();  // the second examiner's token does not stay in the page
    if (recorded) await refresh();
}

/**
 * @param {Opinion} opinion
 * @param {Node|string} ending
 */
function describe({conclusion, examiner, time, note, note_erased}, ending) {
    return make(
        'div', {className: 'opinion'}, make('span', {className: `tag ${conclusion}`}, conclusion),
        make('b', {}, quoted(examiner)), make('time', {dateTime: time}, minute(time)), ending,
        note ? make('p', {dir: 'auto'}, note) : '',
        note_erased ? make('p', {className: 'muted'}, 'The note has been erased.') : '');
}

/** @param {Decision} decision */
function makeEntry(decision) {
    const onclick = () => attempt(() => verify(decision));
    const checks = decision.verifications.map(each => {
        const [className, text] = each.agrees ? ['agrees', 'Verified'] : ['disagrees', 'Disagrees'];
        return describe(each, make('b', {className}, text));
    });
    const ending = decision.superseded ? make('span', {className: 'muted'}, 'Superseded') :
                                         make('button', {onclick}, 'Verify…');
    return make('li', {}, describe(decision, ending), ...checks);
}

function render() {
    showConclusions(print => decisionsOn(print).at(-1)?.conclusion);
    const entries = candidate ? decisionsOn(candidate.print).map(makeEntry).reverse() : [];
    part('decisions').replaceChildren(...entries);
    part('no-decisions').hidden = entries.length > 0;
}

function clearForm() {
    for (const choice of form.querySelectorAll('input')) choice.checked = false;
    note.value = drafts.get(candidate?.print ?? 0) ?? '';
}

async function record() {
    if (!latent || !candidate) return;
    const decided = candidate, answers = new FormData(form);
    button('record').disabled = true;
    try {
        await post('decisions', {
            probe: latent.inspection.sha256,
            probe_print: latent.inspection.prints.length > 1 ? latent.print : null,
            print: decided.print,
            latent: latent.filing?.latent,
            conclusion: String(answers.get('conclusion')),
            note: note.value.trim(),
            examiner: session?.named ? null : input('examiner').value.trim(),
        });
    } finally {
        button('record').disabled = false;
    }
    drafts.delete(decided.print);
    if (candidate === decided) clearForm();
    await refresh();
}

export function startDecisions() {
    onSubmit(form, () => attempt(record));
    note.oninput = () => candidate && drafts.set(candidate.print, note.value);
    signedIn.on(() => {
        const named = Boolean(session?.named);
        demand(input('examiner'), !named);
        demand(input('verifier'), !named);
        demand(input('verifier-token'), named);
    });
    latentOpened.on(() => {
        listing.cancel();
        drafts.clear();
        decisions = [];
    });
    resultChanged.on(() => result && attempt(refresh));
    candidateChanged.on(() => {
        clearForm();
        render();
    });
}
