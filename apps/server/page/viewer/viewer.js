import {make, part} from '../common/dom.js';
import {cornersOf, distance, mapped} from './geometry.js';
import {Pen} from './pen.js';

/** @typedef {import('./camera.js').Camera} Camera */

/**
 * @typedef {object} Scene
 * @property {ImageBitmap|null} image Without one, a blank sheet is shown.
 * @property {{width: number, height: number}} size
 * @property {DOMMatrix} placement From its pixels to the camera's plane.
 * @property {Point[]} [focus] The part that fitting shows, if not all.
 * @property {string} [filter] In CSS.
 */

/**
 * What a press goes on to do, in the image's pixels. `end` gets null for a cancelled gesture.
 * @typedef {{move?: (at: Point) => void, end?: (at: Point|null, dragged: boolean) => void}} Gesture
 */

const ZOOM_PER_WHEEL_PIXEL = 0.0016, PINCH_GAIN = 6, PIXELS_PER_WHEEL_LINE = 33;
/** A hand moves this many pixels in a click. */
const CLICK_SLACK = 3;
const SHEET_COLOUR = '#dfe3e8';

/** @param {HTMLCanvasElement} canvas */
function cleared(canvas) {
    // Setting the size also clears the canvas and resets its state.
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
}

/** An image seen through a camera, under a layer of marks that keep their size on screen. */
export class Viewer {
    /** @type {Scene|null} */
    scene = null;
    /** @type {(pen: Pen) => void} */
    paint = () => {};
    /** @type {(at: Point) => Gesture|null} A gesture without `move` pans. */
    press = () => null;
    /** @type {(at: Point|null) => void} */
    hover = () => {};

    #picture = make('canvas');
    #marks = make('canvas');
    #pictureShows = {image: /** @type {ImageBitmap|null} */ (null), pose: ''};
    #scheduled = false;

    /**
     * @param {HTMLElement} host
     * @param {Camera} camera
     */
    constructor(host, camera) {
        this.host = host;
        this.camera = camera;
        host.prepend(this.#picture, this.#marks);
        camera.moved.on(() => this.redraw());
        new ResizeObserver(() => camera.fitted ? this.fit() : this.redraw()).observe(host);
        host.addEventListener('wheel', event => this.#onWheel(event), {passive: false});
        host.addEventListener('pointerdown', event => this.#onPress(event));
        host.addEventListener('pointermove', event => this.#onHover(this.#toImage(event)));
        host.addEventListener('pointerleave', () => this.#onHover(null));
        host.addEventListener('contextmenu', event => event.preventDefault());
    }

    /** From the image's pixels to the viewer's. */
    get matrix() {
        return new DOMMatrix()
            .translate(this.host.clientWidth / 2, this.host.clientHeight / 2)
            .multiply(this.camera.matrix)
            .multiply(this.scene?.placement);
    }

    /** The image's pixel that is in the middle of the view. */
    get middle() {
        const {clientWidth, clientHeight} = this.host;
        return mapped(this.matrix.inverse(), {x: clientWidth / 2, y: clientHeight / 2});
    }

    /** @param {number} screenPixels */
    inImagePixels(screenPixels) {
        const {a, b} = this.matrix;
        return screenPixels / Math.hypot(a, b);
    }

    /** @param {Scene|null} scene */
    show(scene) {
        this.scene = scene;
        this.redraw();
    }

    fit() {
        const {scene, host} = this;
        if (!scene || host.clientWidth === 0) return;
        const points = scene.focus ?? cornersOf(scene.size);
        this.camera.fit(
            points.map(point => mapped(scene.placement, point)), host.clientWidth,
            host.clientHeight);
    }

    /** @param {Point} point Is brought to the middle, if it is out of sight. */
    reveal(point) {
        const {x, y} = mapped(this.matrix, point);
        const seen = x > 0 && y > 0 && x < this.host.clientWidth && y < this.host.clientHeight;
        if (!seen && this.scene) this.camera.lookAt(mapped(this.scene.placement, point));
    }

    redraw() {
        if (this.#scheduled) return;
        this.#scheduled = true;
        requestAnimationFrame(() => {
            this.#scheduled = false;
            if (this.host.clientWidth === 0) return;
            this.#drawPicture();
            const context = cleared(this.#marks);
            if (this.scene) this.paint(new Pen(context, this.matrix));
        });
    }

    #drawPicture() {
        const {scene, matrix, host} = this;
        this.#picture.style.filter = scene?.filter ?? '';
        const image = scene?.image ?? null;
        const pose = JSON.stringify(
            [`${matrix}`, host.clientWidth, host.clientHeight, devicePixelRatio, scene?.size]);
        if (image === this.#pictureShows.image && pose === this.#pictureShows.pose) return;
        this.#pictureShows = {image, pose};

        const context = cleared(this.#picture);
        if (!scene) return;
        context.setTransform(context.getTransform().multiply(matrix));
        context.translate(-0.5, -0.5);  // whole coordinates are the middles of pixels
        context.imageSmoothingQuality = 'high';
        context.fillStyle = SHEET_COLOUR;
        const {width, height} = scene.size;
        if (image) context.drawImage(image, 0, 0, width, height);
        else context.fillRect(0, 0, width, height);
    }

    /** @param {MouseEvent} event */
    #toViewer({clientX, clientY}) {
        const {left, top} = this.host.getBoundingClientRect();
        return {x: clientX - left, y: clientY - top};
    }

    /** @param {MouseEvent} event */
    #toImage(event) {
        return mapped(this.matrix.inverse(), this.#toViewer(event));
    }

    /** @param {Point|null} at */
    #onHover(at) {
        if (!this.scene) return;
        part('pointer').textContent = at ? `x ${at.x.toFixed(1)}  y ${at.y.toFixed(1)}` : '';
        this.hover(at);
    }

    /** @param {WheelEvent} event */
    #onWheel(event) {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_PER_WHEEL_LINE);
        const gain = event.ctrlKey ? PINCH_GAIN : 1;  // a touchpad's pinch comes as Ctrl+wheel
        const {x, y} = this.#toViewer(event);
        this.camera.zoomBy(
            Math.exp(-pixels * gain * ZOOM_PER_WHEEL_PIXEL),
            {x: x - this.host.clientWidth / 2, y: y - this.host.clientHeight / 2});
    }

    /** @param {PointerEvent} press */
    #onPress(press) {
        if (!this.scene || !press.isPrimary) return;
        const panning = press.button !== 0 || press.shiftKey;
        const gesture = panning ? null : this.press(this.#toImage(press));
        const over = new AbortController();
        const {signal} = over;
        let last = this.#toViewer(press), dragged = false;

        this.host.setPointerCapture(press.pointerId);
        this.host.addEventListener('pointermove', event => {
            const now = this.#toViewer(event);
            dragged ||= distance(now, last) > CLICK_SLACK;
            if (!dragged || !event.isPrimary) return;
            if (gesture?.move) gesture.move(this.#toImage(event));
            else this.camera.pan({x: now.x - last.x, y: now.y - last.y});
            last = now;
        }, {signal});
        for (const ending of /** @type {const} */ (['pointerup', 'pointercancel']))
            this.host.addEventListener(ending, event => {
                over.abort();
                gesture?.end?.(ending === 'pointerup' ? this.#toImage(event) : null, dragged);
            }, {signal});
    }
}
