/** Tells its listeners that something has changed. They read the new state for themselves. */
export class Signal {
    /** @type {(() => unknown)[]} */
    #listeners = [];

    /** @param {() => unknown} listener */
    on(listener) {
        this.#listeners.push(listener);
    }

    emit() {
        for (const listener of this.#listeners) listener();
    }
}
