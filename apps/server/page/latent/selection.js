// The selected minutia or corner of the region, and the edits that apply to it.

import {wrapped} from '../viewer/geometry.js';
import {latent, latentChanged} from './latent.js';

export const LEAST_CORNERS = 3;
/** What an examiner has placed is trusted fully. */
export const EXAMINED_QUALITY = 100;

/** @type {Record<MinutiaType, MinutiaType>} */
const NEXT_TYPE = {
    ending: 'bifurcation',
    bifurcation: 'unknown',
    unknown: 'ending'
};

/** Indexes, of which at most one is not -1. */
export const selected = {
    minutia: -1,
    corner: -1
};

export function choose({minutia = -1, corner = -1} = {}) {
    Object.assign(selected, {minutia, corner});
    latentChanged.emit();
}

/** @returns {Minutia|undefined} */
export const selectedMinutia = () => latent?.minutiae?.[selected.minutia];

/**
 * @template T
 * @param {T[]} items
 * @param {number} index
 * @param {Partial<T>} changes
 */
export function withChange(items, index, changes) {
    return items.map((item, i) => i === index ? {...item, ...changes} : item);
}

/**
 * @param {(minutia: Minutia) => Partial<Minutia>} change
 * @param {string} [kind] Repeats of one kind are undone together.
 */
function changeMinutia(change, kind) {
    const minutia = selectedMinutia();
    if (!latent?.minutiae || !minutia) return;
    const minutiae = withChange(latent.minutiae, selected.minutia, change(minutia));
    latent.edit({minutiae}, kind && `${kind} ${selected.minutia}`);
}

/** @param {number} degrees */
export function turnSelected(degrees) {
    changeMinutia(({angle}) => ({angle: wrapped(angle + degrees)}), 'turn');
}

/** @param {MinutiaType} [type] The next one, if absent. */
export function retypeSelected(type) {
    changeMinutia(minutia => ({type: type ?? NEXT_TYPE[minutia.type]}));
}

/**
 * @param {(from: Point) => Point} move
 * @returns {boolean} Whether anything was selected.
 */
export function moveSelected(move) {
    if (!latent) return false;
    const open = latent, {region} = latent.work, corner = region[selected.corner];
    if (corner) {
        const moved = withChange(region, selected.corner, open.confine(move(corner)));
        open.edit({region: moved}, `corner ${selected.corner}`);
    }
    changeMinutia(minutia => open.confine(move(minutia)), 'move');
    return Boolean(corner ?? selectedMinutia());
}

export function deleteSelected() {
    if (!latent) return;
    const {minutiae, work: {region}} = latent;
    if (minutiae && selectedMinutia())
        latent.edit({minutiae: minutiae.filter((_, i) => i !== selected.minutia)});
    else if (region.length > LEAST_CORNERS)
        latent.edit({region: region.filter((_, i) => i !== selected.corner)});
    choose();
}

/**
 * The index after or before `index`, going round; from -1, the first or the last.
 * @param {number} index
 * @param {1|-1} step
 * @param {number} count
 */
export function cycled(index, step, count) {
    if (count === 0) return -1;
    return index < 0 && step < 0 ? count - 1 : (index + step + count) % count;
}
