// Intake. Each file is checked before it is stored, and one that raises a doubt waits for a
// decision.

import {ApiError, post} from '../common/api.js';
import {answersOf, button, PRIMARY, tag} from '../common/controls.js';
import {confirmLoss} from '../common/dialogs.js';
import {block, fill, make, paragraph, quoted, span} from '../common/dom.js';
import {acceptFiles, pickFiles} from '../common/files.js';
import {optionsForm} from './intake-options.js';
import {wasOvertaken} from '../common/latest.js';
import {card, nothing, page} from '../common/lists.js';
import {explain, notify} from '../common/notices.js';
import {personLink} from './people.js';
import {guardScreen} from '../common/router.js';
import {withProgress} from '../common/tasks.js';
import {counted, personName, sentence, spelled} from '../common/words.js';

/**
 * @typedef {object} Duplicate
 * @property {string} id
 * @property {string|null} full_name
 * @property {string|null} born
 * @property {boolean} same_details
 * @property {number} fingers
 */

/**
 * @typedef {object} Outcome
 * @property {string} id
 * @property {string} outcome
 * @property {number} prints
 * @property {string[]} [notes]
 * @property {{message: string}} [error]
 */

/**
 * @typedef {object} Findings
 * @property {string|null} full_name
 * @property {string|null} born
 * @property {boolean} id_taken
 * @property {number} own_fingers
 * @property {Duplicate[]} duplicates
 */

/** @typedef {Outcome & Findings} Check */

/** Files with a problem or a note are all listed; of the others, only the latest. */
const MOST_PLAIN_ROWS = 200;

/** @param {Duplicate} other */
function likeness({id, full_name, born, same_details, fingers}) {
    const shared = [
        fingers > 0 && `${counted(fingers, 'finger')} in common`,
        same_details && 'the same name and date of birth',
    ].filter(Boolean);
    const who = Object.assign(personLink(id, personName({id, name: full_name})), {
        target: '_blank',
        rel: 'opener',
    });
    return paragraph(
        'caution',
        'May already be on file as ',
        who,
        born && `, born ${born}`,
        `: ${shared.join(' and ')}.`,
    );
}

class Intake {
    list = make('ul', {className: 'outcomes'});
    summary = make('span', {className: 'muted', role: 'status'});
    form = optionsForm();
    running = false;
    /** @type {Set<string>} Enrolled on this screen, so that their next finger raises no doubt. */
    #ids = new Set();

    /** @param {AbortSignal} signal */
    constructor(signal) {
        this.signal = signal;
    }

    /** @param {Dropped[]} files */
    async take(files) {
        if (this.running) return notify('Wait for this intake to end, or cancel it.', 'warning');
        if (files.length === 0) return notify('There are no files in that.', 'warning');
        if (!this.form.reportValidity()) return;
        const options = answersOf(this.form);
        let done = 0;
        this.running = true;
        try {
            await withProgress(
                `Enrolling ${counted(files.length, 'file')}`,
                this.signal,
                async call => {
                    for (const dropped of files) {
                        this.summary.textContent = `File ${done + 1} of ${files.length}`;
                        await this.#admit(dropped, options, call);
                        done++;
                    }
                },
            );
        } finally {
            this.running = false;
            this.summary.textContent =
                done < files.length
                    ? `Stopped with ${counted(files.length - done, 'file')} to go`
                    : `Done: ${counted(done, 'file')} checked`;
        }
    }

