// What the pointer does on the latent, tool by tool.

import {bearing, centroid, distance, nearest, signed, stepped} from '../viewer/geometry.js';
import {notify} from '../common/notices.js';
import {COLOURS, REACH, TAIL} from '../viewer/pen.js';
import {askMeasuredLength} from './resolution.js';
import {choose, EXAMINED_QUALITY, LEAST_CORNERS, selected, selectedMinutia, withChange} from './selection.js';
import {USUAL_UNCERTAINTY} from './steering.js';

/** @typedef {import('./latent.js').Latent} Latent */
/** @typedef {import('../viewer/viewer.js').Viewer} Viewer */
/** @typedef {import('../viewer/viewer.js').Gesture} Gesture */

/**
 * A tool is made afresh whenever it is picked, which drops whatever was half drawn.
 * @typedef {object} Tool
 * @property {string} hint
 * @property {(at: Point) => Gesture|null} press
 * @property {(pen: import('../viewer/pen.js').Pen, pointer: Point|null) => void} [paint]
 * @property {() => void} [finish] On Enter.
 * @property {() => void} [retract] On Delete.
 */

/** @typedef {{latent: Latent, viewer: Viewer, done: () => void}} Bench */

const MOST_CORNERS = 64;

/**
 * A drag that shows its change as it goes, and makes one edit of it at the end.
 * @param {Latent} latent
 * @param {(at: Point) => Partial<Work>} changeAt
 * @returns {Gesture}
 */
function editing(latent, changeAt) {
    return {
        move: at => latent.preview(changeAt(at)),
        end: (at, dragged) => at && dragged ? latent.edit(changeAt(at)) : latent.preview(null),
    };
}

/**
 * A gesture that pans if it is dragged.
 * @param {(at: Point) => void} action
 * @returns {Gesture}
 */
const clicking = action => ({end: (at, dragged) => at && !dragged && action(at)});

/** @type {(from: Point, to: Point) => number} */
const wholeBearing = (from, to) => Math.round(bearing(from, to)) % 360;

/** @param {Bench} bench @returns {Tool} */
function selectTool({latent, viewer}) {
    const tailOf = (/** @type {Minutia} */ minutia) =>
        stepped(minutia, minutia.angle, viewer.inImagePixels(TAIL));
    const midpoints = () => latent.shown.region.map(
        (corner, i, all) => centroid([corner, all[(i + 1) % all.length]]));

    /** @type {(region: Point[], corner: number) => Gesture} */
    const moveCorner = (region, corner) =>
        editing(latent, to => ({region: withChange(region, corner, latent.confine(to))}));

    /** @param {Point} at */
    function press(at) {
        const reach = viewer.inImagePixels(REACH);
        const minutiae = latent.minutiae ?? [], {region} = latent.work;
        /** @type {(change: (to: Point) => Partial<Minutia>) => Gesture} */
        const reshape = change =>
            editing(latent, to => ({minutiae: withChange(minutiae, selected.minutia, change(to))}));

        const current = selectedMinutia();
        if (current && distance(tailOf(current), at) < reach)
            return reshape(to => ({angle: wholeBearing(current, to)}));
        const minutia = nearest(minutiae, at, reach), corner = nearest(region, at, reach);
        if (corner >= 0) {
            choose({corner});
            return moveCorner(region, corner);
        }
        if (minutia >= 0) {
            choose({minutia});
            const {x, y} = minutiae[minutia];
            return reshape(to => latent.confine({x: x + to.x - at.x, y: y + to.y - at.y}));
        }
        const after = nearest(midpoints(), at, reach) + 1;
        if (after > 0 && region.length < MOST_CORNERS) {
            choose();
            return moveCorner([...region.slice(0, after), at, ...region.slice(after)], after);
        }
        return clicking(() => choose());
    }

    return {
        hint: 'Drag a minutia to move it, the end of its tail to turn it, and the picture to pan.',
        press,
        paint(pen) {
            for (const midpoint of midpoints()) pen.handle(midpoint, COLOURS.idle);
            const current = selectedMinutia();
            if (current) pen.handle(tailOf(current), COLOURS.chosen);
        },
    };
}

