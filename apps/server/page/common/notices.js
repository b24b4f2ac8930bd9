// Messages that need no answer.

import {make, part} from './dom.js';
import {wasOvertaken} from './latest.js';
import {sentence} from './words.js';

const NEWS_MS = 5000;
const MOST_SHOWN = 3;

/**
 * News fades. Warnings and errors stay until they are dismissed or pushed out.
 * @param {string} text
 * @param {'news'|'warning'|'error'} kind
 */
export function notify(text, kind = 'news') {
    const list = part('notices');
    const dismiss = make('button', {className: 'quiet', ariaLabel: 'Dismiss'}, '×');
    const notice = make(
        'div',
        {className: `notice ${kind}`},
        make('p', {}, sentence(text)),
        dismiss,
    );
    notice.setAttribute('role', kind === 'error' ? 'alert' : 'status');
    dismiss.onclick = () => notice.remove();
    [...list.children].find(shown => shown.textContent === notice.textContent)?.remove();
    list.append(notice);
    if (list.children.length > MOST_SHOWN) list.firstElementChild?.remove();
    if (kind === 'news') setTimeout(() => notice.remove(), NEWS_MS);
}

/** An error belongs to the screen that raised it. */
export function clearProblems() {
    for (const notice of part('notices').querySelectorAll('.error')) notice.remove();
}

/** @param {string} text For the status bar. */
export function hint(text) {
    if (part('hint').textContent !== text) part('hint').textContent = text;
}

/** @param {unknown} error */
export function explain(error) {
    if (error instanceof TypeError) console.error(error); // a fault of the page's own
    return sentence(error instanceof Error ? error.message : String(error));
}

/**
 * Runs the action and shows its failure, unless a newer action overtook it.
 * @param {() => unknown} action
 */
export async function attempt(action) {
    try {
        await action();
    } catch (error) {
        if (!wasOvertaken(error)) notify(explain(error), 'error');
    }
}
