// Marking features with the pointer and the keys, on the mark and on the print alike.

import {choices, iconButton} from '../common/controls.js';
import {block, span} from '../common/dom.js';
import {bearing, distance, nearest, stepped} from '../viewer/geometry.js';
import {CONFIDENCES, featuresOf, MINUTIA_TYPES, newFeature, withFeatures} from './marking.js';
import {hint} from '../common/notices.js';
import {arrowKeys} from '../viewer/pane.js';
import {COLOURS, REACH, TAIL} from '../viewer/pen.js';
import {addShortcuts} from '../common/shortcuts.js';
import {clicking} from '../viewer/tools.js';
import {describeFeature, spelledOut} from '../common/words.js';

/** @typedef {import('./marking.js').Marking} Marking */
/** @typedef {import('./examination.js').Work} Work */
/** @typedef {import('../viewer/viewer.js').Viewer} Viewer */
/** @typedef {import('../viewer/viewer.js').Gesture} Gesture */
/** @typedef {import('../viewer/tools.js').Tool} Tool */

const TURN_STEP = 3;

/** @type {(from: Point, to: Point) => number} */
export const wholeBearing = (from, to) => Math.round(bearing(from, to)) % 360;

/** @type {(list: string[], now: string) => string} */
const after = (list, now) => list[(list.indexOf(now) + 1) % list.length];

/**
 * Puts a new feature where the pointer is pressed, pointing the way that it is dragged.
 * @param {Marking} marking
 * @param {Viewer} viewer
 * @param {Point} at
 * @param {string} type
 * @param {(work: Work, feature: Feature) => Work} [finish] Adds to the same edit.
 * @returns {Gesture|null}
 */
export function placing(marking, viewer, at, type, finish = work => work) {
    const side = marking.sideOf(viewer),
        place = viewer.confine(at),
        {work} = marking;
    if (distance(place, at) > 1) return null;
    // Without a drag, the nearest minutia is the best guess at the ridges' direction.
    const known = [...marking.features(side), ...marking.offered(side)];
    const angle = known[nearest(known, at, Infinity)]?.angle ?? 0;
    const feature = newFeature({...place, type, angle}, 'marked', marking.confidence);
    const towards = (/** @type {Point|null} */ to) =>
        marking.putting(side, to ? {...feature, angle: wholeBearing(place, to)} : feature);
    marking.selection = {side, id: feature.id};
    work.preview(towards(null));
    return {
        move: to => work.preview(towards(to)),
        end: (to, dragged) =>
            to ? work.edit(finish(towards(dragged ? to : null), feature)) : work.preview(null),
    };
}

/** @type {(marking: Marking, viewer: Viewer) => Tool} */
function selectTool(marking, viewer) {
    const side = marking.sideOf(viewer),
        {work} = marking;
    const tail = () => {
        const feature = marking.selection?.side === side ? marking.selected : undefined;
        return feature && MINUTIA_TYPES.includes(feature.type)
            ? stepped(feature, feature.angle, viewer.inImagePixels(TAIL))
            : null;
    };
    /** @type {(feature: Feature, change: (to: Point) => Partial<Feature>) => Gesture} */
    const reshaping = (feature, change) => {
        const at = (/** @type {Point} */ to) => marking.putting(side, {...feature, ...change(to)});
        return {
            move: to => work.preview(at(to)),
            end: (to, dragged) => (to && dragged ? work.edit(at(to)) : work.preview(null)),
        };
    };
    return {
        press(at) {
            const reach = viewer.inImagePixels(REACH),
                {selected} = marking,
                handle = tail();
            if (selected && handle && distance(handle, at) < reach)
                return reshaping(selected, to => ({angle: wholeBearing(selected, to)}));
            const feature = marking.featureAt(side, at);
            if (!feature) {
                const offer = nearest(marking.offered(side), at, reach);
                return clicking(() =>
                    offer < 0 ? marking.select(null) : marking.accept(side, offer),
                );
            }
            marking.select({side, id: feature.id});
            return reshaping(feature, to =>
                viewer.confine({x: feature.x + to.x - at.x, y: feature.y + to.y - at.y}),
            );
        },
        paint(pen) {
            const handle = tail();
            if (handle) pen.handle(handle, COLOURS.chosen);
        },
    };
}

