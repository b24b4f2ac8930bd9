import {bitmap, get, json} from './api.js';
import {toCommonScale} from './geometry.js';
import {sheetSize} from './latent.js';

/** @typedef {import('./viewer.js').Scene & {minutiae: Minutia[], ppi: number}} PrintScene */

/**
 * An enrolled print, ready for a viewer.
 * @param {{print: number, has_image: boolean}} listed
 * @param {AbortSignal} signal
 * @returns {Promise<PrintScene>}
 */
export async function loadPrint({print, has_image}, signal) {
    /** @type {[StoredPrint, ImageBitmap|null]} */
    const [stored, image] = await Promise.all([
        json(get(`prints/${print}`, {}, {signal})),
        has_image ? bitmap(get(`prints/${print}/image`, {}, {signal})) : null,
    ]);
    const {minutiae, ppi_x, ppi_y} = stored;
    const size = sheetSize(stored, minutiae);
    return {image, size, placement: toCommonScale(ppi_x, ppi_y), minutiae, ppi: ppi_x};
}
