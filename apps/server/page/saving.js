// Saving the image and its markup as an EFS file.

import {blob, post} from './api.js';
import {button, download} from './dom.js';
import {latent, LEAST_MINUTIAE} from './latent.js';
import {attempt, notify} from './notices.js';
import {stem} from './words.js';

export function saveEfs() {
    return attempt(async () => {
        if (!latent) return;
        const saved = latent, {work} = latent;
        if (work.minutiae && work.minutiae.length < LEAST_MINUTIAE)
            throw new Error(`Mark at least ${LEAST_MINUTIAE} minutiae, or go back to automatic.`);
        const minutiae = saved.minutiae?.length ? saved.minutiae : null;
        const name = `${stem(saved.file.name)}.lffs`;
        download(await blob(post('convert', {...saved.probe({minutiae}), to: 'an2'})), name);
        saved.markSaved(work);
        notify(`Saved the image and its markup as ${name}.`);
    });
}

export function startSaving() {
    button('save').onclick = saveEfs;
}
