import {bounds, clamp, mapped, signed} from './geometry.js';
import {Signal} from '../common/signal.js';

const LEAST_ZOOM = 0.02,
    MOST_ZOOM = 32;
const FIT_SHARE = 0.96;

/**
 * Zoom, pan, turn and mirror. It maps the common scale to screen pixels from the middle of a
 * viewer.
 */
export class Camera {
    centre = {x: 0, y: 0};
    zoom = 1;
    degrees = 0;
    mirrored = false;
    /** Until it is moved, a fitted view is fitted again whenever its viewer changes size. */
    fitted = true;
    moved = new Signal();

    get #attitude() {
        return new DOMMatrix().rotate(-this.degrees).scale(this.mirrored ? -1 : 1, 1);
    }

    get matrix() {
        return this.#attitude.scale(this.zoom).translate(-this.centre.x, -this.centre.y);
    }

    /** @param {Point} centre */
    lookAt(centre) {
        this.centre = centre;
        this.fitted = false;
        this.moved.emit();
    }

    /** @param {Point} shift In screen pixels. */
    pan({x, y}) {
        this.lookAt(mapped(this.matrix.inverse(), {x: -x, y: -y}));
    }

    /**
     * @param {number} factor
     * @param {Point} fixed The point on screen that stays where it is.
     */
    zoomBy(factor, fixed = {x: 0, y: 0}) {
        const anchor = mapped(this.matrix.inverse(), fixed);
        this.zoom = clamp(this.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
        const strayed = mapped(this.matrix, anchor);
        this.pan({x: fixed.x - strayed.x, y: fixed.y - strayed.y});
    }

    /** @param {number} degrees */
    turnTo(degrees) {
        this.degrees = signed(degrees);
        this.moved.emit();
    }

    /** Flips what is on screen left to right, however it is turned. */
    mirror() {
        this.mirrored = !this.mirrored;
        this.turnTo(-this.degrees);
    }

    straighten() {
        this.mirrored = false;
        this.turnTo(0);
    }

    /**
     * @param {Point[]} points
     * @param {number} width
     * @param {number} height
     */
    fit(points, width, height) {
        const attitude = this.#attitude;
        const {left, top, right, bottom} = bounds(points.map(point => mapped(attitude, point)));
        const zoom = FIT_SHARE * Math.min(width / (right - left), height / (bottom - top));
        this.zoom = clamp(zoom, LEAST_ZOOM, MOST_ZOOM);
        this.centre = mapped(attitude.inverse(), {x: (left + right) / 2, y: (top + bottom) / 2});
        this.fitted = true;
        this.moved.emit();
    }
}
