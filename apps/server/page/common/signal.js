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

/** Makes a test of whether some facts differ from when it was last asked, to spare a redrawing. */
export function novelty() {
    let last = '';
    return (/** @type {unknown[]} */ ...facts) => {
        const before = last;
        last = JSON.stringify(facts);
        return last !== before;
    };
}
