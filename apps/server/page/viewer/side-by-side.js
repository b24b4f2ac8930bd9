// A mark beside a print, at one scale. Neither is ever stretched, so distortion stays plain to see.

import {button, setPressed} from '../common/controls.js';
import {block} from '../common/dom.js';
import {bestTurn, centroid, mapped} from './geometry.js';
import {addViewShortcuts, Pane} from './pane.js';

/** @typedef {import('./camera.js').Camera} Camera */

export class SideBySide {
    /**
     * While they are linked: from each camera's plane to the other's.
     * @type {Map<Camera, DOMMatrix>|null}
     */
    #links = null;
    #following = false;

    /** @param {AbortSignal} signal */
    constructor(signal) {
        this.mark = new Pane('Mark', signal);
        this.print = new Pane('Print', signal);
        this.element = block('sides', this.mark.element, this.print.element);
        this.active = addViewShortcuts([this.mark, this.print]);
        this.linkButton = button('Link views', () => this.link(!this.#links), {
            title: 'Pan and zoom both together (L)',
        });
        const [left, right] = this.#cameras;
        left.moved.on(() => this.#follow(left, right));
        right.moved.on(() => this.#follow(right, left));
        this.link(false);
    }

    get #cameras() {
        return [this.mark.viewer.camera, this.print.viewer.camera];
    }

    /**
     * Shows another print, at the mark's scale and with both in sight.
     * @param {import('./picture.js').Picture|null} picture
     * @param {Point[]} focus
     */
    showPrint(picture, focus = []) {
        this.link(false);
        this.print.show(picture, focus);
        this.mark.viewer.fit();
        if (!picture) return;
        const [smaller, larger] = this.#cameras.sort((a, b) => a.zoom - b.zoom);
        larger.zoomBy(smaller.zoom / larger.zoom);
    }

    /** @param {boolean} linked */
    link(linked) {
        const [left, right] = this.#cameras;
        if (linked && left.zoom !== right.zoom) {
            this.#links = null;
            right.zoom = left.zoom;
            right.lookAt(right.centre);
        }
        const across = right.matrix.inverse().multiply(left.matrix);
        this.#links = linked
            ? new Map([
                  [left, across],
                  [right, across.inverse()],
              ])
            : null;
        setPressed(this.linkButton, linked);
    }

    /**
     * @param {Camera} leader
     * @param {Camera} follower
     */
    #follow(leader, follower) {
        const across = this.#links?.get(leader);
        if (!across || this.#following) return;
        this.#following = true;
        follower.zoom = leader.zoom;
        follower.lookAt(mapped(across, leader.centre));
        this.link(true); // one of them may have turned
        this.#following = false;
    }

    /**
     * Turns the mark to lie as the print does, and links the views.
     * @param {PairedMinutiae[]} pairs
     * @param {{mirrored: boolean, rotation?: number}} pose Without a rotation, the pairs give it.
     */
    align(pairs, {mirrored, rotation}) {
        const [left, right] = this.#cameras;
        const {picture: mark} = this.mark.viewer,
            {picture: print} = this.print.viewer;
        if (!mark || !print || pairs.length === 0) return;
        const from = pairs.map(pair => mapped(mark.placement, pair.mark));
        const to = pairs.map(pair => mapped(print.placement, pair.print));
        this.link(false);
        right.straighten();
        left.mirrored = mirrored;
        left.turnTo(
            rotation ??
                bestTurn(
                    from.map(({x, y}) => ({x: mirrored ? -x : x, y})),
                    to,
                ),
        );
        this.mark.viewer.fit();
        const {centre} = left;
        left.lookAt(centroid(from));
        right.lookAt(centroid(to));
        this.link(true);
        left.lookAt(centre);
        left.fitted = true;
    }
}
