// A picture on the server, under its adjustments: a preview of it all, and the detail of what is in
// view.

import {ApiError, get, getFile} from '../common/api.js';
import {bounds, COMMON_PPI, overlap, toCommonScale} from './geometry.js';
import {anyOf, Latest} from '../common/latest.js';
import {Signal} from '../common/signal.js';
import {withProgress} from '../common/tasks.js';

const PREVIEW_SIDE = 1600,
    DETAIL_SIDE = 2400;
/** Round the minutiae of a print that has no image. */
const SHEET_MARGIN = 30;

/** @typedef {{bitmap: ImageBitmap, box: number[]}} Layer */

export class Picture {
    /** The adjustments that are shown. */
    adjust = '';
    /** @type {Layer[]} Never changed in place. */
    layers = [];
    /** @type {Minutia[]} What stands for the image, if there is none. */
    minutiae = [];
    changed = new Signal();
    #adjusting = new Latest();
    #sharpening = new Latest();
    #detail = '';

    /**
     * @param {string} path Such as `images/3`; empty for a blank sheet.
     * @param {Fields} source Further fields that name it.
     * @param {PictureFacts} facts
     */
    constructor(path, source, facts) {
        this.path = path;
        this.source = source;
        this.facts = facts;
    }

    get blank() {
        return !this.path;
    }

    /** From its pixels to the camera's plane. */
    get placement() {
        return toCommonScale(this.facts.ppi, this.facts.ppi_y);
    }

    /**
     * Shows it under other adjustments. If that fails or is cancelled, nothing changes.
     * @param {string} adjust
     * @param {AbortSignal} signal
     */
    async load(adjust, signal) {
        if (this.blank) return;
        const fields = {...this.source, adjust};
        const [facts, bitmap] = await this.#adjusting.run(overtaken =>
            withProgress(
                adjust ? 'Adjusting the image' : 'Loading the image',
                anyOf(signal, overtaken),
                async options => {
                    /** @type {PictureFacts} */
                    const facts = await get(`${this.path}/picture`, fields, options);
                    // PNG is exact. A reduced preview need not be, since its detail follows.
                    const to =
                        Math.max(facts.area[2], facts.area[3]) > PREVIEW_SIDE ? 'jpeg' : 'png';
                    const view = await getFile(
                        `${this.path}/view`,
                        {...fields, side: PREVIEW_SIDE, to},
                        options,
                    );
                    return /** @type {const} */ ([facts, await createImageBitmap(view)]);
                },
            ),
        );
        this.#sharpening.cancel();
        this.#detail = '';
        Object.assign(this, {adjust, facts, layers: [{bitmap, box: facts.area}]});
        this.changed.emit();
    }

    /**
     * @param {number[]} sight
     * @param {number} density Screen pixels to one of the picture's.
     */
    async sharpen(sight, density) {
        const [preview] = this.layers,
            box = overlap(sight, this.facts.area);
        if (!preview || !box || Math.min(density, 1) <= preview.bitmap.width / preview.box[2])
            return;
        const side = Math.min(
            Math.ceil(Math.max(box[2], box[3]) * Math.min(density, 1)),
            DETAIL_SIDE,
        );
        if (this.#detail === `${box} ${side}`) return;
        this.#detail = `${box} ${side}`;
        const fields = {...this.source, adjust: this.adjust, box: `${box}`, side, to: 'png'};
        try {
            const bitmap = await this.#sharpening.run(async signal =>
                createImageBitmap(await getFile(`${this.path}/view`, fields, {signal})),
            );
            this.layers = [preview, {bitmap, box}];
            this.changed.emit();
        } catch (error) {
            if (error instanceof ApiError) this.#detail = ''; // the preview stays, and the next move asks again
        }
    }
}

/**
 * @typedef {object} Template
 * @property {Minutia[]} minutiae
 * @property {number|null} [width]
 * @property {number|null} [height]
 * @property {number|null} [ppi]
 */

/** @param {Template} template */
function blankSheet({minutiae, ...stated}) {
    const {right, bottom} = bounds([{x: 0, y: 0}, ...minutiae]),
        ppi = stated.ppi ?? COMMON_PPI;
    const width = stated.width || right + SHEET_MARGIN,
        height = stated.height || bottom + SHEET_MARGIN;
    const facts = {
        width,
        height,
        ppi,
        ppi_y: ppi,
        ppi_origin: 'stated',
        scale_known: true,
        channels: 1,
        bits: 8,
        area: [0, 0, width, height],
        histogram: [],
        adjustments: [],
    };
    return Object.assign(new Picture('', {}, facts), {minutiae});
}

/**
 * @param {string} path
 * @param {object} how
 * @param {AbortSignal} how.signal
 * @param {() => Promise<Template>} how.template Is drawn on a blank sheet, if there is no image.
 * @param {string} [how.adjust]
 * @param {Fields} [how.source]
 */
export async function openPicture(path, {signal, template, adjust = '', source = {}}) {
    const picture = new Picture(path, source, blankSheet({minutiae: []}).facts);
    try {
        await picture.load(adjust, signal);
        return picture;
    } catch (error) {
        if (!(error instanceof ApiError) || error.general) throw error;
        const found = await template().catch(() => null);
        if (!found?.minutiae.length) throw error;
        return blankSheet(found);
    }
}

/** @type {(print: number, signal: AbortSignal, adjust?: string) => Promise<Picture>} */
export const openPrint = (print, signal, adjust) =>
    openPicture(`prints/${print}`, {signal, adjust, template: () => get(`prints/${print}`)});
