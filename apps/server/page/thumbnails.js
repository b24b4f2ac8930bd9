// Small pictures of prints. They need the token, so a plain <img src> cannot fetch them.

import {blob, get} from './api.js';
import {make} from './dom.js';

const SIZE = 160;
/** Leaves the browser's other connections, and the server's queue, to the examiner's work. */
const LANES = 2;

/** @type {WeakMap<Element, () => Promise<Response>>} */
const sources = new WeakMap();
const lanes = Array.from({length: LANES}, () => Promise.resolve());
let turn = 0;

/** @param {Element} frame */
async function fill(frame) {
    const source = sources.get(frame);
    if (!source || !frame.isConnected) return;
    try {
        const src = URL.createObjectURL(await blob(source()));
        const release = () => URL.revokeObjectURL(src);
        frame.append(make('img', {src, alt: '', draggable: false, onload: release, onerror: release}));
    } catch {
        frame.textContent = 'Not loaded';
    }
}

const watcher = new IntersectionObserver(entries => {
    for (const {target, isIntersecting} of entries) {
        if (!isIntersecting) continue;
        watcher.unobserve(target);
        turn = (turn + 1) % LANES;
        lanes[turn] = lanes[turn].then(() => fill(target));
    }
});

/**
 * A frame that fetches its picture on coming into view.
 * @param {(() => Promise<Response>)|null} source
 */
export function thumbnail(source) {
    const frame = make('span', {className: 'thumbnail'}, source ? '' : 'No image');
    if (source) {
        sources.set(frame, source);
        watcher.observe(frame);
    }
    return frame;
}

/** @param {{print: number, has_image: boolean}} stored */
export function printThumbnail({print, has_image}) {
    return thumbnail(has_image ? () => get(`prints/${print}/image`, {size: SIZE}) : null);
}
