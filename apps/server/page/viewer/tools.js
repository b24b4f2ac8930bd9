// The tools that the pointer works with on a picture, and the bar that picks one.

import {button, setPressed} from '../common/controls.js';
import {span} from '../common/dom.js';
import {distance, nearest} from './geometry.js';
import {icon} from '../common/icons.js';
import {attempt, hint} from '../common/notices.js';
import {COLOURS, REACH} from './pen.js';
import {addShortcuts} from '../common/shortcuts.js';

/** @typedef {import('./viewer.js').Viewer} Viewer */
/** @typedef {import('./viewer.js').Gesture} Gesture */
/** @typedef {import('./pane.js').Pane} Pane */

/**
 * A tool is made afresh whenever it is picked, which drops whatever was half drawn.
 * @typedef {object} Tool
 * @property {(at: Point) => Gesture|null} press
 * @property {(pen: import('./pen.js').Pen, pointer: Point|null) => void} [paint]
 * @property {() => void} [finish] On Enter.
 */

/**
 * @typedef {object} ToolKind
 * @property {string} label
 * @property {string} key
 * @property {string} hint
 * @property {(viewer: Viewer) => Tool} make
 */

/** @typedef {Partial<Record<import('../common/icons.js').IconName, ToolKind>>} ToolKinds */

const LEAST_CORNERS = 3,
    MOST_CORNERS = 64;

/** @type {(action: (at: Point) => unknown) => Gesture} It pans if it is dragged. */
export const clicking = action => ({
    end: (at, dragged) => at && !dragged && attempt(() => action(at)),
});

/** @type {(viewer: Viewer, take: (corners: Point[]) => unknown) => Tool} */
export function polygonTool(viewer, take) {
    /** @type {Point[]} */
    const corners = [];
    const finish = () => corners.length >= LEAST_CORNERS && attempt(() => take(corners.splice(0)));
    return {
        press: () =>
            clicking(at => {
                const corner = viewer.confine(at);
                const again = nearest(corners, corner, viewer.inImagePixels(REACH)) >= 0;
                if (!again) corners.push(corner);
                if (again || corners.length === MOST_CORNERS) finish();
                viewer.redraw();
            }),
        paint(pen, pointer) {
            pen.line(pointer ? [...corners, viewer.confine(pointer)] : corners, COLOURS.chosen);
            for (const corner of corners) pen.handle(corner, COLOURS.chosen);
        },
        finish,
    };
}

/**
 * Takes a line as one drag, or as two clicks with any zooming between them.
 * @type {(viewer: Viewer, take: (from: Point, to: Point) => unknown) => Tool}
 */
export function lineTool(viewer, take) {
    /** @type {Point[]} */
    const ends = [];
    return {
        press(at) {
            const from = (ends[0] ??= at);
            return {
                move: () => {},
                end(to) {
                    if (!to || distance(from, to) < viewer.inImagePixels(REACH)) return;
                    ends[1] = to;
                    attempt(() => take(from, to)).then(() => (ends.length = 0));
                },
            };
        },
        paint(pen, pointer) {
            const end = ends[1] ?? pointer;
            if (ends[0] && end) pen.arrow(ends[0], end, COLOURS.chosen);
            if (ends[0]) pen.cross(ends[0], COLOURS.chosen);
        },
    };
}

/**
 * Call it once the panes have their `paint`, over which the tools draw. Esc picks the first tool.
 * @param {Pane[]} panes
 * @param {() => Pane} active
 * @param {ToolKinds} kinds
 */
export function toolBar(panes, active, kinds) {
    const named = /** @type {[keyof ToolKinds, ToolKind][]} */ (Object.entries(kinds));
    /** @type {Map<Pane, Tool>} */
    const tools = new Map();
    const buttons = named.map(([name, {label, key}]) => {
        const made = button(span('', label), () => pick(name), {
            className: 'tool',
            title: `${label} (${key})`,
        });
        made.prepend(icon(name));
        return made;
    });

    /** @param {keyof ToolKinds} wanted */
    function pick(wanted) {
        named.forEach(([name, kind], i) => {
            setPressed(buttons[i], name === wanted);
            if (name !== wanted) return;
            hint(kind.hint);
            for (const pane of panes) {
                tools.set(pane, kind.make(pane.viewer));
                pane.viewer.host.dataset.tool = name;
                pane.viewer.redraw();
            }
        });
    }

    for (const pane of panes) {
        const {viewer, paint} = pane;
        /** @type {Point|null} */
        let pointer = null;
        viewer.press = at => tools.get(pane)?.press(at) ?? null;
        viewer.hover = at => {
            pointer = at;
            if (tools.get(pane)?.paint) viewer.redraw();
        };
        pane.paint = pen => {
            paint(pen);
            tools.get(pane)?.paint?.(pen, pointer);
        };
    }
    const clickMiddle = () => {
        const {viewer} = active();
        viewer.press(viewer.middle)?.end?.(viewer.middle, false);
    };
    addShortcuts(
        'Tools',
        [
            ...named.map(([name, {label, key}]) => ({
                does: label,
                keys: {[key]: () => pick(name)},
            })),
            {does: 'Click in the middle of the view', keys: {A: clickMiddle}},
            {
                does: 'Close an outline, cancel',
                keys: {Enter: () => tools.get(active())?.finish?.(), Esc: () => pick(named[0][0])},
            },
        ],
        panes[0].signal,
    );
    pick(named[0][0]);
    return {buttons, pick};
}