    /**
     * Throws only if the next file would fail as well.
     * @param {Dropped} dropped
     * @param {Record<string, string>} options
     * @param {{signal: AbortSignal, task: number}} call
     */
    async #admit({file, path}, {source, ...options}, call) {
        const row = make('li');
        try {
            const id = source === 'folder' ? path.split('/').at(-2) : options.id;
            if (source === 'folder' && !id)
                throw new Error('It is in no folder that could give it an id.');
            /** @type {Fields} */
            const fields = {...options, file, id};
            /** @type {{results: Check[]}} */
            const {
                results: [check],
            } = await post('intake', fields, call);
            const stranger = check.id_taken && check.own_fingers === 0 && !this.#ids.has(check.id);
            if (check.error) this.#show(row, path, check);
            else if (stranger || check.duplicates.length > 0 || check.notes?.length)
                this.#hold(row, path, fields, check, stranger);
            else await this.#enrol(row, path, fields);
        } catch (error) {
            if (wasOvertaken(error) || (error instanceof ApiError && error.general)) throw error;
            this.#show(row, path, {
                id: '',
                outcome: 'skipped',
                prints: 0,
                error: {message: explain(error)},
            });
        }
        this.list.prepend(row);
        this.list.querySelectorAll('.plain')[MOST_PLAIN_ROWS]?.remove();
    }

    /** @type {(row: HTMLElement, path: string, fields: Fields) => Promise<void>} */
    async #enrol(row, path, fields) {
        const {
            results: [result],
            latent_search: search,
        } = await post('enroll', fields);
        if (!result.error) this.#ids.add(result.id);
        if (search?.error)
            notify(`The latents were not searched: ${search.error.message}`, 'warning');
        if (search?.new_hits)
            notify(`${counted(search.new_hits, 'new hit')} went to the examiners.`);
        this.#show(row, path, result);
    }

    /** @type {(row: HTMLElement, path: string, outcome: Outcome) => void} */
    #show(row, path, {id, outcome, prints, error, notes = []}) {
        const remarks = error ? [error.message, ...notes] : notes;
        row.className = remarks.length > 0 ? '' : 'plain';
        fill(
            row,
            block(
                'row',
                make('b', {className: 'grow'}, quoted(path)),
                !error && span('muted', personLink(id), ` · ${counted(prints, 'print')}`),
                tag(spelled(outcome), error ? 'caution' : ''),
            ),
            ...remarks.map(remark => paragraph('muted', sentence(remark))),
        );
    }

    /**
     * @param {HTMLElement} row
     * @param {string} path
     * @param {Fields} fields
     * @param {Check} check
     * @param {boolean} stranger
     */
    #hold(row, path, fields, {id, full_name, born, duplicates, notes = []}, stranger) {
        const adding = (/** @type {string} */ other) => ({
            ...fields,
            id: other,
            id_from: null,
            full_name: null,
            born: null,
            if_taken: 'add',
        });
        row.className = 'held';
        fill(
            row,
            block(
                'row',
                make('b', {className: 'grow'}, quoted(path)),
                span('muted', quoted(personName({id, name: full_name})), born && `, born ${born}`),
                tag('Not stored yet', 'caution'),
            ),
            ...duplicates.map(likeness),
            ...notes.map(note => paragraph('caution', sentence(note))),
            stranger &&
                paragraph(
                    'caution',
                    'This id is taken, and none of these fingers is on file under it. ' +
                        'It may be someone else’s.',
                ),
            block(
                'row wrap',
                ...duplicates.map(other =>
                    button(span('', 'Add to ', quoted(other.id)), () =>
                        this.#enrol(row, path, adding(other.id)),
                    ),
                ),
                button(span('', 'Enrol as ', quoted(id)), () => this.#enrol(row, path, fields)),
                button('Skip', () =>
                    this.#show(row, path, {
                        id,
                        outcome: 'skipped',
                        prints: 0,
                        error: {message: 'Nothing was stored.'},
                    }),
                ),
            ),
        );
    }
}

/** @param {Visit} visit */
export function intakeScreen({signal}) {
    const intake = new Intake(signal),
        take = (/** @type {Dropped[]} */ files) => intake.take(files);
    const pick = (/** @type {Partial<HTMLInputElement>} */ kind) => () =>
        intake.form.reportValidity() && pickFiles(take, kind);
    acceptFiles(signal, 'Drop to check and enrol', take);
    const unfinished = () => intake.running || intake.list.querySelector('.held') !== null;
    guardScreen(
        signal,
        async () =>
            !unfinished() ||
            confirmLoss(
                {
                    title: 'Leave the intake?',
                    consequence: 'Some files are not stored yet.',
                    verb: 'Leave',
                },
                () => {},
            ),
        unfinished,
    );
    intake.form.append(
        block(
            'row even',
            button('Choose files…', pick({multiple: true}), PRIMARY),
            button('Choose a folder…', pick({webkitdirectory: true})),
        ),
    );
    return page(
        'Intake',
        [],
        block(
            'split reversed',
            card('Whose prints', [], intake.form),
            card(
                'Files',
                [intake.summary],
                intake.list,
                nothing(
                    'Drop files or folders here. ' +
                        'Each is searched against the people on file before it is stored.',
                ),
            ),
        ),
    );
}
