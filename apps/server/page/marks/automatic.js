// Whorl's own minutiae and clarity map of a mark, fetched only once they are asked for.

import {get} from '../common/api.js';
import {cornersOf, nearest} from '../viewer/geometry.js';
import {anyOf, Latest} from '../common/latest.js';
import {newFeature} from './marking.js';
import {attempt} from '../common/notices.js';
import {withProgress} from '../common/tasks.js';

/** @typedef {import('./examination.js').Examination} Examination */

/** Two features this close, in inches, are one: a third of the way from ridge to ridge. */
const SAME_PLACE = 0.008;

/** @type {(features: Feature[], minutia: Point, ppi: number) => Feature|undefined} */
export const featureLike = (features, minutia, ppi) =>
    features[nearest(features, minutia, SAME_PLACE * ppi)];

/** @param {ClarityMap} map */
function cellsByLevel({x, y, cell_width: width, cell_height: height, rows}) {
    const cells = rows.flatMap((row, down) =>
        [...row].map((digit, across) => ({
            level: Number(digit),
            corners: cornersOf([x + across * width, y + down * height, width, height]),
        })),
    );
    return Map.groupBy(
        cells.filter(({level}) => level > 0),
        ({level}) => level,
    );
}

export class Automatic {
    shown = {minutiae: false, clarity: false};
    /** @type {{features: Feature[], ppi: number, cells: ReturnType<typeof cellsByLevel>}|null} */
    #found = null;
    #recipe = '';
    #latest = new Latest();

    /** @param {Examination} examination */
    constructor(examination) {
        this.examination = examination;
        examination.work.changed.on(() => attempt(() => this.#follow()));
    }

    /** Those that the examiner has no feature for. */
    get offered() {
        const found = this.#found,
            own = this.examination.analysis.features;
        return this.shown.minutiae && found
            ? found.features.filter(each => !featureLike(own, each, found.ppi))
            : [];
    }

    /** @param {'minutiae'|'clarity'} what */
    toggle(what) {
        this.shown[what] = !this.shown[what];
        this.examination.work.changed.emit();
    }

    /** @param {Feature[]} minutiae */
    accept(minutiae) {
        const accepted = minutiae.map(each => newFeature(each, 'automatic', each.confidence));
        this.examination.analyse({features: [...this.examination.analysis.features, ...accepted]});
        return accepted;
    }

    /** @param {import('../viewer/pen.js').Pen} pen */
    paintClarity(pen) {
        if (!this.shown.clarity) return;
        for (const [level, cells] of this.#found?.cells ?? [])
            pen.clarity(
                cells.map(({corners}) => corners),
                level,
            );
    }

    async #follow() {
        const {
            examination,
            examination: {analysis, work, path, signal},
        } = this;
        const recipe = `${analysis.light_ridges} ${analysis.adjustments}`;
        if (recipe === this.#recipe) return;
        this.#latest.cancel();
        [this.#found, this.#recipe] = [null, ''];
        if (!this.shown.minutiae && !this.shown.clarity) return;
        this.#recipe = recipe;
        try {
            const found = await this.#latest.run(async overtaken => {
                await examination.save();
                return withProgress('Finding minutiae', anyOf(signal, overtaken), options =>
                    get(`${path}/features`, {}, options),
                );
            });
            this.#found = {...found, cells: cellsByLevel(found.clarity)};
        } catch (error) {
            if (this.#recipe === recipe)
                [this.shown, this.#recipe] = [{minutiae: false, clarity: false}, ''];
            throw error;
        } finally {
            work.changed.emit();
        }
    }
}
