// Small pictures of prints. They need the token, so a plain <img src> cannot fetch them.

import {blob, get} from '../common/api.js';
import {make} from '../common/dom.js';
import {hasImage} from './stored-print.js';

/** @typedef {() => Promise<Blob|null>} Source Null if there is no image. */

const SIZE = 160;
/** Leaves the browser's other connections, and the server's queue, to the examiner's work. */
const LANES = 2;

/** @type {WeakMap<Element, Source>} */
const sources = new WeakMap();
const lanes = Array.from({length: LANES}, () => Promise.resolve());
let turn = 0;

/** @param {Element} frame */
async function fill(frame) {
    const source = sources.get(frame);
    if (!source || !frame.isConnected) return;
    try {
        const picture = await source();
        if (!picture) return frame.append('No image');
        const src = URL.createObjectURL(picture);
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
 * @param {Source} source
 */
export function thumbnail(source) {
    const frame = make('span', {className: 'thumbnail'});
    sources.set(frame, source);
    watcher.observe(frame);
    return frame;
}

/** @param {ListedPrint|Candidate} listed */
export function printThumbnail(listed) {
    const path = `prints/${listed.print}/image`;
    return thumbnail(async () => await hasImage(listed) ? blob(get(path, {size: SIZE})) : null);
}
