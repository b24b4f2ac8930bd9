// Running a search, and knowing whether its result still answers the markup.

import {json, post} from '../common/api.js';
import {button, input, part, select} from '../common/dom.js';
import {latent, latentChanged, latentOpened, LEAST_MINUTIAE} from '../latent/latent.js';
import {Latest} from '../common/latest.js';
import {attempt, clearNotices} from '../common/notices.js';
import {currentScreen, showScreen} from '../common/screens.js';
import {Signal} from '../common/signal.js';

/**
 * An answer, with the question as it was put.
 * @typedef {SearchAnswer & {fields: Fields, work: Work, place: Fields, scale: DOMMatrix, ppi: number}} Result
 */

/** @type {Result|null} */
export let result = null;
export const resultChanged = new Signal();

const searching = new Latest();

/** @returns {Fields} */
function question() {
    return {
        ...latent?.probe(),
        top: select('top').value,
        collection: input('collection').value.trim(),
        exhaustive: input('exhaustive').checked,
    };
}

const outOfDate = () => result !== null && JSON.stringify(result.fields) !== JSON.stringify(question());

function render() {
    const stale = outOfDate(), {busy} = searching;
    part('stale').hidden = !stale;
    part('candidate-count').textContent = stale ? 'out of date' : `${result?.candidates.length ?? ''}`;
    part('candidate-count').classList.toggle('caution', stale);
    for (const id of ['search', 'search-again']) button(id).ariaBusy = String(busy);
    button('search').textContent = busy ? 'Searching…' : 'Search';
    button('cancel-search').hidden = !busy;
}

/** @param {Result|null} found */
function setResult(found) {
    result = found;
    resultChanged.emit();
}

export async function search() {
    await attempt(async () => {
        if (!latent) return;
        if (latent.work.minutiae && latent.searchedMinutiae.length < LEAST_MINUTIAE)
            throw new Error(`A search needs at least ${LEAST_MINUTIAE} minutiae in the region.`);
        const fields = question(), searched = latent, {work, scale, ppi} = latent;
        const answer = searching.run(signal => json(post('search', fields, {signal})));
        render();
        const found = await answer;
        setResult({...found, fields, work, place: searched.place(work, found.probe.minutiae), scale, ppi});
        clearNotices();
        // Someone who has gone on marking, or gone elsewhere, is not pulled away.
        if (currentScreen === 'latent' && !outOfDate()) showScreen('compare');
    });
    render();
}

export function startSearch() {
    button('search').onclick = button('search-again').onclick = search;
    button('cancel-search').onclick = () => searching.cancel();
    part('search-options').addEventListener('input', render);
    latentOpened.on(() => {
        searching.cancel();
        input('collection').value = '';
        setResult(null);
    });
    latentChanged.on(render);
}
