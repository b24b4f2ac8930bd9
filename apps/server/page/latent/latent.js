// The latent that is open, with its markup and the history of that.

import {bounds, clamp, contains, toCommonScale} from '../viewer/geometry.js';
import {Signal} from '../common/signal.js';

export const LEAST_MINUTIAE = 4;
const UNDO_DEPTH = 500;
const SHEET_MARGIN = 20;

/**
 * A kept latent. `shown` is the revision that was opened, and `revises` the newest at that time.
 * @typedef {KeptLatent & {revisions: Revision[], shown: number, revises: number}} Filing
 */

/** @type {Latent|null} */
export let latent = null;
export const latentOpened = new Signal();
/** Also follows `latentOpened`. */
export const latentChanged = new Signal();

/** @param {Latent} opened */
export function setLatent(opened) {
    latent = opened;
    latentOpened.emit();
    latentChanged.emit();
}

/**
 * A bare list of minutiae may not state the size of its image.
 * @param {{width: number, height: number}} stated
 * @param {Minutia[]} minutiae
 */
export function sheetSize({width, height}, minutiae) {
    const {right, bottom} = bounds([{x: 0, y: 0}, ...minutiae]);
    return {width: width || right + SHEET_MARGIN, height: height || bottom + SHEET_MARGIN};
}

export class Latent {
    /** @type {Minutia[]|null} The extractor's minutiae, once it has answered for this markup. */
    automatic = null;
    /** @type {Filing|null} The kept latent last opened or kept, which the markup may have left. */
    filing = null;
    /** Of a colour image: that with which it was kept, or else the server's choice. */
    channel = 'auto';

    /** @type {Work[]} */
    #past = [];
    /** @type {Work[]} */
    #future = [];
    /** @type {Work|null} */
    #draft = null;
    #saved = '';
    #lastEdit = '';

    /**
     * @param {File} file
     * @param {Inspection} inspection
     * @param {number} print From 1.
     * @param {ImageBitmap|null} image
     * @param {Partial<Work>} work What differs from the file's own markup.
     */
    constructor(file, inspection, print, image, work = {}) {
        this.file = file;
        this.inspection = inspection;
        this.print = print;
        this.image = image;
        this.stated = inspection.prints[print - 1];
        this.size = sheetSize(this.stated, this.stated.markup.minutiae ?? []);
        /** @type {Work} Never changed in place, so the history shares most of it. */
        this.work = {...this.stated.markup, ppi: null, ppi_y: null, ...work};
        this.#saved = JSON.stringify(this.work);
    }

    /** The work as a drag in progress would leave it. */
    get shown() {
        return this.#draft ?? this.work;
    }

    /** Null while the extractor is at work. */
    get minutiae() {
        return this.shown.minutiae ?? this.automatic;
    }

    get searchedMinutiae() {
        return (this.minutiae ?? []).filter(minutia => contains(this.shown.region, minutia));
    }

    get ppi() {
        return this.work.ppi ?? this.stated.ppi;
    }

    get scale() {
        return toCommonScale(this.ppi, this.work.ppi_y ?? this.work.ppi ?? this.stated.ppi_y);
    }

    get unsaved() {
        return JSON.stringify(this.work) !== this.#saved;
    }

    get canUndo() {
        return this.#past.length > 0;
    }

    get canRedo() {
        return this.#future.length > 0;
    }

    /**
     * The fields that describe it to the server.
     * @param {Partial<Work>} changes
     * @returns {Fields}
     */
    probe(changes = {}) {
        const {ppi: across, ppi_y: down, ...markup} = {...this.work, ...changes};
        const ppi = down === null ? across : `${across}x${down}`;
        const {inspection, print, channel} = this;
        return {...inspection.source, print, ppi, latent: true, channel, markup: JSON.stringify(markup)};
    }

    /**
     * The fields that say where the mark lies, without the file. Minutiae that have no image are
     * the file itself, not markup on it.
     * @param {Work} work
     * @param {Minutia[]|null} automatic The extractor's minutiae for that work.
     * @returns {Fields}
     */
    place({region, minutiae} = this.work, automatic = this.automatic) {
        const marked = this.image ? minutiae : null, found = minutiae ?? automatic;
        return {
            probe: this.inspection.sha256,
            probe_print: this.print,
            image_sha256: this.stated.image_sha256,
            markup: JSON.stringify(region.length > 0 ? {region} : {minutiae: marked}),
            minutiae: region.length === 0 && !marked && found ? JSON.stringify(found) : null,
        };
    }

    /**
     * The nearest point on the image, to a tenth of a pixel.
     * @param {Point} point
     */
    confine({x, y}) {
        return {
            x: Math.round(clamp(x, 0, this.size.width - 1) * 10) / 10,
            y: Math.round(clamp(y, 0, this.size.height - 1) * 10) / 10,
        };
    }

    /** @param {Partial<Work>|null} changes Shown, but no part of the work until `edit`. */
    preview(changes) {
        this.#draft = changes && {...this.work, ...changes};
        latentChanged.emit();
    }

    /**
     * @param {Partial<Work>} changes
     * @param {string} run Successive edits that give the same name are undone together.
     */
    edit(changes, run = '') {
        const next = {...this.work, ...changes};
        if (JSON.stringify(next) === JSON.stringify(this.work)) return this.preview(null);
        if (!run || run !== this.#lastEdit) this.#past.push(this.work);
        if (this.#past.length > UNDO_DEPTH) this.#past.shift();
        this.#future = [];
        this.#become(next, run);
    }

    undo() {
        this.#travel(this.#past, this.#future);
    }

    redo() {
        this.#travel(this.#future, this.#past);
    }

    /** @param {Work} work As it was when the saving began. */
    markSaved(work) {
        this.#saved = JSON.stringify(work);
        latentChanged.emit();
    }

    /**
     * @param {Work[]} from
     * @param {Work[]} to
     */
    #travel(from, to) {
        const work = from.pop();
        if (!work) return;
        to.push(this.work);
        this.#become(work, '');
    }

    /**
     * @param {Work} work
     * @param {string} run
     */
    #become(work, run) {
        this.work = work;
        this.#lastEdit = run;
        this.preview(null);
    }
}
