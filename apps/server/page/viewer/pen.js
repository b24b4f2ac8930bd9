import {bearing, distance, mapped, stepped} from './geometry.js';

/**
 * The first four are GYRO's: confidence, and seen only after the freeze.
 * @type {Record<string, string>}
 */
export const COLOURS = {
    high: '#3ddc84',
    medium: '#ffe14d',
    low: '#ff5a5f',
    late: '#ff9a2e',
    automatic: '#2cd0ff',
    outline: '#7db4ff',
    idle: '#9aa5b1',
    chosen: '#ffffff',
};

/** By level, as the clarity maps of the field have them. */
export const CLARITY_COLOURS = ['#11151a', '#ff4040', '#ffe14d', '#30d060', '#3a7bff'];

/** @type {Record<string, number[]>} The corners of each type's shape; the others are round. */
const SHAPES = {bifurcation: [45, 135, 225, 315], unknown: [0, 90, 180, 270], delta: [0, 120, 240]};

/** In screen pixels. */
export const TAIL = 18,
    REACH = 9;
const RADIUS = 4.5,
    HANDLE = 3.5,
    ARROW_HEAD = 11;
const LABEL = {
    font: '600 10px Inter, system-ui, sans-serif',
    height: 13,
    padding: 2.5,
    spacing: 17,
    distances: [15, 26, 37],
    turns: [180, 135, 225, 90, 270, 45, 315],
};
const INK = '#0b0e12',
    HALO = 'rgb(0 0 0 / 60%)',
    SHADE = 'rgb(11 14 18 / 55%)';
const CLARITY_ALPHA = 0.3;

/** Draws markup that is placed in an image's pixels and sized in the screen's. */
export class Pen {
    /**
     * @param {CanvasRenderingContext2D} context
     * @param {DOMMatrix} matrix
     */
    constructor(context, matrix) {
        this.context = context;
        this.matrix = matrix;
        context.lineCap = context.lineJoin = 'round';
    }

