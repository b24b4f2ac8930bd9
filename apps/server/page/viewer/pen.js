import {bearing, distance, mapped, stepped} from './geometry.js';

/** Types differ in shape as well, for those who cannot tell the colours apart. */
export const COLOURS = {
    ending: '#ff5a5f',
    bifurcation: '#22c3ff',
    unknown: '#d18bff',
    idle: '#9aa5b1',
    region: '#3ddc97',
    paired: '#3ddc97',
    chosen: '#ffd60a',
};

/** In screen pixels. */
export const TAIL = 18, REACH = 9;
const RADIUS = 4.5, HANDLE = 3.5, ARROW_HEAD = 11;
const LABEL = {
    font: '600 10px Inter, system-ui, sans-serif',
    height: 13,
    padding: 2.5,
    spacing: 17,
    distances: [15, 26, 37],
    turns: [180, 135, 225, 90, 270, 45, 315],
};
const INK = '#0b0e12', HALO = 'rgb(0 0 0 / 60%)', SHADE = 'rgb(11 14 18 / 55%)';

/** Draws marks that are placed in an image's pixels and sized in the screen's. */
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
     * @param {Minutia} minutia
     * @param {string} colour
     */
    minutia(minutia, colour = COLOURS[minutia.type], {bold = false, faint = false} = {}) {
        const at = this.#onScreen(minutia);
        if (!this.#inSight(at)) return;
        const radius = bold ? RADIUS + 2 : RADIUS;
        const path = this.#through([stepped(at, at.angle, radius), stepped(at, at.angle, TAIL)]);
        if (minutia.type === 'ending') {
            path.moveTo(at.x + radius, at.y);
            path.arc(at.x, at.y, radius, 0, 2 * Math.PI);
        } else {
            const turns = minutia.type === 'bifurcation' ? [45, 135, 225, 315] : [0, 120, 240];
            const shape = this.#through(turns.map(by => stepped(at, at.angle + by, radius * 1.3)));
            shape.closePath();
            path.addPath(shape);
        }
        this.context.globalAlpha = faint ? 0.55 : 1;
        this.#stroke(path, colour, bold ? 2.4 : 1.6);
        this.context.globalAlpha = 1;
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
        const tail = mapped(this.matrix, from), head = mapped(this.matrix, to);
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
     * Outlines the region and shades the rest of the sheet.
     * @param {Point[]} corners
     * @param {Point[]} sheet
     */
    region(corners, sheet) {
        if (corners.length === 0) return;
        const outside = new Path2D();
        for (const outline of [sheet, corners])
            outside.addPath(this.#through(outline.map(point => mapped(this.matrix, point))));
        Object.assign(this.context, {fillStyle: SHADE}).fill(outside, 'evenodd');
        this.line([...corners, corners[0]], COLOURS.region);
    }

    /**
     * Numbers the minutiae from 1. A number that has no free spot is left out until the view is
     * zoomed in; that of `chosen` always shows.
     * @param {Minutia[]} minutiae
     * @param {number} chosen An index, or -1.
     */
    numbers(minutiae, chosen) {
        const places = minutiae.map(minutia => this.#onScreen(minutia));
        /** @type {Point[]} */
        const taken = places.filter(place => this.#inSight(place));
        const spots = places.map(place => {
            if (!this.#inSight(place)) return undefined;
            const spot = this.#spotsAround(place).find(
                each => this.#inSight(each) &&
                    taken.every(other => distance(each, other) > LABEL.spacing));
            if (spot) taken.push(spot);
            return spot;
        });
        spots.forEach((spot, i) => spot && this.#label(i + 1, spot, places[i], false));
        const place = places[chosen];
        if (place) this.#label(chosen + 1, spots[chosen] ?? this.#spotsAround(place)[0], place, true);
    }

    /** @param {Point & {angle: number}} place */
    #spotsAround(place) {
        return LABEL.distances.flatMap(
            away => LABEL.turns.map(by => stepped(place, place.angle + by, away)));
    }

    /**
     * @param {number} number
     * @param {Point} spot
     * @param {Point} place What it names.
     * @param {boolean} chosen
     */
    #label(number, spot, place, chosen) {
        const {context} = this;
        const leader = this.#through([stepped(place, bearing(place, spot), RADIUS + 2), spot]);
        const colour = chosen ? COLOURS.chosen : COLOURS.paired;
        this.#stroke(leader, colour, 0.7);
        Object.assign(context, {font: LABEL.font, textAlign: 'center', textBaseline: 'middle'});
        const width = context.measureText(`${number}`).width + 2 * LABEL.padding;
        const {x, y} = spot, half = Math.max(width - LABEL.height, 0) / 2 + 1;
        // A short thick line with round ends is a badge.
        this.#stroke(this.#through([{x: x - half, y}, {x: x + half, y}]), colour, LABEL.height - 1);
        context.fillStyle = INK;
        context.fillText(`${number}`, spot.x, spot.y + 0.5);
    }
}
