// Saving the image and its markup as an EFS file.

import {blob, post} from '../common/api.js';
import {button, download, input} from '../common/dom.js';
import {latent, latentOpened, LEAST_MINUTIAE} from './latent.js';
import {attempt, notify} from '../common/notices.js';
import {stem} from '../common/words.js';

/** Left empty, each stays as the file has it, or is left out. */
const EFS_FIELDS = ['agency', 'destination', 'captured'];

export function saveEfs() {
    return attempt(async () => {
        if (!latent) return;
        const saved = latent, {work} = latent;
        if (work.minutiae && work.minutiae.length < LEAST_MINUTIAE)
            throw new Error(`Mark at least ${LEAST_MINUTIAE} minutiae, or go back to automatic.`);
        // `extract` labels its minutiae automatic, so that nobody takes them for an examiner's.
        const automatic = work.minutiae === null && saved.image && saved.automatic?.length !== 0;
        const given = Object.fromEntries(EFS_FIELDS.map(field => [field, input(field).value.trim()]));
        const fields = {...saved.probe(), ...given, to: 'an2', keep_others: true};
        const name = `${stem(saved.file.name)}.lffs`;
        download(await blob(post(automatic ? 'extract' : 'convert', fields)), name);
        saved.markSaved(work);
        notify(`Saved the image and its markup as ${name}.`);
    });
}

export function startSaving() {
    button('save').onclick = saveEfs;
    latentOpened.on(() => EFS_FIELDS.forEach(field => input(field).value = ''));
}