    /**
     * A dark halo keeps a line visible on ridges and valleys alike.
     * @param {Path2D} path
     * @param {string} colour
     */
    #stroke(path, colour, width = 1.6) {
        Object.assign(this.context, {strokeStyle: HALO, lineWidth: width + 1.8}).stroke(path);
        Object.assign(this.context, {strokeStyle: colour, lineWidth: width}).stroke(path);
    }

    /** @param {Point[]} points On screen. */
    #through(points) {
        const path = new Path2D();
        for (const {x, y} of points) path.lineTo(x, y);
        return path;
    }

    /** @param {Point & {angle: number}} pointer */
    #onScreen(pointer) {
        const at = mapped(this.matrix, pointer);
        return {...at, angle: bearing(at, mapped(this.matrix, stepped(pointer, pointer.angle, 1)))};
    }

    /** @param {Point} point On screen. */
    #inSight({x, y}) {
        const {width, height} = this.context.canvas;
        return x > 0 && y > 0 && x < width / devicePixelRatio && y < height / devicePixelRatio;
    }

    /**
     * The shape tells the type. A dot in it says that Whorl found the feature.
     * @param {Minutia & {origin?: string}} feature
     * @param {string} colour
     */
    feature(feature, colour, {bold = false, thin = false} = {}) {
        const at = this.#onScreen(feature);
        if (!this.#inSight(at)) return;
        const singular = feature.type === 'core' || feature.type === 'delta';
        const radius = (singular ? 2 * RADIUS : RADIUS) + (bold ? 2 : 0);
        const path = this.#through(
            singular ? [] : [radius, TAIL].map(length => stepped(at, at.angle, length)),
        );
        const circle = (/** @type {number} */ size) => {
            path.moveTo(at.x + size, at.y);
            path.arc(at.x, at.y, size, 0, 2 * Math.PI);
        };
        const corners = SHAPES[feature.type]?.map(by =>
            stepped(at, (singular ? 90 : at.angle) + by, radius * 1.3),
        );
        if (corners) path.addPath(this.#through([...corners, corners[0]]));
        else circle(radius);
        if (feature.type === 'core') circle(radius / 2.5);
        if (feature.origin === 'automatic' && !thin) circle(0.5);
        this.#stroke(path, colour, bold ? 2.4 : thin ? 1.25 : 1.6);
    }

    /**
     * @param {Point} point
     * @param {string} colour
     */
    handle(point, colour) {
        const {x, y} = mapped(this.matrix, point);
        const path = new Path2D();
        path.arc(x, y, HANDLE, 0, 2 * Math.PI);
        this.#stroke(path, colour);
        Object.assign(this.context, {fillStyle: colour}).fill(path);
    }

    /**
     * @param {Point[]} points
     * @param {string} colour
     */
    line(points, colour) {
        this.#stroke(this.#through(points.map(point => mapped(this.matrix, point))), colour);
    }

    /**
     * @param {Point} from
     * @param {Point} to
     * @param {string} colour
     */
    arrow(from, to, colour) {
        const tail = mapped(this.matrix, from),
            head = mapped(this.matrix, to);
        const barbs = [-25, 25].map(by => stepped(head, bearing(head, tail) + by, ARROW_HEAD));
        this.#stroke(this.#through([tail, head, barbs[0], head, barbs[1]]), colour, 2);
    }

    /**
     * @param {Point} point
     * @param {string} colour
     */
    cross(point, colour) {
        const at = mapped(this.matrix, point);
        for (const angle of [0, 90, 180, 270])
            this.#stroke(this.#through([stepped(at, angle, 4), stepped(at, angle, 11)]), colour);
    }

    /**
     * @param {Point[]} corners
     * @param {string} colour
     * @param {{name?: string|null, dashed?: boolean}} style
     */
    outline(corners, colour, {name, dashed} = {}) {
        if (corners.length === 0) return;
        this.context.setLineDash(dashed ? [7, 7] : []);
        this.line([...corners, corners[0]], colour);
        this.context.setLineDash([]);
        const top = corners
            .map(point => mapped(this.matrix, point))
            .reduce((a, b) => (b.y < a.y ? b : a));
        if (name) this.#badge(name, {x: top.x, y: top.y - LABEL.height}, colour);
    }

    /**
     * Shades the sheet outside the corners.
     * @param {Point[]} corners
     * @param {Point[]} sheet
     */
    spotlight(corners, sheet) {
        if (corners.length === 0) return;
        const outside = new Path2D();
        for (const outline of [sheet, corners])
            outside.addPath(this.#through(outline.map(point => mapped(this.matrix, point))));
        Object.assign(this.context, {fillStyle: SHADE}).fill(outside, 'evenodd');
    }

    /**
     * @param {Point[][]} areas They are filled as one, so that no seam shows.
     * @param {number} level
     */
    clarity(areas, level) {
        const path = new Path2D();
        for (const area of areas)
            path.addPath(this.#through(area.map(point => mapped(this.matrix, point))));
        Object.assign(this.context, {
            fillStyle: CLARITY_COLOURS[level],
            globalAlpha: CLARITY_ALPHA,
        }).fill(path);
        this.context.globalAlpha = 1;
    }

    /**
     * @param {string} text
     * @param {Point} point
     * @param {string} colour
     */
    caption(text, point, colour) {
        const {x, y} = mapped(this.matrix, point);
        this.#badge(text, {x, y: y - LABEL.height}, colour);
    }

    /**
     * Numbers the minutiae from 1. A number that has no free spot is left out until the view is
     * zoomed in; that of `chosen` always shows.
     * @param {Minutia[]} minutiae
     * @param {number} chosen An index, or -1.
     * @param {string} colour
     */
    numbers(minutiae, chosen = -1, colour = '#d5dce5') {
        const places = minutiae.map(minutia => this.#onScreen(minutia));
        /** @type {Point[]} */
        const taken = places.filter(place => this.#inSight(place));
        const spots = places.map(place => {
            if (!this.#inSight(place)) return undefined;
            const spot = this.#spotsAround(place).find(
                each =>
                    this.#inSight(each) &&
                    taken.every(other => distance(each, other) > LABEL.spacing),
            );
            if (spot) taken.push(spot);
            return spot;
        });
        spots.forEach((spot, i) => spot && this.#label(i + 1, spot, places[i], colour));
        const place = places[chosen];
        if (place)
            this.#label(
                chosen + 1,
                spots[chosen] ?? this.#spotsAround(place)[0],
                place,
                COLOURS.outline,
            );
    }

    /** @param {Point & {angle: number}} place */
    #spotsAround(place) {
        return LABEL.distances.flatMap(away =>
            LABEL.turns.map(by => stepped(place, place.angle + by, away)),
        );
    }

    /**
     * @param {number} number
     * @param {Point} spot
     * @param {Point} place What it names.
     * @param {string} colour
     */
    #label(number, spot, place, colour) {
        this.#stroke(
            this.#through([stepped(place, bearing(place, spot), RADIUS + 2), spot]),
            colour,
            0.7,
        );
        this.#badge(`${number}`, spot, colour);
    }

    /**
     * @param {string} text
     * @param {Point} spot On screen.
     * @param {string} colour
     */
    #badge(text, {x, y}, colour) {
        const {context} = this;
        Object.assign(context, {font: LABEL.font, textAlign: 'center', textBaseline: 'middle'});
        const half =
            Math.max(context.measureText(text).width + 2 * LABEL.padding - LABEL.height, 0) / 2 + 1;
        // A short thick line with round ends is a badge.
        this.#stroke(
            this.#through([
                {x: x - half, y},
                {x: x + half, y},
            ]),
            colour,
            LABEL.height - 1,
        );
        context.fillStyle = INK;
        context.fillText(text, x, y + 0.5);
    }
}
