// The bar of view controls above a viewer, and their shortcuts.

import {enhancement} from '../latent/derived.js';
import {find, setPressed} from '../common/dom.js';
import {latent, latentChanged} from '../latent/latent.js';
import {look, lookChanged, setLook} from './display.js';
import {currentScreen} from '../common/screens.js';
import {addShortcuts} from '../common/shortcuts.js';

/** @typedef {import('./viewer.js').Viewer} Viewer */

const ZOOM_STEP = 1.25, TURN_STEP = 5;

/** @type {Map<string, Viewer>} By screen. */
const viewers = new Map();

/** @type {Record<string, (viewer: Viewer) => void>} By the `name` of the bar's button. */
const ACTIONS = {
    zoomIn: ({camera}) => camera.zoomBy(ZOOM_STEP),
    zoomOut: ({camera}) => camera.zoomBy(1 / ZOOM_STEP),
    fit: viewer => viewer.fit(),
    turnLeft: ({camera}) => camera.turnTo(camera.degrees + TURN_STEP),
    turnRight: ({camera}) => camera.turnTo(camera.degrees - TURN_STEP),
    mirror: ({camera}) => camera.mirror(),
    invert: () => setLook({inverted: !look.inverted}),
    enhance: () => setLook({enhanced: !look.enhanced && Boolean(latent?.image)}),
    marks: () => setLook({marks: !look.marks}),
    reset: viewer => resetView(viewer),
};

/** @param {Viewer} viewer */
export function resetView(viewer) {
    setLook();
    viewer.camera.straighten();
    viewer.fit();
}

/**
 * Fills the screen's `.view-bar`.
 * @param {string} screen
 * @param {Viewer} viewer
 */
export function addViewBar(screen, viewer) {
    viewers.set(screen, viewer);
    const bar = find(`#${screen}-screen .view-bar`, HTMLElement);
    bar.append(find('#view-controls', HTMLTemplateElement).content.cloneNode(true));
    const toggle = (/** @type {string} */ name) => find(`[name=${name}]`, HTMLButtonElement, bar);
    const [turn, brightness, contrast] = ['turn', 'brightness', 'contrast'].map(
        name => find(`[name=${name}]`, HTMLInputElement, bar));
    const {camera} = viewer;

    for (const [name, action] of Object.entries(ACTIONS))
        toggle(name).onclick = () => action(viewer);
    turn.onchange = () => camera.turnTo(turn.valueAsNumber || 0);
    brightness.oninput = () => setLook({brightness: brightness.valueAsNumber});
    contrast.oninput = () => setLook({contrast: contrast.valueAsNumber});

    camera.moved.on(() => {
        find('output', HTMLOutputElement, bar).value = `${Math.round(camera.zoom * 100)}%`;
        turn.valueAsNumber = Math.round(camera.degrees);
        setPressed(toggle('mirror'), camera.mirrored);
    });
    const showLook = () => {
        setPressed(toggle('invert'), look.inverted);
        setPressed(toggle('enhance'), look.enhanced);
        setPressed(toggle('marks'), look.marks);
        toggle('enhance').disabled = !latent?.image;
        toggle('enhance').ariaBusy = String(look.enhanced && enhancement.busy);
        brightness.valueAsNumber = look.brightness;
        contrast.valueAsNumber = look.contrast;
    };
    lookChanged.on(showLook);
    latentChanged.on(showLook);
}

/**
 * What an examiner must not forget about the picture before them.
 * @param {Viewer} viewer
 */
export function viewWarnings({camera}) {
    const warnings = [
        look.enhanced && (enhancement.busy ? 'Enhancing…' : 'Enhanced: may show ridges that are not there'),
        look.inverted && 'View inverted',
        camera.mirrored && 'View mirrored',
        !look.marks && 'Marks hidden',
    ];
    return warnings.filter(Boolean).join(' · ');
}

export function addViewShortcuts() {
    /** @type {(does: string, names: Record<string, string>) => import('../common/shortcuts.js').Shortcut} */
    const shortcut = (does, names) => {
        const keys = Object.entries(names).map(([key, name]) => [key, () => {
            const viewer = viewers.get(currentScreen);
            if (viewer?.scene) ACTIONS[name](viewer);
        }]);
        return {does, keys: Object.fromEntries(keys), screens: [...viewers.keys()]};
    };
    addShortcuts('View', [
        shortcut('Zoom in, out', {'+': 'zoomIn', '-': 'zoomOut'}),
        shortcut('Fit', {F: 'fit'}),
        shortcut('Rotate left, right', {'[': 'turnLeft', ']': 'turnRight'}),
        shortcut('Mirror', {M: 'mirror'}),
        shortcut('Invert', {I: 'invert'}),
        shortcut('Enhanced view', {H: 'enhance'}),
        shortcut('Hide or show the marks', {O: 'marks'}),
        shortcut('Reset the view', {0: 'reset'}),
    ]);
}

/**
 * The four arrow keys, for a shortcut.
 * @param {(direction: Point) => void} action
 */
export function arrowKeys(action) {
    return {
        '←': () => action({x: -1, y: 0}),
        '→': () => action({x: 1, y: 0}),
        '↑': () => action({x: 0, y: -1}),
        '↓': () => action({x: 0, y: 1}),
    };
}

/**
 * @param {Viewer} viewer
 * @param {Point} direction
 */
export function scrollView({camera}, {x, y}) {
    const STEP = 40;
    camera.pan({x: -x * STEP, y: -y * STEP});
}
