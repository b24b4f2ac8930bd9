// Enrolling files one by one, with progress and each file's outcome.

import {ApiError, json, post} from '../common/api.js';
import {button, find, input, make, onPicked, part, quoted, select} from '../common/dom.js';
import {refreshGallery} from './gallery.js';
import {explain, notify} from '../common/notices.js';
import {announceLeads} from './unsolved.js';
import {counted, NAMED_POSITIONS, positionName} from '../common/words.js';

/** @typedef {import('../dropping.js').Dropped} Dropped */

/** Files with a problem or a note are all listed; of the others, only the latest. */
const MOST_PLAIN_ROWS = 200;
const LITTER = /(^|\/)(\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$)/i;

const options = find('#enrol-options', HTMLFieldSetElement);
const progress = find('#enrol-progress', HTMLProgressElement);

export let enrolling = false;
let stopping = false;

/** @param {Dropped} dropped */
function idOf({path}) {
    const source = select('id-from').value;
    if (source === 'name') return null;  // the server's own rule
    const id = source === 'typed' ? input('enrol-id').value.trim() : path.split('/').at(-2);
    if (!id) throw new Error('It is in no folder that could give it an id.');
    return id;
}

/**
 * Throws only if the next file would fail as well.
 * @param {Dropped} dropped
 * @returns {Promise<Outcome>}
 */
async function enrolOne(dropped) {
    try {
        const answer = await json(post('enroll', {
            file: dropped.file,
            id: idOf(dropped),
            collection: input('enrol-collection').value.trim(),
            position: select('enrol-position').value,
            ppi: input('enrol-ppi').value.trim(),
            if_taken: select('if-taken').value,
        }));
        announceLeads(answer.latent_search);
        const [result] = answer.results;
        return {...result, outcome: result.outcome.replace('_', ' ')};
    } catch (error) {
        if (error instanceof ApiError && error.general) throw error;
        return {outcome: 'skipped', error: {message: explain(error)}};
    }
}

/**
 * @param {string} path
 * @param {Outcome} outcome
 */
function list(path, {outcome, error, notes = []}) {
    const remarks = error ? [error.message, ...notes] : notes;
    const row = make(
        'li', {className: remarks.length > 0 ? 'remarked' : 'plain'}, quoted(path),
        make('span', {className: `tag ${error ? 'exclusion' : 'identification'}`}, outcome),
        ...remarks.map(remark => make('p', {}, remark)));
    part(error ? 'enrol-failures' : 'enrol-outcomes').prepend(row);
    part('enrol-outcomes').querySelectorAll('.plain')[MOST_PLAIN_ROWS]?.remove();
}

/** @param {Dropped[]} files */
async function enrolAll(files) {
    /** @type {Map<string, number>} */
    const tally = new Map();
    const summary = () => [...tally].map(([outcome, count]) => `${count} ${outcome}`).join(', ');
    Object.assign(progress, {max: files.length, value: 0});
    try {
        for (const dropped of files) {
            if (stopping) break;
            part('enrol-summary').textContent = `File ${progress.value + 1} of ${files.length}`;
            const result = await enrolOne(dropped);
            list(dropped.path, result);
            tally.set(result.outcome, (tally.get(result.outcome) ?? 0) + 1);
            progress.value++;
        }
    } catch (error) {
        notify(explain(error), 'error');
    }
    const left = files.length - progress.value;
    const ending = left > 0 ? `Stopped with ${counted(left, 'file')} to go` : 'Done';
    part('enrol-summary').textContent = `${ending}${tally.size > 0 ? ': ' : ''}${summary()}.`;
}

/** @param {boolean} running */
function setRunning(running) {
    enrolling = options.disabled = running;
    stopping = false;
    button('stop-enrolling').hidden = !running;
}

/** @param {Dropped[]} picked */
export async function enrol(picked) {
    const files = picked.filter(({path}) => !LITTER.test(path));
    if (enrolling) return notify('Wait for this enrolment to end, or stop it.', 'warning');
    if (files.length === 0) return notify('There are no files to enrol in that.', 'warning');
    if (!input('enrol-id').reportValidity()) return;
    files.sort((a, b) => a.path < b.path ? -1 : 1);
    for (const id of ['enrol-failures', 'enrol-outcomes']) part(id).replaceChildren();
    part('enrol-run').hidden = false;
    setRunning(true);
    await enrolAll(files);
    setRunning(false);
    refreshGallery();
}

export function startEnrolment() {
    select('enrol-position').append(...NAMED_POSITIONS.filter(Boolean).map(
        position => make('option', {value: `${position}`}, positionName(position))));
    select('id-from').onchange = () => {
        const source = select('id-from').value;
        part('typed-id').hidden = input('enrol-id').disabled = source !== 'typed';
        // Several files then share an id on purpose.
        select('if-taken').value = source === 'name' ? 'refuse' : 'add';
    };
    for (const kind of ['files', 'folder']) {
        button(`enrol-${kind}`).onclick = () => input(`picked-${kind}`).click();
        onPicked(
            input(`picked-${kind}`),
            files => enrol(files.map(file => ({file, path: file.webkitRelativePath || file.name}))));
    }
    button('stop-enrolling').onclick = () => stopping = true;
}
