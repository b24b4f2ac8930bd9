// The marks of an image and those that Whorl proposes, and the tool that reshapes them.

import {get, post} from '../common/api.js';
import {centroid, contains, nearest} from '../viewer/geometry.js';
import {attempt, notify} from '../common/notices.js';
import {COLOURS, REACH} from '../viewer/pen.js';
import {Signal} from '../common/signal.js';
import {withProgress} from '../common/tasks.js';
import {clicking} from '../viewer/tools.js';

/** @typedef {{region: Point[], analysis: Analysis|null, name: string}} Proposal */
/** @typedef {import('../viewer/viewer.js').Viewer} Viewer */

/** @param {Point[]} region */
const midpoints = region =>
    region.map((corner, i) => centroid([corner, region[(i + 1) % region.length]]));

export class Outlines {
    /** @type {Proposal[]} */
    proposals = [];
    /** @type {MarkSummary|Proposal|null} */
    selected = null;
    changed = new Signal();

    /**
     * @param {CaseImage} image
     * @param {Viewer} viewer
     */
    constructor(image, viewer) {
        this.image = image;
        this.viewer = viewer;
        this.path = `images/${image.image}`;
        this.changed.on(() => viewer.redraw());
    }

    async reload() {
        const {selected} = this;
        this.image = await get(this.path);
        if (selected && 'mark' in selected)
            this.selected = this.image.marks.find(each => each.mark === selected.mark) ?? null;
        this.changed.emit();
    }

    /** @param {MarkSummary|Proposal|null} outline */
    select(outline) {
        this.selected = outline;
        this.changed.emit();
    }

    /** @param {AbortSignal} signal */
    async propose(signal) {
        const adjust = this.viewer.picture?.adjust;
        /** @type {{marks: Proposal[], notes: string[]}} */
        const {marks, notes} = await withProgress('Finding marks', signal, options =>
            get(`${this.path}/proposals`, {adjust}, options),
        );
        const taken = (/** @type {Proposal} */ {region}) =>
            this.image.marks.some(
                mark => region.length === 0 || contains(mark.region, centroid(region)),
            );
        const across = (/** @type {Proposal} */ {region}) => centroid(region).x;
        this.proposals = marks
            .filter(each => !taken(each))
            .sort((a, b) => across(a) - across(b))
            .map((each, i) => ({...each, name: `Proposal ${i + 1}`}));
        if (notes.length > 0) notify(notes.join('\n'), 'warning');
        if (this.proposals.length === 0)
            notify('Whorl finds no further mark. Outline any that you see.');
        this.changed.emit();
    }

    /**
     * A new mark starts with the adjustments that are in view, and with any markup of its file.
     * @param {{region: Point[], analysis?: Analysis|null}} outline
     */
    async add(outline) {
        const {mark, analysis} = await post(`${this.path}/marks`, {region: outline.region});
        const start = outline.analysis ?? {...analysis, searched: 'automatic'};
        this.proposals = this.proposals.filter(each => each !== outline);
        await post(`marks/${mark}/analysis`, {
            analysis: {...start, adjustments: this.viewer.picture?.adjust},
            version: 0,
        });
        this.selected = null;
        await this.reload();
    }

    /** @param {Proposal} proposal */
    dismiss(proposal) {
        this.proposals = this.proposals.filter(each => each !== proposal);
        this.select(null);
    }

    /** @param {import('../viewer/pen.js').Pen} pen */
    paint(pen) {
        for (const each of [...this.proposals, ...this.image.marks]) {
            const proposed = !('mark' in each);
            pen.outline(
                each.region,
                each === this.selected
                    ? COLOURS.chosen
                    : COLOURS[proposed ? 'automatic' : 'outline'],
                {name: each.name, dashed: proposed},
            );
        }
    }

    /**
     * @param {MarkSummary|Proposal} outline
     * @param {Point[]} region
     * @param {number} corner
     * @returns {import('../viewer/viewer.js').Gesture}
     */
    #dragging(outline, region, corner) {
        const before = outline.region;
        const reshape = (/** @type {Point[]} */ corners) => {
            outline.region = corners;
            this.viewer.redraw();
        };
        return {
            move: to => reshape(region.with(corner, this.viewer.confine(to))),
            end: (to, dragged) => {
                if (!to || !dragged) reshape(before);
                else if ('mark' in outline)
                    attempt(() =>
                        post(`marks/${outline.mark}`, {region: outline.region}).finally(() =>
                            this.reload(),
                        ),
                    );
            },
        };
    }

    /** @returns {import('../viewer/tools.js').Tool} */
    selectTool() {
        return {
            press: at => {
                const {selected} = this,
                    reach = this.viewer.inImagePixels(REACH),
                    region = selected?.region ?? [];
                const corner = nearest(region, at, reach),
                    after = nearest(midpoints(region), at, reach) + 1;
                if (selected && corner >= 0) return this.#dragging(selected, region, corner);
                if (selected && after > 0)
                    return this.#dragging(selected, region.toSpliced(after, 0, at), after);
                return clicking(() =>
                    this.select(
                        [...this.proposals, ...this.image.marks].find(each =>
                            contains(each.region, at),
                        ) ?? null,
                    ),
                );
            },
            paint: pen => {
                const region = this.selected?.region ?? [];
                for (const midpoint of midpoints(region)) pen.handle(midpoint, COLOURS.idle);
                for (const corner of region) pen.handle(corner, COLOURS.chosen);
            },
        };
    }
}
