// The marks that the gallery knows on the open image, and which of them is being worked on.

import {json, post} from '../common/api.js';
import {button, make, part, select} from '../common/dom.js';
import {latent, latentChanged, latentOpened} from './latent.js';
import {Latest} from '../common/latest.js';
import {attempt} from '../common/notices.js';
import {openKept} from './opening.js';
import {choose} from './selection.js';
import {session} from '../common/session.js';
import {minute} from '../common/words.js';

/** @type {Lookup} */
export const NOTHING_KNOWN = {
    mark: null,
    marks: [],
    decisions: []
};

/** For the markup as it is now. */
let known = NOTHING_KNOWN;
let asked = '';
const asking = new Latest();

/**
 * What the gallery knows of a place on the open image.
 * @param {Fields} place
 * @param {AbortSignal} [signal]
 * @returns {Promise<Lookup>}
 */
export const lookUp = async (place, signal) => session?.rights.includes('cases') ?
    json(post('marks/lookup', {...place, mark: latent?.filing?.latent}, {signal})) :
    NOTHING_KNOWN;

/** @param {Lookup} found */
export const matchOf = ({mark, marks}) => marks.find(each => each.mark === mark);

/** @param {Mark} mark */
export const markName = ({mark, name}) => name === null ? `Mark ${mark}, not kept` : `${name}, latent ${mark}`;

/** Whether the markup is still on the kept latent that was opened. */
export const onFiledMark = () => known.mark !== null && known.mark === latent?.filing?.latent;

export const otherRegions = () =>
    known.marks.filter(each => each.mark !== known.mark && !each.automatic).map(each => each.region);

function renderRevisions() {
    const filing = onFiledMark() ? latent?.filing : null;
    part('revision-row').hidden = !filing;
    part('older-revision').hidden = !filing || filing.shown === filing.revisions.at(-1)?.revision;
    select('revision').replaceChildren(...(filing?.revisions ?? []).map(({revision, author, saved}) => {
        const text = `${revision} · ${author ?? 'unknown'} · ${saved.split('T')[0]}`;
        return make('option', {value: `${revision}`, title: minute(saved), selected: revision === filing?.shown}, text);
    }));
}

function render() {
    const options = known.marks.map(
        each => make('option', {value: `${each.mark}`, selected: each.mark === known.mark}, markName(each)));
    if (known.mark === null) options.push(make('option', {value: '', selected: true}, 'A new mark'));
    select('mark').replaceChildren(...options);
    select('mark').disabled = options.length === 1;
    button('open-mark').hidden = onFiledMark() || !matchOf(known)?.name;
    button('keep').textContent = onFiledMark() ? 'Keep revision' : 'Keep unsolved';
    renderRevisions();
}

export async function refreshMarks() {
    if (!latent) return;
    const place = latent.place();
    known = await asking.run(signal => lookUp(place, signal));
    render();
    latentChanged.emit();
}

function follow() {
    const question = JSON.stringify([latent?.place(), latent?.filing]);
    if (question === asked) return;
    asked = question;
    attempt(refreshMarks);
}

/** @param {Mark} [mark] */
function goTo(mark) {
    render();  // the choice shows once the markup is there
    if (!mark) return;
    if (mark.name !== null) return openKept(mark.mark);
    latent?.edit({region: mark.automatic ? [] : mark.region, minutiae: null});
    return choose();
}

export function startMarks() {
    select('mark').onchange = () => goTo(known.marks.find(each => `${each.mark}` === select('mark').value));
    button('open-mark').onclick = () => goTo(matchOf(known));
    select('revision').onchange = () => {
        const revision = Number(select('revision').value);
        render();
        if (latent?.filing) openKept(latent.filing.latent, revision);
    };
    latentOpened.on(() => {
        [known, asked] = [NOTHING_KNOWN, ''];
        render();
    });
    latentChanged.on(follow);
}
