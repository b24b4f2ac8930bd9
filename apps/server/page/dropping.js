// Files and folders dropped on the page: enrolled on the gallery's screen, opened elsewhere.

import {part} from './common/dom.js';
import {enrol} from './gallery/enrolment.js';
import {attempt} from './common/notices.js';
import {openFiles} from './latent/opening.js';
import {currentScreen} from './common/screens.js';
import {may} from './common/session.js';

/** @typedef {{file: File, path: string}} Dropped */

/**
 * @param {FileSystemEntry} entry
 * @returns {AsyncGenerator<Dropped>}
 */
async function* filesUnder(entry) {
    if (entry.isFile) {
        const source = /** @type {FileSystemFileEntry} */ (entry);
        const file = await new Promise((resolve, reject) => source.file(resolve, reject));
        yield {file, path: entry.fullPath.slice(1)};
        return;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (;;) {
        /** @type {FileSystemEntry[]} */
        const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
        if (batch.length === 0) return;
        for (const child of batch) yield* filesUnder(child);
    }
}

/** @param {DataTransfer} transfer */
async function enrolDropped(transfer) {
    // The transfer is emptied at the first await.
    const items = [...transfer.items].map(item => ({entry: item.webkitGetAsEntry(), file: item.getAsFile()}));
    /** @type {Dropped[]} */
    const files = [];
    for (const {entry, file} of items)
        if (entry?.isDirectory)
            for await (const dropped of filesUnder(entry)) files.push(dropped);
        else if (file) files.push({file, path: file.name});
    await enrol(files);
}

export function startDropping() {
    const veil = part('drop-veil');
    const enrols = () => currentScreen === 'gallery' && may('enroll');
    const ready = () => !document.querySelector('dialog[open]');
    addEventListener('dragover', event => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        veil.textContent = enrols() ? 'Drop to enrol' : 'Drop to open as a latent';
        veil.hidden = !ready();
    });
    addEventListener('dragleave', event => veil.hidden ||= event.relatedTarget === null);
    addEventListener('drop', event => {
        const transfer = event.dataTransfer;
        if (!transfer?.types.includes('Files')) return;
        event.preventDefault();  // or the browser would leave the page for the file
        veil.hidden = true;
        if (ready()) attempt(async () => enrols() ? enrolDropped(transfer) : openFiles([...transfer.files]));
    });
}
