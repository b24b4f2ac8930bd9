// Saving the markup: as an EFS file, or with the latent in the gallery.

import {blob, json, post} from './api.js';
import {ask} from './dialogs.js';
import {button, download, input} from './dom.js';
import {latent, latentChanged, LEAST_MINUTIAE} from './latent.js';
import {attempt, notify} from './notices.js';
import {announceLeads} from './unsolved.js';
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

function keep() {
    if (!latent) return;
    const kept = latent;
    input('keep-name').value = kept.filing?.name ?? stem(kept.file.name);
    input('keep-case').value = kept.filing?.case ?? input('keep-case').value;
    input('keep-exhibit').value = kept.filing?.exhibit ?? '';
    ask('keep-dialog', async field => {
        const {work} = kept;
        const names = {case: field('case'), exhibit: field('exhibit'), name: field('name')};
        const answer = await json(post('latents', {...kept.probe(), ...names}));
        kept.filing = {...names, latent: answer.latent};
        kept.markSaved(work);
        notify(`${answer.changed ? 'Kept' : 'Already kept'} as latent ${answer.latent}, revision ${answer.revision}.`);
        announceLeads(answer.latent_search);
    });
}

export function startSaving() {
    button('save').onclick = saveEfs;
    button('keep').onclick = button('keep-unmatched').onclick = keep;
    latentChanged.on(() => button('keep').textContent = latent?.filing ? 'Keep revision' : 'Keep unsolved');
}
