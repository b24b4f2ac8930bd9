// The list of candidates, and which of them is being compared.

import {make, part, quoted, setPressed} from '../common/dom.js';
import {screenChanged} from '../common/screens.js';
import {result, resultChanged} from './search.js';
import {Signal} from '../common/signal.js';
import {printThumbnail} from '../gallery/thumbnails.js';
import {counted, odds, positionName} from '../common/words.js';

/** @type {Candidate|null} */
export let candidate = null;
export const candidateChanged = new Signal();

/** @type {Map<Candidate, HTMLButtonElement>} */
const tiles = new Map();

/** A hidden list cannot scroll, so this is done again when it is shown. */
function reveal() {
    if (candidate) tiles.get(candidate)?.scrollIntoView({block: 'nearest'});
}

/** @param {Candidate|null} chosen */
function compare(chosen) {
    candidate = chosen;
    for (const [each, tile] of tiles) setPressed(tile, each === chosen);
    reveal();
    candidateChanged.emit();
}

/** @param {1|-1} step */
export function stepCandidate(step) {
    const next = candidate && result?.candidates[result.candidates.indexOf(candidate) + step];
    if (next) compare(next);
}

/**
 * Marks each tile with the conclusion reached on it.
 * @param {(print: number) => HTMLElement|undefined} tagFor
 */
export function showConclusions(tagFor) {
    for (const [{print}, tile] of tiles) {
        tile.querySelector('.tag')?.remove();
        tile.lastElementChild?.append(tagFor(print) ?? '');
    }
}

/** @param {Candidate} listed */
function makeTile(listed) {
    const {rank, id, position, score, fpir, decision, paired_minutiae: pairs} = listed;
    const strength = decision === 'hit' ? 'strong' : 'weak';
    const heading = make(
        'span', {className: 'heading'}, make('span', {className: 'rank'}, `${rank}`),
        make('b', {className: 'id', title: id}, quoted(id)),
        make('b', {className: 'score', title: 'Score'}, score.toFixed(1)));
    const facts = make(
        'span', {className: 'facts'}, heading,
        make('span', {}, `${positionName(position)} · ${counted(pairs.length, 'pair')}`),
        make('span', {className: 'odds'}, `By chance: ${odds(fpir)}`));
    return make(
        'button', {className: `candidate ${strength}`, onclick: () => compare(listed)},
        printThumbnail(listed), facts);
}

function emptyReason() {
    if (!result) return 'Open a latent and search, and its candidates will be listed here.';
    if (result.prints === 0) return 'The gallery is empty.';
    return `Because of the filters, ${result.probe.notes.at(-1)}. That excludes nobody.`;
}

function render() {
    const listed = result?.candidates ?? [];
    tiles.clear();
    for (const each of listed) tiles.set(each, makeTile(each));
    part('candidates').replaceChildren(...[...tiles.values()].map(tile => make('li', {}, tile)));
    part('search-summary').textContent =
        result ? `found in ${result.seconds.toFixed(2)} s` : '';
    part('comparison').hidden = listed.length === 0;
    part('no-candidates').hidden = listed.length > 0;
    part('no-candidates-reason').textContent = emptyReason();
    part('unmatched').hidden = !result;
    compare(listed[0] ?? null);
}

export function startCandidates() {
    resultChanged.on(render);
    screenChanged.on(reveal);
    render();
}
