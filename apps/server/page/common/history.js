import {Signal} from './signal.js';

const UNDO_DEPTH = 200;

/**
 * A value with undo and redo. It is never changed in place, so its versions share most of it.
 * @template {object} T
 */
export class History {
    changed = new Signal();
    /** @type {T|null} */
    #draft = null;
    /** @type {T[]} */
    #past = [];
    /** @type {T[]} */
    #future = [];
    #run = '';

    /** @param {T} value */
    constructor(value) {
        this.value = value;
    }

    /** The value as a drag in progress would leave it. */
    get shown() {
        return this.#draft ?? this.value;
    }

    get canUndo() {
        return this.#past.length > 0;
    }

    get canRedo() {
        return this.#future.length > 0;
    }

    /** @param {Partial<T>|null} changes Shown, but no part of the value until `edit`. */
    preview(changes) {
        this.#draft = changes && {...this.value, ...changes};
        this.changed.emit();
    }

    /**
     * @param {Partial<T>} changes
     * @param {string} run Successive edits that give the same name are undone together.
     */
    edit(changes, run = '') {
        const next = {...this.value, ...changes};
        if (JSON.stringify(next) === JSON.stringify(this.value)) return this.preview(null);
        if (!run || run !== this.#run) this.#past.push(this.value);
        if (this.#past.length > UNDO_DEPTH) this.#past.shift();
        this.#future = [];
        this.#become(next, run);
    }

    /** @param {Partial<T>} changes Cannot be undone, nor can anything before them. */
    restart(changes) {
        [this.#past, this.#future] = [[], []];
        this.#become({...this.value, ...changes});
    }

    undo() {
        this.#travel(this.#past, this.#future);
    }

    redo() {
        this.#travel(this.#future, this.#past);
    }

    /**
     * @param {T[]} from
     * @param {T[]} to
     */
    #travel(from, to) {
        const value = from.pop();
        if (!value) return;
        to.push(this.value);
        this.#become(value);
    }

    /** @param {T} value */
    #become(value, run = '') {
        this.value = value;
        this.#run = run;
        this.preview(null);
    }
}
