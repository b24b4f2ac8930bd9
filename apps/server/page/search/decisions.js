// An examiner's conclusion on a mark and a print, its verification, and the settling of a dispute.

import {json, post} from '../common/api.js';
import {candidate, candidateChanged, showConclusions} from './candidates.js';
import {ask, confirmLoss} from '../common/dialogs.js';
import {button, find, input, onSubmit, part, quoted} from '../common/dom.js';
import {latentOpened} from '../latent/latent.js';
import {Latest} from '../common/latest.js';
import {lookUp, markName, matchOf, NOTHING_KNOWN, refreshMarks} from '../latent/marks.js';
import {attempt, notify} from '../common/notices.js';
import {decisionEntry, disputeBanner, standingTag} from './decision-view.js';
import {currentScreen, screenChanged} from '../common/screens.js';
import {result, resultChanged} from './search.js';
import {session, signedIn} from '../common/session.js';

/** Colleagues decide from other desks. */
const REFRESH_MS = 10_000;

const form = find('#decision-form', HTMLFormElement);
const note = find('#note', HTMLTextAreaElement);
const listing = new Latest();

/** For the place that was searched, even if the markup has changed since. */
let known = NOTHING_KNOWN;
/** @type {Map<string, string>} Unrecorded notes, by region and print, so that none moves to another. */
const drafts = new Map();

export const hasUnrecordedNote = () => [...drafts.values()].some(text => text.trim());

const draftKey = () => JSON.stringify([result?.work.region, candidate?.print]);
const mayDecide = () => Boolean(session?.rights.includes('examine'));
const ownName = () => session?.named ? session.name : input('examiner').value.trim();

/** @param {Decision} decision */
const isParty = decision => [decision, ...decision.verifications].some(each => each.examiner === ownName());

/** @param {number} print */
function inForce(print) {
    const own = known.decisions.filter(({bearing}) => bearing === 'own').map(({decision}) => decision);
    const standing = own.filter(each => each.print === print && !each.superseded);
    return standing.find(each => each.in_dispute) ?? standing.at(-1);
}

/** The mark that was searched, if the gallery knows it. */
export async function searchedMark() {
    if (!result) return undefined;
    const {place} = result;
    const found = await lookUp(place);
    if (place === result?.place) show(found);
    return matchOf(found);
}

/** @param {Lookup} found */
function show(found) {
    if (JSON.stringify(found) === JSON.stringify(known)) return;
    known = found;
    render();
}

async function refresh() {
    if (!result) return;
    const {place} = result;
    show(await listing.run(signal => lookUp(place, signal)));
}

/**
 * @param {HTMLInputElement} field
 * @param {boolean} wanted
 */
function demand(field, wanted) {
    field.disabled = !wanted;
    field.closest('label')?.toggleAttribute('hidden', !wanted);
}

/**
 * Takes another examiner's conclusion: the one who is signed in, or a colleague at this desk.
 * @param {Decision} decision
 */
async function review(decision) {
    const box = find('#verify-dialog form', HTMLFormElement);
    box.reset();
    demand(input('verifier'), !session?.named);
    demand(input('verifier-token'), Boolean(session?.named) && (isParty(decision) || !mayDecide()));
    part('verify-title').textContent = decision.in_dispute ? 'Settle the dispute' : 'Verification';
    part('verify-subject').replaceChildren(quoted(decision.id ?? 'an erased person'));
    const route = `decisions/${decision.decision}/${decision.in_dispute ? 'settlement' : 'verifications'}`;
    const recorded = await ask('verify-dialog', field => {
        const fields = {conclusion: field('conclusion'), note: field('note'), examiner: field('examiner')};
        return post(route, fields, {token: field('token') || undefined});
    });
    box.reset();  // a colleague's token does not stay in the page
    if (recorded) await refresh();
}

/** Says what the form would do. The server goes by the same rule. */
function labelForm() {
    const prior = candidate && inForce(candidate.print);
    const others = prior && prior.examiner !== ownName();
    button('record').textContent = prior?.in_dispute ? 'Settle' : others ? 'Verify' : 'Record';
    form.inert = !mayDecide() || Boolean(session?.named && prior?.in_dispute && isParty(prior));
}

function render() {
    /** @type {(decision: Decision) => () => unknown} */
    const reviewer = decision => () => attempt(() => review(decision));
    showConclusions(print => {
        const decision = inForce(print);
        return decision && standingTag(decision);
    });
    const near = known.decisions.filter(({bearing}) => bearing !== 'none').reverse();
    const listed = near.filter(({decision}) => decision.print === candidate?.print);
    listed.sort((a, b) => Number(b.bearing === 'own') - Number(a.bearing === 'own'));
    part('decisions').replaceChildren(...listed.map(each => decisionEntry(each, reviewer(each.decision))));
    part('no-decisions').hidden = listed.some(({bearing}) => bearing === 'own');
    const disputes = near.filter(({decision}) => decision.in_dispute);
    part('disputes').replaceChildren(...disputes.map(each => disputeBanner(each, reviewer(each.decision))));
    const mark = matchOf(known);
    part('probe-mark').replaceChildren(quoted(mark ? markName(mark) : ''));
    labelForm();
}

function clearForm() {
    for (const choice of form.querySelectorAll('input')) choice.checked = false;
    note.value = drafts.get(draftKey()) ?? '';
}

/** @param {Decision} [prior] */
function mayReplace(prior) {
    return prior?.standing !== 'verified' || prior.examiner !== ownName() || confirmLoss({
        title: 'Replace a verified decision?',
        subject: prior.id ?? '',
        consequence: `has your verified ${prior.conclusion} on this mark. A new decision replaces it, ` +
            'and must be verified again.',
        verb: 'Replace',
    });
}

/** @param {Decision} decision */
function announce({decision, examiner, in_dispute, settles, verifications}) {
    if (in_dispute) notify(`You disagree with ${examiner}, so decision ${decision} is in dispute.`);
    else if (verifications.length > 0) notify(`You have verified decision ${decision}, by ${examiner}.`);
    else if (settles) notify(`You have settled the dispute over decision ${settles}.`);
}

async function record() {
    if (!result || !candidate) return;
    const {place} = result, {print} = candidate, key = draftKey();
    const finding = {
        conclusion: String(new FormData(form).get('conclusion')),
        note: note.value.trim(),
        examiner: session?.named ? null : ownName(),
    };
    button('record').disabled = true;
    try {
        const mark = await searchedMark();
        if (!await mayReplace(inForce(print))) return;
        announce(await json(post('decisions', {...place, mark: mark?.mark, print, ...finding})));
    } finally {
        button('record').disabled = false;
    }
    drafts.delete(key);
    if (key === draftKey()) clearForm();
    await Promise.all([refresh(), refreshMarks()]);
}

export function startDecisions() {
    onSubmit(form, () => attempt(record));
    note.oninput = () => drafts.set(draftKey(), note.value);
    input('examiner').oninput = labelForm;
    signedIn.on(() => {
        demand(input('examiner'), !session?.named);
        labelForm();
    });
    latentOpened.on(() => drafts.clear());
    resultChanged.on(() => {
        listing.cancel();
        known = NOTHING_KNOWN;
        render();
        attempt(refresh);
    });
    candidateChanged.on(() => {
        clearForm();
        render();
    });
    // A failure here asks nothing of the examiner, and the next turn tries again.
    const keepUp = () => currentScreen === 'compare' && !document.hidden && !listing.busy &&
        refresh().catch(() => {});
    screenChanged.on(keepUp);
    addEventListener('focus', keepUp);
    setInterval(keepUp, REFRESH_MS);
}
