import {bitmap, get, json} from '../common/api.js';
import {toCommonScale} from '../viewer/geometry.js';
import {sheetSize} from '../latent/latent.js';

/** @typedef {import('../viewer/viewer.js').Scene & {minutiae: Minutia[], ppi: number}} PrintScene */

/**
 * A search does not say whether the gallery keeps a candidate's image, but the person's entry does.
 * @param {ListedPrint|Candidate} listed
 * @param {AbortSignal} [signal]
 */
export async function hasImage(listed, signal) {
    if ('has_image' in listed) return listed.has_image;
    /** @type {{people: Person[]}} */
    const {people} = await json(get('people', {id: listed.id}, {signal}));
    return people.some(({prints}) => prints.some(each => each.print === listed.print && each.has_image));
}

/**
 * An enrolled print, ready for a viewer.
 * @param {ListedPrint|Candidate} listed
 * @param {AbortSignal} signal
 * @returns {Promise<PrintScene>}
 */
export async function loadPrint(listed, signal) {
    const path = `prints/${listed.print}`;
    /** @type {[StoredPrint, ImageBitmap|null]} */
    const [stored, image] = await Promise.all([
        json(get(path, {}, {signal})),
        hasImage(listed, signal).then(kept => kept ? bitmap(get(`${path}/image`, {}, {signal})) : null),
    ]);
    const {minutiae, ppi, ppi_y} = stored;
    const size = sheetSize(stored, minutiae);
    return {image, size, placement: toCommonScale(ppi, ppi_y), minutiae, ppi};
}
