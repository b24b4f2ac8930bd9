// Opening a latent, from a file or from the gallery's kept ones.

import {ApiError, bitmap, blob, checkSize, get, json, post, UNKNOWN_FORMAT} from '../common/api.js';
import {ask, confirmLoss} from '../common/dialogs.js';
import {button, input, make, onPicked, part} from '../common/dom.js';
import {Latent, latent, setLatent} from './latent.js';
import {Latest} from '../common/latest.js';
import {attempt, clearNotices, notify} from '../common/notices.js';
import {showScreen} from '../common/screens.js';
import {orientationWithin} from './steering.js';
import {thumbnail} from '../gallery/thumbnails.js';
import {minutiaCount, positionName} from '../common/words.js';

const opening = new Latest();

/** Asks first, if there is markup to lose. */
export async function mayDiscard() {
    return !latent?.unsaved || confirmLoss({
        title: 'Discard the markup?',
        subject: latent.file.name,
        consequence: 'has markup that is neither saved as EFS nor kept in the gallery.',
        verb: 'Discard',
    });
}

/**
 * Asks how to read a file whose content does not say.
 * @param {File} file
 * @param {AbortSignal} signal
 * @returns {Promise<Inspection|null>} Null if the examiner gave up.
 */
async function inspect(file, signal) {
    /** @type {(source: Fields) => Promise<Inspection>} */
    const read = async source => ({...await json(post('inspect', source, {signal})), source});
    try {
        return await read({file});
    } catch (error) {
        if (!(error instanceof ApiError && error.status === UNKNOWN_FORMAT)) throw error;
        part('format-problem').textContent = error.message;
    }
    let inspection = null;
    await ask('format-dialog', async field => {
        const from = field('from'), size = field('size').replace(/\s*[x×]\s*/i, 'x');
        inspection = await read({file, from, size: from === 'raw' ? size : null});
    });
    return inspection;
}

/**
 * @param {Inspection} inspection
 * @returns {Promise<number>} From 1, or 0 if none was chosen.
 */
async function choosePrint({source, prints}) {
    if (prints.length === 1) return 1;
    part('print-choices').replaceChildren(...prints.map((each, i) => {
        const load = async () => each.has_image ? blob(post('convert', {...source, print: i + 1, to: 'png'})) : null;
        const {minutiae} = each.markup;
        return make(
            'label', {className: 'print'},
            make('input', {type: 'radio', name: 'print', value: `${i + 1}`, checked: i === 0}),
            thumbnail(load), make('b', {}, `Print ${i + 1}`),
            make('span', {}, positionName(each.position)),
            make('span', {}, minutiae ? minutiaCount(minutiae.length) : 'Not marked'));
    }));
    let chosen = 0;
    await ask('print-dialog', field => chosen = Number(field('print')));
    return chosen;
}

/**
 * A latent kept from the command line may have limits that are no part of its markup.
 * @param {KeptWork} kept
 * @param {FilePrint} stated
 * @returns {Work}
 */
function keptWork({markup, ppi, ppi_y, rotation, positions}, stated) {
    const degrees = markup.orientation?.degrees ?? 0;
    const asStated = !stated.ppi_assumed && ppi === stated.ppi && (ppi_y ?? ppi) === stated.ppi_y;
    return {
        ...markup,
        ppi: asStated ? null : ppi,
        ppi_y: asStated ? null : ppi_y,
        positions: positions ?? markup.positions,
        orientation: rotation === null ? markup.orientation : orientationWithin(degrees, rotation),
    };
}

/**
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {KeptWork & import('./latent.js').Filing} [kept]
 */
async function load(file, signal, kept) {
    const inspection = await inspect(file, signal);
    if (!inspection) return null;
    const print = kept?.print || await choosePrint(inspection);
    if (!print) return null;
    const stated = inspection.prints[print - 1];
    const channel = kept?.channel ?? 'auto';
    const shown = {...inspection.source, print, latent: true, channel, to: 'png'};
    const image = stated.has_image ? await bitmap(post('convert', shown, {signal})) : null;
    const work = kept && keptWork(kept, stated);
    return Object.assign(new Latent(file, inspection, print, image, work), {filing: kept ?? null, channel});
}

/** @param {(signal: AbortSignal) => Promise<Latent|null>} job */
async function open(job) {
    await attempt(async () => {
        part('app').ariaBusy = 'true';
        const opened = await opening.run(job);
        // Asked last, so that neither a bad file nor an edit made meanwhile costs any work.
        if (!opened || !await mayDiscard()) return;
        clearNotices();
        showScreen('latent');
        setLatent(opened);
        if (opened.inspection.notes.length > 0) notify(opened.inspection.notes.join('\n'), 'warning');
    });
    part('app').ariaBusy = String(opening.busy);
}

/** @param {File[]} files */
export function openFiles(files) {
    if (files.length !== 1) return notify('Open one latent at a time.', 'warning');
    const [picked] = files;
    return open(async signal => {
        checkSize(picked);
        // A copy, since the file on disk may be moved, or saved over with its own markup.
        return load(new File([await picked.arrayBuffer()], picked.name), signal);
    });
}

/**
 * @param {number} number
 * @param {number} [revision] By default the newest.
 */
export function openKept(number, revision) {
    return open(async signal => {
        const kept = await json(get(`latents/${number}`, {revision}, {signal}));
        const bytes = await blob(get(`latents/${number}/file`, {}, {signal}));
        const filing = {...kept, shown: revision ?? kept.revision, revises: kept.revision};
        return load(new File([bytes], kept.source_name ?? kept.name), signal, filing);
    });
}

export function pickLatent() {
    input('latent-file').click();
}

export function startOpening() {
    onPicked(input('latent-file'), openFiles);
    button('open').onclick = button('open-first').onclick = pickLatent;
}
