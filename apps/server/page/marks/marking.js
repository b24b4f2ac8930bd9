// The features on the mark and on the print: which is selected, how they are changed, and how they
// are drawn.

import {nearest, wrapped} from '../viewer/geometry.js';
import {COLOURS, REACH} from '../viewer/pen.js';

/** @typedef {import('./examination.js').Examination} Examination */
/** @typedef {import('./examination.js').Work} Work */
/** @typedef {import('../viewer/viewer.js').Viewer} Viewer */
/** @typedef {'mark'|'print'} Side */

export const CONFIDENCES = ['high', 'medium', 'low'];
export const MINUTIA_TYPES = ['ending', 'bifurcation', 'unknown'];
export const SIDES = /** @type {const} */ (['mark', 'print']);

/** Drawn by lot, so that a saved pair can never come to name another feature. */
const freshId = () => 1 + (crypto.getRandomValues(new Uint32Array(1))[0] >>> 2);

/** @type {(minutia: Minutia, origin: string, confidence: string) => Feature} */
export const newFeature = ({x, y, angle, type}, origin, confidence) => ({
    id: freshId(),
    x,
    y,
    angle,
    type,
    confidence,
    origin,
});

/** @type {(work: Work, side: Side) => Feature[]} */
export const featuresOf = (work, side) =>
    (side === 'mark' ? work.analysis : work.comparison).features;

/**
 * A feature that goes takes its pair along.
 * @param {Work} work
 * @param {Side} side
 * @param {Feature[]} features
 * @returns {Work}
 */
export function withFeatures({analysis, comparison}, side, features) {
    const pairs = comparison.pairs.filter(pair => features.some(({id}) => id === pair[side]));
    if (side === 'print') return {analysis, comparison: {...comparison, features, pairs}};
    return {
        analysis: {...analysis, features},
        comparison: pairs.length < comparison.pairs.length ? {...comparison, pairs} : comparison,
    };
}

export class Marking {
    /** Of the next feature or pair. */
    confidence = CONFIDENCES[0];
    /** @type {{side: Side, id: number}|null} */
    selection = null;
    /** @type {(side: Side) => Minutia[]} Whorl's, which count only once they are accepted. */
    offered = () => [];
    /** @type {(side: Side, index: number) => void} */
    accept = () => {};

    /**
     * @param {Examination} examination
     * @param {Viewer[]} viewers The mark's, then any print's.
     */
    constructor(examination, viewers) {
        this.examination = examination;
        this.work = examination.work;
        this.viewers = viewers;
        this.work.changed.on(() => viewers.forEach(each => each.redraw()));
        examination.updated.on(() => viewers.forEach(each => each.redraw()));
    }

    /** @param {Viewer} viewer */
    sideOf(viewer) {
        return SIDES[this.viewers.indexOf(viewer)];
    }

    /** @param {Side} side */
    viewerOf(side) {
        return this.viewers[SIDES.indexOf(side)];
    }

    /** @param {Side} side */
    features(side) {
        return featuresOf(this.work.shown, side);
    }

    get selected() {
        const {selection} = this;
        return selection
            ? this.features(selection.side).find(({id}) => id === selection.id)
            : undefined;
    }

    /** The index of the selected feature's pair, or -1. */
    get selectedPair() {
        const {selection} = this;
        return this.work.shown.comparison.pairs.findIndex(
            pair => selection && pair[selection.side] === selection.id,
        );
    }

    /** @param {{side: Side, id: number}|null} selection */
    select(selection) {
        this.selection = selection;
        this.work.changed.emit();
    }

    /**
     * @param {Side} side
     * @param {Point} at
     * @returns {Feature|undefined}
     */
    featureAt(side, at) {
        const features = this.features(side);
        return features[nearest(features, at, this.viewerOf(side).inImagePixels(REACH))];
    }

    /**
     * The work with that feature added, or put in its namesake's place.
     * @param {Side} side
     * @param {Feature} feature
     * @returns {Work}
     */
    putting(side, feature) {
        const features = featuresOf(this.work.value, side),
            index = features.findIndex(({id}) => id === feature.id);
        return withFeatures(
            this.work.value,
            side,
            index < 0 ? [...features, feature] : features.with(index, feature),
        );
    }

    /**
     * @param {(feature: Feature, viewer: Viewer) => Partial<Feature>} changes
     * @param {string} [run]
     */
    changeSelected(changes, run = '') {
        const {selection, selected} = this;
        if (!selection || !selected) return;
        const changed = {...selected, ...changes(selected, this.viewerOf(selection.side))};
        this.work.edit(
            this.putting(selection.side, {...changed, angle: wrapped(changed.angle)}),
            run && `${run} ${selected.id}`,
        );
    }

    removeSelected() {
        const {selection} = this;
        if (!selection) return;
        const kept = this.features(selection.side).filter(({id}) => id !== selection.id);
        this.work.edit(withFeatures(this.work.value, selection.side, kept));
    }

    /**
     * @param {import('../viewer/pen.js').Pen} pen
     * @param {Side} side
     */
    paint(pen, side) {
        for (const minutia of this.offered(side))
            pen.feature(minutia, COLOURS.automatic, {thin: true});
        const features = this.features(side),
            {pairs} = this.work.shown.comparison,
            chosen = this.selectedPair;
        for (const feature of features) {
            const late = side === 'mark' && this.examination.isLate(feature);
            const bold = feature === this.selected || feature.id === pairs[chosen]?.[side];
            pen.feature(feature, COLOURS[late ? 'late' : feature.confidence], {bold});
        }
        pen.numbers(
            pairs.flatMap(pair => features.find(({id}) => id === pair[side]) ?? []),
            chosen,
        );
    }
}
