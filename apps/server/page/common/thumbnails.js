// Small pictures. They need the token, so a plain <img src> cannot fetch them.

import {ApiError, getFile} from './api.js';
import {make, span} from './dom.js';

/** @typedef {() => Promise<Blob>} Source */

/** Leaves the browser's other connections, and the server's queue, to the examiner's work. */
const LANES = 2;

/** @type {WeakMap<Element, Source>} */
const sources = new WeakMap();
const lanes = Array.from({length: LANES}, () => Promise.resolve());
let turn = 0;

/** @param {Element} frame */
async function load(frame) {
    const source = sources.get(frame);
    if (!source || !frame.isConnected) return;
    try {
        const src = URL.createObjectURL(await source());
        const release = () => URL.revokeObjectURL(src);
        frame.append(
            make('img', {src, alt: '', draggable: false, onload: release, onerror: release}),
        );
    } catch (error) {
        frame.textContent = error instanceof ApiError && !error.general ? 'No image' : 'Not loaded';
    }
}

const watcher = new IntersectionObserver(entries => {
    for (const {target, isIntersecting} of entries) {
        if (!isIntersecting) continue;
        watcher.unobserve(target);
        turn = (turn + 1) % LANES;
        lanes[turn] = lanes[turn].then(() => load(target));
    }
});

/**
 * A frame that fetches its picture on coming into view.
 * @param {Source} source
 * @param {''|'large'} size
 */
export function thumbnail(source, size = '') {
    const frame = span(`thumbnail ${size}`);
    sources.set(frame, source);
    watcher.observe(frame);
    return frame;
}

/** @type {(path: string, box?: string, size?: ''|'large') => HTMLElement} */
export const pictureThumbnail = (path, box, size) =>
    thumbnail(() => getFile(`${path}/view`, {box, side: size ? 480 : 160}), size);

/**
 * Of a slap, only that finger.
 * @param {{print: number}} print
 * @param {''|'large'} [size]
 * @returns {HTMLElement}
 */
export const printThumbnail = ({print}, size) =>
    pictureThumbnail(`prints/${print}`, 'finger', size);