/** @type {(marking: Marking, viewer: Viewer) => Tool} */
function eraseTool(marking, viewer) {
    const side = marking.sideOf(viewer),
        {work} = marking;
    /** @param {Point} at */
    const sweep = at => {
        const touched = marking.featureAt(side, at);
        if (touched)
            work.preview(
                withFeatures(
                    work.shown,
                    side,
                    featuresOf(work.shown, side).filter(each => each !== touched),
                ),
            );
    };
    return {
        press(at) {
            sweep(at);
            return {move: sweep, end: to => (to ? work.edit(work.shown) : work.preview(null))};
        },
    };
}

/**
 * @param {Marking} marking
 * @returns {import('../viewer/tools.js').ToolKinds}
 */
export function featureTools(marking) {
    /**
     * @param {string} type
     * @param {string} label
     * @param {string} key
     * @param {string} hint
     * @returns {import('../viewer/tools.js').ToolKind}
     */
    const adding = (type, label, key, hint) => ({
        label,
        key,
        hint,
        make: viewer => ({press: at => placing(marking, viewer, at, type)}),
    });
    return {
        select: {
            label: 'Select',
            key: 'V',
            make: viewer => selectTool(marking, viewer),
            hint:
                'Drag a feature to move it, and the end of its tail to turn it. ' +
                'Click one of Whorl’s to accept it.',
        },
        ending: adding(
            'ending',
            'Ending',
            'E',
            'Press where the ridge ends, and drag back along it.',
        ),
        bifurcation: adding(
            'bifurcation',
            'Bifurcation',
            'B',
            'Press where the ridge divides, and drag between its branches.',
        ),
        core: adding('core', 'Core', 'C', 'Click the core.'),
        delta: adding('delta', 'Delta', 'D', 'Click the delta.'),
        erase: {
            label: 'Erase',
            key: 'X',
            hint: 'Click a feature, or sweep over several.',
            make: viewer => eraseTool(marking, viewer),
        },
    };
}

/**
 * The controls that follow the tools in their bar, with the keys that change the selected feature.
 * @param {Marking} marking
 * @param {() => import('../viewer/pane.js').Pane} active
 */
export function featureControls(marking, active) {
    const {work} = marking;
    /** @param {string} confidence */
    const rate = confidence => {
        marking.confidence = rating.value = confidence;
        marking.changeSelected(() => ({confidence}));
    };
    const rating = choices('Confidence', spelledOut(CONFIDENCES), rate);
    rating.element.classList.add('confidence');
    rating.element.title = 'Confidence in the selected feature, and in the next (Y)';
    const undo = iconButton('undo', 'Undo', () => work.undo(), 'Ctrl+Z'),
        redo = iconButton('redo', 'Redo', () => work.redo(), 'Ctrl+Y');
    const render = () => {
        const {selected} = marking;
        [undo.disabled, redo.disabled] = [!work.canUndo, !work.canRedo];
        rating.value = selected?.confidence ?? marking.confidence;
        if (selected)
            hint(
                `${describeFeature(selected)} · ${selected.origin === 'automatic' ? 'Whorl’s, accepted' : 'marked'}`,
            );
    };
    work.changed.on(render);
    render();

    /** @param {Point} by */
    const nudge = by =>
        marking.selected
            ? marking.changeSelected(
                  ({x, y}, viewer) => viewer.confine({x: x + by.x, y: y + by.y}),
                  'move',
              )
            : active().scroll(by);
    const turn = (/** @type {number} */ by) => () =>
        marking.changeSelected(({angle}) => ({angle: angle + by}), 'turn');
    addShortcuts(
        'The selected feature',
        [
            {does: 'Move it by a pixel', keys: arrowKeys(nudge)},
            {does: `Turn it by ${TURN_STEP}°`, keys: {',': turn(TURN_STEP), '.': turn(-TURN_STEP)}},
            {
                does: 'Change its type',
                keys: {
                    T: () =>
                        marking.changeSelected(({type}) => ({type: after(MINUTIA_TYPES, type)})),
                },
            },
            {
                does: 'Change the confidence',
                keys: {Y: () => rate(after(CONFIDENCES, rating.value ?? ''))},
            },
            {does: 'Erase it', keys: {Delete: () => marking.removeSelected()}},
            {does: 'Undo, redo', keys: {'Ctrl+Z': () => work.undo(), 'Ctrl+Y': () => work.redo()}},
        ],
        marking.examination.signal,
    );
    return [
        block('group', span('muted', 'Confidence'), rating.element),
        block('group', undo, redo),
    ];
}
