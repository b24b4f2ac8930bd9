// Keeping a mark in the gallery: as a new latent, or as a revision of the one that was opened.

import {ApiError, CONFLICT, get, json, post} from '../common/api.js';
import {ask} from '../common/dialogs.js';
import {button, input, part, quoted} from '../common/dom.js';
import {latent} from './latent.js';
import {lookUp, refreshMarks} from './marks.js';
import {attempt, notify} from '../common/notices.js';
import {announceLeads} from '../gallery/unsolved.js';
import {minute, stem} from '../common/words.js';

/** @typedef {import('./latent.js').Latent} Latent */
/** @typedef {import('./latent.js').Filing} Filing */

const NAMES = /** @type {const} */ (['case', 'exhibit', 'name']);
/** As the revision that markup was made from: none, so the names must be free. */
const FROM_NO_REVISION = 0;

/**
 * @param {string} usual
 * @param {Mark[]} marks
 */
function freeName(usual, marks) {
    let name = usual;
    for (let number = 2; marks.some(each => each.name === name); number++) name = `${usual}-${number}`;
    return name;
}

/**
 * @param {Latent} kept
 * @param {Mark[]} marks
 */
function fillNames({filing, file}, marks) {
    const revising = filing && input('keep-revision').checked;
    const sibling = filing ?? marks.find(each => each.name !== null);
    input('keep-case').value = sibling?.case ?? input('keep-case').value;
    input('keep-exhibit').value = sibling?.exhibit ?? '';
    input('keep-name').value = revising ? filing.name : freeName(stem(file.name), marks);
    for (const name of NAMES) input(`keep-${name}`).readOnly = Boolean(revising);
    part('keep-over-row').hidden = true;
    input('keep-over').checked = false;
}

/**
 * After a conflict: puts a colleague's newer revision in the list, and offers to replace it.
 * @param {Filing} filing
 */
async function showNewer(filing) {
    /** @type {KeptWork} */
    const {revisions} = await json(get(`latents/${filing.latent}`));
    const newest = revisions[revisions.length - 1];
    filing.revisions = revisions;
    if (newest.revision === filing.revises) return;
    await refreshMarks();
    part('keep-over-text').textContent = `Replace revision ${newest.revision} all the same`;
    part('keep-over-row').hidden = false;
    input('keep-over').checked = false;
    throw new Error(
        `Not kept: ${newest.author} saved revision ${newest.revision} at ${minute(newest.saved)}, ` +
        'and its changes are not in your markup. Cancel, and open it from the list of revisions.');
}

/**
 * @param {Latent} kept
 * @param {(name: string) => string} field
 */
async function store(kept, field) {
    const {work} = kept, filing = input('keep-revision').checked ? kept.filing : null;
    const names = Object.fromEntries(NAMES.map(name => [name, field(name)]));
    const base = input('keep-over').checked ? filing?.revisions.at(-1)?.revision : filing?.revises;
    const fields = {...kept.probe(), ...names, revision: base ?? FROM_NO_REVISION};
    const answer = await json(post('latents', fields)).catch(async error => {
        if (filing && error instanceof ApiError && error.status === CONFLICT) await showNewer(filing);
        throw error;
    });
    const stored = await json(get(`latents/${answer.latent}`));
    kept.filing = {...stored, shown: answer.revision, revises: answer.revision};
    kept.markSaved(work);
    notify(`${answer.changed ? 'Kept' : 'Already kept'} as latent ${answer.latent}, revision ${answer.revision}.`);
    announceLeads(answer.latent_search);
}

async function keep() {
    if (!latent) return;
    const kept = latent, {marks} = await lookUp(kept.place());
    const overlap = marks.find(each => each.mark === kept.filing?.latent)?.overlap ?? 'none';
    part('keep-as').hidden = overlap === 'none';
    part('keep-revision-of').replaceChildren(quoted(kept.filing?.name ?? ''));
    input(overlap === 'same' ? 'keep-revision' : 'keep-new').checked = true;
    part('keep-as').onchange = () => fillNames(kept, marks);
    fillNames(kept, marks);
    await ask('keep-dialog', field => store(kept, field));
}

export function startKeeping() {
    button('keep').onclick = button('keep-unmatched').onclick = () => attempt(keep);
}
