/** Runs one job at a time: a new one cancels the last, whose answer is then never delivered. */
export class Latest {
    /** @type {AbortController|null} */
    #running = null;

    get busy() {
        return this.#running !== null;
    }

    cancel() {
        this.#running?.abort();
        this.#running = null;
    }

    /**
     * Rejects with an AbortError if it was overtaken, even by a job that started after the
     * server had answered.
     * @template T
     * @param {(signal: AbortSignal) => Promise<T>} job
     * @returns {Promise<T>}
     */
    async run(job) {
        this.cancel();
        const mine = (this.#running = new AbortController());
        return job(mine.signal).finally(() => {
            mine.signal.throwIfAborted();
            this.#running = null;
        });
    }
}

/** @param {unknown} error */
export const wasOvertaken = error => error instanceof DOMException && error.name === 'AbortError';

/** @type {(...signals: AbortSignal[]) => AbortSignal} */
export const anyOf = (...signals) => /** @type {any} */ (AbortSignal).any(signals);
