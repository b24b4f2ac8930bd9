// The latent's screen: its viewer, its rail of tools and their shortcuts.

import {Camera} from '../viewer/camera.js';
import {latentImage} from './derived.js';
import {button, part, setPressed} from '../common/dom.js';
import {centroid, contains, cornersOf, distance, mapped, stepped} from '../viewer/geometry.js';
import {latent, latentChanged, latentOpened} from './latent.js';
import {look, lookChanged, lookFilter, setLook} from '../viewer/display.js';
import {otherRegions} from './marks.js';
import {COLOURS} from '../viewer/pen.js';
import {currentScreen, hint, screenChanged} from '../common/screens.js';
import {choose, cycled, deleteSelected, moveSelected, retypeSelected, selected, selectedMinutia, turnSelected} from './selection.js';
import {addShortcuts} from '../common/shortcuts.js';
import {TOOLS} from './tools.js';
import {addViewBar, arrowKeys, resetView, scrollView, viewWarnings} from '../viewer/view-bar.js';
import {Viewer} from '../viewer/viewer.js';

const TURN_STEP = 3;
const TIP_ARROW_PIXELS = 70;

const viewer = new Viewer(part('latent-viewer'), new Camera());
/** @type {import('./tools.js').Tool|null} */
let tool = null;
/** @type {Point|null} */
let pointer = null;

/** @param {string} name */
function pickTool(name) {
    if (!latent || (TOOLS[name].needsImage && !latent.image)) return;
    tool = TOOLS[name].make({latent, viewer, done: () => pickTool('select')});
    for (const each in TOOLS) setPressed(button(`${each}-tool`), each === name);
    viewer.host.dataset.tool = name;
    viewer.host.focus({preventScroll: true});
    setLook({marks: true});
}

/** @param {import('../viewer/pen.js').Pen} pen */
function paint(pen) {
    if (!latent || !look.marks) return;
    const {region, orientation} = latent.shown, sheet = cornersOf(latent.size);
    pen.region(region, sheet);
    for (const other of otherRegions()) pen.line([...other, other[0]], COLOURS.idle);
    region.forEach(
        (corner, i) => pen.handle(corner, i === selected.corner ? COLOURS.chosen : COLOURS.region));
    if (orientation) {
        const base = centroid(region.length > 0 ? region : sheet);
        const tip = stepped(base, orientation.degrees + 90, viewer.inImagePixels(TIP_ARROW_PIXELS));
        pen.arrow(base, tip, 'white');
    }
    for (const minutia of latent.minutiae ?? [])
        if (contains(region, minutia)) pen.minutia(minutia);
        else pen.minutia(minutia, COLOURS.idle, {faint: true});
    const current = selectedMinutia();
    if (current) pen.minutia(current, COLOURS.chosen, {bold: true});
    tool?.paint?.(pen, pointer);
}

function render() {
    part('welcome').hidden = latent !== null;
    part('workbench').hidden = latent === null;
    if (!latent) return;
    const {size, scale} = latent;
    viewer.show({image: latentImage(), size, placement: scale, filter: lookFilter()});
    part('latent-warnings').textContent = viewWarnings(viewer);
    button('undo').disabled = !latent.canUndo;
    button('redo').disabled = !latent.canRedo;
    for (const [name, {needsImage}] of Object.entries(TOOLS))
        button(`${name}-tool`).disabled = Boolean(needsImage) && !latent.image;
    if (currentScreen === 'latent') hint(tool?.hint ?? '');
}

/** A new resolution rescales the camera's plane, which must not move the picture on screen. */
function holdStill() {
    const {camera, scene} = viewer;
    if (!latent || !scene || `${scene.placement}` === `${latent.scale}`) return;
    const {middle} = viewer, {fitted} = camera;
    camera.zoom *= scene.placement.a / latent.scale.a;
    camera.lookAt(mapped(latent.scale, middle));
    camera.fitted = fitted;
}

/** @param {Point} direction On screen, however the view is turned. */
function nudge(direction) {
    const along = mapped(viewer.matrix.inverse(), direction);
    const origin = mapped(viewer.matrix.inverse(), {x: 0, y: 0});
    const length = distance(along, origin);
    const moved = moveSelected(
        ({x, y}) => ({x: x + (along.x - origin.x) / length, y: y + (along.y - origin.y) / length}));
    if (!moved) scrollView(viewer, direction);
}

/** @param {1|-1} step */
function selectNext(step) {
    choose({minutia: cycled(selected.minutia, step, latent?.minutiae?.length ?? 0)});
    const current = selectedMinutia();
    if (current) viewer.reveal(current);
}

/** @param {'undo'|'redo'} way */
function travel(way) {
    const count = latent?.minutiae?.length;
    latent?.[way]();
    if (latent?.minutiae?.length !== count) choose();  // the index now names another minutia
}

function retract() {
    if (tool?.retract) tool.retract();
    else deleteSelected();
    viewer.redraw();
}

function cancel() {
    pickTool('select');
    choose();
}

function addEditorShortcuts() {
    /** @type {(does: string, keys: Record<string, () => unknown>) => import('../common/shortcuts.js').Shortcut} */
    const shortcut = (does, keys) => ({does, keys, screens: ['latent']});
    const turn = (/** @type {number} */ by) => turnSelected(viewer.camera.mirrored ? -by : by);
    addShortcuts('Tools', [
        ...Object.entries(TOOLS).map(([id, {key, name}]) => shortcut(name, {[key]: () => pickTool(id)})),
        shortcut('Click in the middle of the view', {A: () => tool?.press(viewer.middle)?.end?.(viewer.middle, false)}),
        shortcut('Close the region', {Enter: () => tool?.finish?.()}),
        shortcut('Cancel, and select nothing', {Esc: cancel}),
    ]);
    addShortcuts('Minutiae', [
        shortcut('Select the next, the previous', {'N': () => selectNext(1), 'Shift+N': () => selectNext(-1)}),
        shortcut('Move by a pixel, or else pan', arrowKeys(nudge)),
        shortcut('Turn left, right', {',': () => turn(TURN_STEP), '.': () => turn(-TURN_STEP)}),
        shortcut('Change the type', {T: () => retypeSelected()}),
        shortcut('Delete it, or a corner', {Delete: retract}),
        shortcut('Undo, redo', {'Ctrl+Z': () => travel('undo'), 'Ctrl+Y': () => travel('redo')}),
    ]);
}

export function startEditor() {
    viewer.paint = paint;
    viewer.press = at => look.marks ? tool?.press(at) ?? null : null;
    viewer.hover = at => {
        pointer = at;
        if (viewer.host.dataset.tool !== 'select') viewer.redraw();
    };
    addViewBar('latent', viewer);
    for (const [id, {key, name}] of Object.entries(TOOLS))
        Object.assign(
            button(`${id}-tool`), {title: `${name} (${key})`, onclick: () => pickTool(id)});
    button('measure').onclick = () => pickTool('ruler');
    button('undo').onclick = () => travel('undo');
    button('redo').onclick = () => travel('redo');
    addEditorShortcuts();

    latentOpened.on(() => {
        render();
        cancel();
        resetView(viewer);
    });
    latentChanged.on(holdStill);
    for (const signal of [latentChanged, lookChanged, screenChanged]) signal.on(render);
    viewer.camera.moved.on(() => part('latent-warnings').textContent = viewWarnings(viewer));
    render();
}
