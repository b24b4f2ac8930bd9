// Plane geometry. As everywhere in Whorl, y grows downwards and angles are counter-clockwise
// degrees.

/** Prints are brought to this resolution to be shown, so that they share one scale. */
export const COMMON_PPI = 500;

const RADIANS = Math.PI / 180;

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(degrees: number) => number} From 0 to under 360. */
export const wrapped = degrees => ((degrees % 360) + 360) % 360;

/** @type {(degrees: number) => number} From -180 to under 180. */
export const signed = degrees => wrapped(degrees + 180) - 180;

/** @type {(from: Point, to: Point) => number} */
export const bearing = (from, to) => wrapped(Math.atan2(from.y - to.y, to.x - from.x) / RADIANS);

/** @type {(from: Point, degrees: number, length: number) => Point} */
export function stepped({x, y}, degrees, length) {
    const angle = degrees * RADIANS;
    return {x: x + length * Math.cos(angle), y: y - length * Math.sin(angle)};
}

/** @type {(matrix: DOMMatrix, point: Point) => Point} */
export function mapped({a, b, c, d, e, f}, {x, y}) {
    return {x: a * x + c * y + e, y: b * x + d * y + f};
}

/** @type {(points: Point[]) => Point} */
export function centroid(points) {
    return {
        x: points.reduce((sum, {x}) => sum + x, 0) / points.length,
        y: points.reduce((sum, {y}) => sum + y, 0) / points.length,
    };
}

/** @type {(points: Point[]) => Box} */
export function bounds(points) {
    const xs = points.map(({x}) => x),
        ys = points.map(({y}) => y);
    const [left, right] = [Math.min(...xs), Math.max(...xs)];
    return {left, right, top: Math.min(...ys), bottom: Math.max(...ys)};
}

/** @type {(box: number[]) => Point[]} Of x, y, width and height. */
export function cornersOf([x, y, width, height]) {
    return [
        {x, y},
        {x: x + width, y},
        {x: x + width, y: y + height},
        {x, y: y + height},
    ];
}

/** @type {(points: Point[]) => number[]} The whole pixels round them, as x, y, width and height. */
export function boxRound(points) {
    const {left, top, right, bottom} = bounds(points);
    const [x, y] = [left, top].map(edge => Math.max(Math.floor(edge), 0));
    return [x, y, Math.ceil(right) - x, Math.ceil(bottom) - y];
}

/** @type {(a: number[], b: number[]) => number[]|null} Null if the boxes share no pixel. */
export function overlap(a, b) {
    const [x, y] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
    const [width, height] = [
        Math.min(a[0] + a[2], b[0] + b[2]) - x,
        Math.min(a[1] + a[3], b[1] + b[3]) - y,
    ];
    return width > 0 && height > 0 ? [x, y, width, height] : null;
}

/** @type {(polygon: Point[], point: Point) => boolean} An empty polygon is the whole plane. */
export function contains(polygon, {x, y}) {
    const crossings = polygon.filter((a, i) => {
        const b = polygon[(i + 1) % polygon.length];
        return a.y > y !== b.y > y && x < a.x + ((y - a.y) / (b.y - a.y)) * (b.x - a.x);
    });
    return polygon.length === 0 || crossings.length % 2 === 1;
}

/** @type {(points: Point[], target: Point, reach: number) => number} Its index, or -1. */
export function nearest(points, target, reach) {
    let best = -1;
    points.forEach((point, i) => {
        const away = distance(point, target);
        if (away <= reach) [best, reach] = [i, away];
    });
    return best;
}

/** @type {(ppiX: number, ppiY: number) => DOMMatrix} */
export const toCommonScale = (ppiX, ppiY) =>
    new DOMMatrix().scale(COMMON_PPI / ppiX, COMMON_PPI / ppiY);

/**
 * The turn that brings the first points closest to the second, in the least squares.
 * @param {Point[]} from
 * @param {Point[]} to
 */
export function bestTurn(from, to) {
    const source = centroid(from),
        target = centroid(to);
    let dot = 0,
        cross = 0;
    from.forEach((point, i) => {
        const [ax, ay] = [point.x - source.x, point.y - source.y];
        const [bx, by] = [to[i].x - target.x, to[i].y - target.y];
        dot += ax * bx + ay * by;
        cross += ax * by - ay * bx;
    });
    return -Math.atan2(cross, dot) / RADIANS;
}