/** @param {MinutiaType} type @returns {(bench: Bench) => Tool} */
const addingTool = type => ({latent}) => ({
    hint: type === 'ending' ? 'Press where the ridge ends, and drag back along it.' :
                              'Press where the ridge forks, and drag between its branches.',
    press(at) {
        const {minutiae} = latent, place = latent.confine(at);
        if (!minutiae) notify('Wait a moment: the automatic minutiae are on their way.');
        if (!minutiae || distance(place, at) > 1) return null;
        /** @param {number} angle */
        const added = angle =>
            ({minutiae: [...minutiae, {...place, angle, type, quality: EXAMINED_QUALITY}]});
        // Without a drag, the nearest minutia is the best guess at the ridges' direction.
        const guess = minutiae[nearest(minutiae, at, Infinity)]?.angle ?? 0;
        choose({minutia: minutiae.length});
        latent.preview(added(guess));
        return {
            move: to => latent.preview(added(wholeBearing(place, to))),
            end: (to, dragged) => to ? latent.edit(added(dragged ? wholeBearing(place, to) : guess)) :
                                       latent.preview(null),
        };
    },
});

/** @param {Bench} bench @returns {Tool} */
function eraseTool({latent, viewer}) {
    return {
        hint: 'Click a minutia, or sweep over several, to delete them.',
        press(at) {
            const before = latent.minutiae;
            if (!before) return null;
            let minutiae = before;
            /** @param {Point} to */
            const sweep = to => {
                const touched = nearest(minutiae, to, viewer.inImagePixels(REACH));
                minutiae = minutiae.filter((_, i) => i !== touched);
                latent.preview({minutiae});
            };
            choose();
            sweep(at);
            return {
                move: sweep,
                end: to => to && minutiae.length < before.length ? latent.edit({minutiae}) :
                                                                   latent.preview(null),
            };
        },
    };
}

/** @param {Bench} bench @returns {Tool} */
function regionTool({latent, viewer, done}) {
    /** @type {Point[]} */
    const corners = [];
    const finish = () => {
        if (corners.length < LEAST_CORNERS) return;
        latent.edit({region: corners});
        done();
    };
    return {
        hint: 'Click the corners around the mark. Click the first again, or press Enter, to close.',
        press: () => clicking(at => {
            const corner = latent.confine(at);
            const again = nearest(corners, corner, viewer.inImagePixels(REACH)) >= 0;
            if (!again) corners.push(corner);
            if (again || corners.length === MOST_CORNERS) finish();
            viewer.redraw();
        }),
        paint(pen, pointer) {
            pen.line(pointer ? [...corners, latent.confine(pointer)] : corners, COLOURS.chosen);
            for (const corner of corners) pen.handle(corner, COLOURS.chosen);
        },
        finish,
        retract: () => corners.pop(),
    };
}

/**
 * A tool that takes a line, as one drag or as two clicks with any zooming between them.
 * @param {Viewer} viewer
 * @param {string} hint
 * @param {(from: Point, to: Point) => void} take
 * @returns {Tool}
 */
function lineTool(viewer, hint, take) {
    /** @type {Point|null} */
    let start = null;
    /** @type {Point|null} */
    let stop = null;
    return {
        hint,
        press(at) {
            const from = start ??= at;
            return {
                move: () => {},
                end(to) {
                    if (!to || distance(from, to) < viewer.inImagePixels(REACH)) return;
                    stop = to;
                    take(from, to);
                },
            };
        },
        paint(pen, pointer) {
            const end = stop ?? pointer;
            if (start && end) pen.arrow(start, end, COLOURS.chosen);
            if (start) pen.cross(start, COLOURS.chosen);
        },
    };
}

/** @param {Bench} bench */
function tipTool({latent, viewer, done}) {
    return lineTool(viewer, 'Drag from the base of the finger towards its tip.', (from, to) => {
        const uncertainty = latent.work.orientation?.uncertainty ?? USUAL_UNCERTAINTY;
        latent.edit({orientation: {degrees: signed(wholeBearing(from, to) - 90), uncertainty}});
        done();
    });
}

/** @param {Bench} bench */
function rulerTool({latent, viewer, done}) {
    return lineTool(
        viewer, 'Click two marks of the ruler in the picture, as far apart as you can.',
        (from, to) => askMeasuredLength(latent, distance(from, to)).then(done));
}

/** @type {Record<string, {key: string, name: string, needsImage?: true, make: (bench: Bench) => Tool}>} */
export const TOOLS = {
    select: {key: 'V', name: 'Select, move and pan', make: selectTool},
    region: {key: 'R', name: 'Draw the region', needsImage: true, make: regionTool},
    ending: {key: 'E', name: 'Add a ridge ending', make: addingTool('ending')},
    bifurcation: {key: 'B', name: 'Add a bifurcation', make: addingTool('bifurcation')},
    erase: {key: 'X', name: 'Erase minutiae', make: eraseTool},
    tip: {key: 'U', name: 'Point to the fingertip', make: tipTool},
    ruler: {key: 'L', name: 'Measure a ruler', needsImage: true, make: rulerTool},
};
