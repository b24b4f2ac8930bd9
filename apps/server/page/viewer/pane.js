// A viewer under its own controls, and the keys that work them.

import {adjustmentControls} from './adjustments.js';
import {button, field, iconButton, input, setPressed, showValue} from '../common/controls.js';
import {block, fill, make, paragraph, span} from '../common/dom.js';
import {icon} from '../common/icons.js';
import {attempt} from '../common/notices.js';
import {COLOURS} from './pen.js';
import {addShortcuts} from '../common/shortcuts.js';
import {counted} from '../common/words.js';
import {Viewer} from './viewer.js';

const ZOOM_STEP = 1.25,
    TURN_STEP = 5,
    PAN_STEP = 40;
/** The sliders' steps for a factor of two. */
const STEPS_PER_DOUBLING = 50;

export class Pane {
    /** @type {(pen: import('./pen.js').Pen) => void} */
    paint = () => {};
    /** @type {(() => Promise<ImageBitmap>)|null} Fetches the enhanced ridges. */
    enhancer = null;
    /** @type {(adjust: string) => void} */
    adjusted = () => {};
    title = block('row pane-title');

    #look = {markup: true, inverted: false, drawer: false};
    #lightRidges = false;
    #sliders = ['brightness', 'contrast'].map(name =>
        input(name, {
            type: 'range',
            min: '-100',
            max: '100',
            value: '0',
            oninput: () => this.#render(),
        }),
    );
    #zoom = make('output', {ariaLabel: 'Zoom', ariaLive: 'off'});
    #turn = input('turn', {
        type: 'number',
        step: 'any',
        className: 'tiny',
        title: 'Degrees',
        ariaLabel: 'Rotation of the view, in degrees',
    });
    #warnings = paragraph('warnings');
    #drawer = make('aside', {className: 'drawer', hidden: true, ariaLabel: 'Adjustments'});

    /**
     * @param {string} label
     * @param {AbortSignal} signal
     */
    constructor(label, signal) {
        this.signal = signal;
        const viewer = (this.viewer = new Viewer(label)),
            {camera} = viewer;
        this.buttons = {
            zoomOut: iconButton('minus', 'Zoom out', () => camera.zoomBy(1 / ZOOM_STEP), '-'),
            zoomIn: iconButton('plus', 'Zoom in', () => camera.zoomBy(ZOOM_STEP), '+'),
            fit: iconButton('fit', 'Fit', () => viewer.fit(), 'F'),
            left: iconButton(
                'left',
                'Rotate left',
                () => camera.turnTo(camera.degrees + TURN_STEP),
                '[',
            ),
            right: iconButton(
                'right',
                'Rotate right',
                () => camera.turnTo(camera.degrees - TURN_STEP),
                ']',
            ),
            mirror: iconButton('mirror', 'Mirror the view', () => camera.mirror(), 'M'),
            invert: iconButton('invert', 'Invert the view', () => this.#flip('inverted'), 'I'),
            markup: iconButton('markup', 'Show the markup', () => this.#flip('markup'), 'O'),
            enhance: button('Enhanced', () => this.#enhance(), {
                title: 'Whorl’s enhanced ridges (H)',
            }),
            adjust: button('Adjust', () => this.#flip('drawer'), {
                title: 'Channels, levels and filters (G)',
            }),
        };
        const {zoomOut, zoomIn, fit, left, right, mirror, invert, markup, enhance, adjust} =
            this.buttons;
        adjust.prepend(icon('adjust'));
        this.bar = block(
            'view-bar',
            span('group', zoomOut, this.#zoom, zoomIn, fit),
            span('group', left, this.#turn, right, mirror),
            span('group', invert, markup, enhance, adjust),
        );
        this.element = make(
            'section',
            {className: 'pane', ariaLabel: label},
            this.title,
            this.bar,
            block('frame', viewer.host, this.#warnings, this.#drawer),
        );
        this.#turn.onchange = () => camera.turnTo(this.#turn.valueAsNumber || 0);
        camera.moved.on(() => this.#render());
        viewer.paint = pen => {
            for (const minutia of viewer.picture?.minutiae ?? [])
                pen.feature(minutia, COLOURS.idle, {thin: true});
            if (this.#look.markup) this.paint(pen);
        };
    }

    /** @type {Viewer['show']} */
    show(picture, focus = []) {
        this.viewer.show(picture, focus);
        picture?.changed.on(
            () => this.#drawer.dataset.shows === picture.adjust || this.#fillDrawer(),
        );
        this.#fillDrawer();
    }

    /**
     * Keeps the picture under adjustments that also change elsewhere, as by an undo.
     * @param {import('../common/signal.js').Signal} changed
     * @param {() => string} wanted
     */
    follow(changed, wanted) {
        let last = wanted();
        changed.on(() => {
            const {picture} = this.viewer,
                adjust = wanted();
            if (adjust !== last && adjust !== picture?.adjust)
                attempt(() => picture?.load(adjust, this.signal));
            last = adjust;
        });
    }

    /**
     * Such a mark is shown inverted, so that its ridges are dark like a print's.
     * @param {boolean} light
     */
    set lightRidges(light) {
        if (light === this.#lightRidges) return;
        this.#look.inverted = this.#lightRidges = light;
        this.#render();
    }

    reset() {
        [this.#look.inverted, this.#look.markup, this.viewer.overlay] = [
            this.#lightRidges,
            true,
            null,
        ];
        for (const slider of this.#sliders) slider.value = '0';
        this.viewer.camera.straighten();
        this.viewer.fit();
    }

    /** @param {Point} direction */
    scroll({x, y}) {
        this.viewer.camera.pan({x: -x * PAN_STEP, y: -y * PAN_STEP});
    }

    async #enhance() {
        this.viewer.overlay = this.viewer.overlay ? null : ((await this.enhancer?.()) ?? null);
        this.#render();
    }

    #fillDrawer() {
        const [brightness, contrast] = this.#sliders;
        this.#drawer.dataset.shows = this.viewer.picture?.adjust;
        this.viewer.overlay = null;
        fill(
            this.#drawer,
            ...adjustmentControls(this.viewer, this.signal, adjust => this.adjusted(adjust)),
            make('h3', {}, 'This screen only'),
            field('Brightness', brightness),
            field('Contrast', contrast),
        );
        this.#render();
    }

    /** @param {'markup'|'inverted'|'drawer'} what */
    #flip(what) {
        this.#look[what] = !this.#look[what];
        this.#render();
    }

    #render() {
        const {
            viewer,
            viewer: {camera, picture, overlay},
            buttons,
        } = this;
        const tones = this.#sliders
            .filter(each => each.valueAsNumber)
            .map(each => `${each.name}(${2 ** (each.valueAsNumber / STEPS_PER_DOUBLING)})`);
        const inverted = this.#look.inverted && !overlay; // enhanced ridges are dark already
        viewer.filter = [inverted ? 'invert(1)' : '', ...tones].join(' ').trim();
        this.#zoom.value = `${Math.round(camera.zoom * 100)}%`;
        showValue(this.#turn, Math.round(camera.degrees));
        setPressed(buttons.mirror, camera.mirrored);
        setPressed(buttons.invert, this.#look.inverted);
        setPressed(buttons.markup, this.#look.markup);
        setPressed(buttons.enhance, overlay);
        setPressed(buttons.adjust, this.#look.drawer);
        this.#drawer.hidden = !this.#look.drawer;
        buttons.enhance.hidden = !this.enhancer || !picture || picture.blank;
        this.#warnings.textContent = [
            picture?.blank && 'No image: minutiae only',
            overlay && 'Enhanced: may show ridges that are not there',
            picture?.adjust && counted(picture.facts.adjustments.length, 'adjustment'),
            inverted && 'View inverted',
            camera.mirrored && 'View mirrored',
            !this.#look.markup && 'Markup hidden',
        ]
            .filter(Boolean)
            .join(' · ');
        viewer.redraw();
    }
}

/** @param {(direction: Point) => void} action */
export const arrowKeys = action => ({
    '←': () => action({x: -1, y: 0}),
    '→': () => action({x: 1, y: 0}),
    '↑': () => action({x: 0, y: -1}),
    '↓': () => action({x: 0, y: 1}),
});

/**
 * Gives the view's keys to whichever pane was last pointed at or focused.
 * @param {Pane[]} panes
 * @returns {() => Pane} That pane.
 */
export function addViewShortcuts(panes) {
    let [active] = panes;
    for (const pane of panes)
        for (const kind of ['pointerenter', 'focusin'])
            pane.element.addEventListener(kind, () => (active = pane));
    const press = (/** @type {keyof Pane['buttons']} */ name) => () => active.buttons[name].click();
    addShortcuts(
        'View',
        [
            {
                does: 'Zoom in, out, fit',
                keys: {'+': press('zoomIn'), '-': press('zoomOut'), 'F': press('fit')},
            },
            {does: 'Pan', keys: arrowKeys(direction => active.scroll(direction))},
            {does: 'Rotate left, right', keys: {'[': press('left'), ']': press('right')}},
            {does: 'Mirror, invert', keys: {M: press('mirror'), I: press('invert')}},
            {does: 'Enhanced ridges', keys: {H: press('enhance')}},
            {does: 'Hide or show the markup', keys: {O: press('markup')}},
            {does: 'Adjustments', keys: {G: press('adjust')}},
            {does: 'Reset the view', keys: {Home: () => active.reset()}},
        ],
        active.signal,
    );
    return () => active;
}
