// Files and folders that are picked or dropped.

import {make, part} from './dom.js';
import {attempt} from './notices.js';
import {addShortcuts} from './shortcuts.js';

const LITTER = /(^|\/)(\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$)/i;

/** @type {{prompt: string, take: (files: Dropped[]) => unknown}|null} */
let target = null;

/** @param {Dropped[]} files */
const tidied = files =>
    files.filter(({path}) => !LITTER.test(path)).sort((a, b) => (a.path < b.path ? -1 : 1));

/**
 * @param {(files: Dropped[]) => unknown} take
 * @param {Partial<HTMLInputElement>} kind
 */
export function pickFiles(take, kind = {multiple: true}) {
    const picker = make('input', {type: 'file', ...kind});
    picker.onchange = () =>
        attempt(() =>
            take(
                tidied(
                    [...(picker.files ?? [])].map(file => ({
                        file,
                        path: file.webkitRelativePath || file.name,
                    })),
                ),
            ),
        );
    picker.click();
}

/**
 * Lets the screen take files that are dropped on it, or picked with Ctrl+O.
 * @param {AbortSignal} signal
 * @param {string} prompt
 * @param {(files: Dropped[]) => unknown} take
 */
export function acceptFiles(signal, prompt, take) {
    if (signal.aborted) return;
    target = {prompt, take};
    signal.addEventListener('abort', () => (target = null));
    addShortcuts('Files', [{does: 'Open files', keys: {'Ctrl+O': () => pickFiles(take)}}], signal);
}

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
async function filesOf(transfer) {
    // The transfer is emptied at the first await.
    const items = [...transfer.items].map(item => ({
        entry: item.webkitGetAsEntry(),
        file: item.getAsFile(),
    }));
    /** @type {Dropped[]} */
    const files = [];
    for (const {entry, file} of items)
        if (entry?.isDirectory) for await (const dropped of filesUnder(entry)) files.push(dropped);
        else if (file) files.push({file, path: file.name});
    return tidied(files);
}

export function startDropping() {
    const veil = part('drop-veil');
    const ready = () => (document.querySelector('dialog[open]') ? null : target);
    addEventListener('dragover', event => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        veil.textContent = ready()?.prompt ?? 'This screen takes no files';
        veil.hidden = false;
    });
    addEventListener('dragleave', event => (veil.hidden ||= event.relatedTarget === null));
    addEventListener('drop', event => {
        const transfer = event.dataTransfer,
            taker = ready();
        if (!transfer?.types.includes('Files')) return;
        event.preventDefault(); // or the browser would leave the page for the file
        veil.hidden = true;
        if (taker) attempt(async () => taker.take(await filesOf(transfer)));
    });
}
