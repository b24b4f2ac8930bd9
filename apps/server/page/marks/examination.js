// One examiner's work on a mark: their analysis, and their comparison with one print. It saves
// itself.

import {ApiError, get, post} from '../common/api.js';
import {confirmLoss} from '../common/dialogs.js';
import {History} from '../common/history.js';
import {explain} from '../common/notices.js';
import {guardScreen} from '../common/router.js';
import {Signal} from '../common/signal.js';

const SAVE_MS = 700,
    RETRY_MS = 2000;

/** @typedef {{analysis: Analysis, comparison: Comparison}} Work */

/** @type {Comparison} */
const NO_COMPARISON = {features: [], pairs: [], named: false, note: '', adjustments: ''};

export class Examination {
    /** The print that is being compared, or 0. */
    print = 0;
    /** @type {unknown} Why the last save failed, if it did. */
    problem = null;
    /** `mark`, `print` or the state of saving has changed. */
    updated = new Signal();
    #saved;
    #versions;
    #saving = Promise.resolve();
    #timer = 0;

    /**
     * @param {Mark} mark
     * @param {AbortSignal} signal
     */
    constructor(mark, signal) {
        this.mark = mark;
        this.signal = signal;
        this.path = `marks/${mark.mark}`;
        /** @type {History<Work>} */
        this.work = new History({analysis: mark.analysis, comparison: NO_COMPARISON});
        this.#saved = {...this.work.value};
        this.#versions = {analysis: mark.version, comparison: 0};
        this.work.changed.on(() => this.unsaved && this.#saveAfter(SAVE_MS));
        signal.addEventListener('abort', () => clearTimeout(this.#timer));
        guardScreen(
            signal,
            () => this.#settle(),
            () => this.unsaved,
        );
    }

    get analysis() {
        return this.work.shown.analysis;
    }

    get comparison() {
        return this.work.shown.comparison;
    }

    get unsaved() {
        const {analysis, comparison} = this.work.value;
        return analysis !== this.#saved.analysis || comparison !== this.#saved.comparison;
    }

    /** @type {(changes: Partial<Analysis>, run?: string) => void} */
    analyse(changes, run = '') {
        this.work.edit({analysis: {...this.work.value.analysis, ...changes}}, run);
    }

    /** @type {(changes: Partial<Comparison>, run?: string) => void} */
    compare(changes, run = '') {
        this.work.edit({comparison: {...this.work.value.comparison, ...changes}}, run);
    }

    /**
     * The server says; one that it has not yet seen is late after a freeze.
     * @param {Feature} feature
     */
    isLate({id}) {
        return (
            Boolean(this.mark.frozen) &&
            (this.mark.analysis.features.find(each => each.id === id)?.late ?? true)
        );
    }

    /** @param {Mark} mark */
    update(mark) {
        this.mark = mark;
        this.updated.emit();
    }

    /** @returns {Promise<number>} The version of the analysis, once all is saved. */
    async save() {
        clearTimeout(this.#timer);
        const sending = this.#saving.then(() => this.#send());
        this.#saving = sending
            .then(
                () => void (this.problem = null),
                error => {
                    this.problem = error;
                    if (error instanceof ApiError && error.general) this.#saveAfter(RETRY_MS);
                },
            )
            .then(() => this.updated.emit());
        await sending;
        return this.#versions.analysis;
    }

    /** Replaces what another window has saved. */
    async saveOver() {
        const {path, print} = this;
        this.#versions.analysis = (await get(path)).version;
        if (print) this.#versions.comparison = (await get(`${path}/comparison`, {print})).version;
        await this.save();
    }

    /**
     * @param {number} print
     * @param {{comparison: Comparison, version: number}} saved
     */
    turnTo(print, {comparison, version}) {
        // A feature of the mark may have been erased since it was paired.
        const pairs = comparison.pairs.filter(pair =>
            this.analysis.features.some(({id}) => id === pair.mark),
        );
        this.print = print;
        this.#saved.comparison = comparison;
        this.#versions.comparison = version;
        this.work.restart({
            comparison:
                pairs.length < comparison.pairs.length ? {...comparison, pairs} : comparison,
        });
        this.updated.emit();
    }

    /** @param {number} delay */
    #saveAfter(delay) {
        clearTimeout(this.#timer);
        if (!this.signal.aborted)
            this.#timer = setTimeout(() => this.save().catch(() => {}), delay); // `problem` shows it
    }

    /** The analysis goes first, since pairs name its features. */
    async #send() {
        const {analysis, comparison} = this.work.value,
            {path, print} = this,
            versions = this.#versions;
        if (analysis !== this.#saved.analysis) {
            this.mark = await post(`${path}/analysis`, {analysis, version: versions.analysis});
            [this.#saved.analysis, versions.analysis] = [analysis, this.mark.version];
        }
        if (comparison !== this.#saved.comparison) {
            const {version} = await post(`${path}/comparison`, {
                print,
                comparison,
                version: versions.comparison,
            });
            [this.#saved.comparison, versions.comparison] = [comparison, version];
        }
    }

    #settle() {
        return this.save().then(
            () => true,
            error =>
                confirmLoss(
                    {
                        title: 'Leave without saving?',
                        consequence: `Your latest changes are not saved. ${explain(error)}`,
                        verb: 'Discard them',
                    },
                    () => {},
                ),
        );
    }
}
