import {Camera} from './camera.js';
import {block, make, part} from '../common/dom.js';
import {boxRound, clamp, cornersOf, distance, mapped} from './geometry.js';
import {Pen} from './pen.js';

/** @typedef {import('./picture.js').Picture} Picture */

/**
 * What a press goes on to do, in the image's pixels. `end` gets null for a cancelled gesture.
 * @typedef {{move?: (at: Point) => void, end?: (at: Point|null, dragged: boolean) => void}} Gesture
 */

const ZOOM_PER_WHEEL_PIXEL = 0.0016,
    PINCH_GAIN = 6,
    PIXELS_PER_WHEEL_LINE = 33;
/** A hand moves this many pixels in a click. */
const CLICK_SLACK = 3;
const SHEET_COLOUR = '#dfe3e8';
/** The view must rest this long before its detail is fetched. */
const REST_MS = 150;
/** Room round the focus, as a share of its size. */
const MARGIN = 0.05;

/** @param {HTMLCanvasElement} canvas */
function cleared(canvas) {
    // Setting the size also clears the canvas and resets its state.
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
}

/** A picture seen through a camera, under markup that keeps its size on screen. */
export class Viewer {
    camera = new Camera();
    /** @type {Picture|null} */
    picture = null;
    /** @type {Point[]} The part that fitting shows, if not all. */
    focus = [];
    /** In CSS. */
    filter = '';
    /** @type {ImageBitmap|null} Covers the whole picture. */
    overlay = null;
    /** @type {(pen: Pen) => void} */
    paint = () => {};
    /** @type {(at: Point) => Gesture|null} A gesture without `move` pans. */
    press = () => null;
    /** @type {(at: Point|null) => void} */
    hover = () => {};

    #pixels = make('canvas');
    #markup = make('canvas');
    /** @type {unknown[]} What the pixels were last drawn from. */
    #drawn = [];
    #scheduled = false;
    #resting = 0;

    /** @param {string} label */
    constructor(label) {
        const {camera} = this,
            host = (this.host = block('viewer', this.#pixels, this.#markup));
        Object.assign(host, {tabIndex: 0, role: 'application', ariaLabel: label});
        camera.moved.on(() => this.redraw());
        new ResizeObserver(() => {
            if (camera.fitted) this.fit();
            this.#draw(); // or one frame would show the old view, stretched
        }).observe(host);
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
            .multiply(this.picture?.placement);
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

    /** The box of the image's pixels round what is in view. */
    get sight() {
        const inverse = this.matrix.inverse();
        return boxRound(
            cornersOf([0, 0, this.host.clientWidth, this.host.clientHeight]).map(point =>
                mapped(inverse, point),
            ),
        );
    }

    /** @param {Point} point Becomes the nearest on the picture, to a tenth of a pixel. */
    confine({x, y}) {
        const {width = 1, height = 1} = this.picture?.facts ?? {};
        return {
            x: Math.round(clamp(x, 0, width - 1) * 10) / 10,
            y: Math.round(clamp(y, 0, height - 1) * 10) / 10,
        };
    }

    /**
     * @param {Picture|null} picture
     * @param {Point[]} focus
     */
    show(picture, focus = []) {
        Object.assign(this, {picture, focus, overlay: null});
        picture?.changed.on(() => this.redraw());
        this.camera.fitted = true;
        this.fit();
        this.redraw();
    }

    fit() {
        const {picture, focus, host} = this;
        if (!picture || host.clientWidth === 0) return;
        const points =
            focus.length > 0 ? focus : cornersOf(picture.facts.finger ?? picture.facts.area);
        const share = focus.length > 0 ? 1 - MARGIN : 1;
        this.camera.fit(
            points.map(point => mapped(picture.placement, point)),
            host.clientWidth * share,
            host.clientHeight * share,
        );
    }

    /** @param {Point} point Is brought to the middle, if it is out of sight. */
    reveal(point) {
        const {x, y} = mapped(this.matrix, point);
        const seen = x > 0 && y > 0 && x < this.host.clientWidth && y < this.host.clientHeight;
        if (!seen && this.picture) this.camera.lookAt(mapped(this.picture.placement, point));
    }

    redraw() {
        if (this.#scheduled) return;
        this.#scheduled = true;
        requestAnimationFrame(() => {
            this.#scheduled = false;
            this.#draw();
        });
    }

    #draw() {
        if (this.host.clientWidth === 0) return;
        this.#drawPicture();
        const context = cleared(this.#markup);
        if (this.picture) this.paint(new Pen(context, this.matrix));
    }

    #drawPicture() {
        const {picture, overlay, matrix, host} = this;
        this.#pixels.style.filter = this.filter;
        const sources = [
            picture?.layers,
            overlay,
            `${matrix}`,
            host.clientWidth,
            host.clientHeight,
            devicePixelRatio,
        ];
        if (sources.every((each, i) => each === this.#drawn[i])) return;
        this.#drawn = sources;

        const context = cleared(this.#pixels);
        if (!picture) return;
        context.setTransform(context.getTransform().multiply(matrix));
        context.translate(-0.5, -0.5); // whole coordinates are the middles of pixels
        context.imageSmoothingQuality = 'high';
        context.fillStyle = SHEET_COLOUR;
        const {width, height} = picture.facts;
        if (picture.blank) context.fillRect(0, 0, width, height);
        for (const {bitmap, box} of picture.layers)
            context.drawImage(bitmap, box[0], box[1], box[2], box[3]);
        if (overlay) context.drawImage(overlay, 0, 0, width, height);
        clearTimeout(this.#resting);
        this.#resting = setTimeout(
            () =>
                host.isConnected &&
                picture.sharpen(this.sight, devicePixelRatio / this.inImagePixels(1)),
            REST_MS,
        );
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
        if (!this.picture) return;
        part('pointer').textContent = at ? `x ${at.x.toFixed(1)}  y ${at.y.toFixed(1)}` : '';
        this.hover(at);
    }

    /** @param {WheelEvent} event */
    #onWheel(event) {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_PER_WHEEL_LINE);
        const gain = event.ctrlKey ? PINCH_GAIN : 1; // a touchpad's pinch comes as Ctrl+wheel
        const {x, y} = this.#toViewer(event);
        this.camera.zoomBy(Math.exp(-pixels * gain * ZOOM_PER_WHEEL_PIXEL), {
            x: x - this.host.clientWidth / 2,
            y: y - this.host.clientHeight / 2,
        });
    }

    /** @param {PointerEvent} press */
    #onPress(press) {
        if (!this.picture || !press.isPrimary) return;
        const panning = press.button !== 0 || press.shiftKey;
        const gesture = panning ? null : this.press(this.#toImage(press));
        const over = new AbortController();
        const {signal} = over;
        let last = this.#toViewer(press),
            dragged = false;

        this.host.setPointerCapture(press.pointerId);
        this.host.addEventListener(
            'pointermove',
            event => {
                const now = this.#toViewer(event);
                dragged ||= distance(now, last) > CLICK_SLACK;
                if (!dragged || !event.isPrimary) return;
                if (gesture?.move) gesture.move(this.#toImage(event));
                else this.camera.pan({x: now.x - last.x, y: now.y - last.y});
                last = now;
            },
            {signal},
        );
        for (const ending of /** @type {const} */ (['pointerup', 'pointercancel']))
            this.host.addEventListener(
                ending,
                event => {
                    over.abort();
                    gesture?.end?.(ending === 'pointerup' ? this.#toImage(event) : null, dragged);
                },
                {signal},
            );
    }
}
