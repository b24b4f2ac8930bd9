// Slow calls, with their progress and a way to cancel them.

import {get} from './api.js';
import {button} from './controls.js';
import {block, make, part, span} from './dom.js';
import {anyOf} from './latest.js';

const POLL_MS = 600;

/**
 * Rejects with an AbortError if it is cancelled. Closing the connection stops the server's work.
 * @template T
 * @param {string} label
 * @param {AbortSignal|null} outer Cancels it too.
 * @param {(options: {signal: AbortSignal, task: number}) => Promise<T>} job
 */
export async function withProgress(label, outer, job) {
    const own = new AbortController();
    const signal = outer ? anyOf(outer, own.signal) : own.signal;
    const task = crypto.getRandomValues(new Uint32Array(1))[0] + 1;
    const bar = make('progress', {ariaLabel: label}),
        stage = span('muted');
    const card = block(
        'task',
        block('stack grow', block('row', make('b', {}, label), stage), bar),
        button('Cancel', () => own.abort()),
    );
    // Everything outside a dialog is out of reach while it is open.
    (document.querySelector('dialog[open]') ?? part('tasks')).append(card);

    const polling = setInterval(async () => {
        // The server knows of a task only while it runs.
        const state = await get(`tasks/${task}`).catch(() => null);
        stage.textContent = state?.stage ?? '';
        if (state?.total > 0) bar.value = state.done / state.total;
        else bar.removeAttribute('value');
    }, POLL_MS);
    try {
        const result = await job({signal, task});
        signal.throwIfAborted();
        return result;
    } finally {
        clearInterval(polling);
        card.remove();
    }
}
