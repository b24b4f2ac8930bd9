// Questions that need an answer.

import {find, part, quoted} from './dom.js';
import {explain} from './notices.js';

/** @param {string} id */
export const dialog = id => find(`#${id}`, HTMLDialogElement);

/** @param {Element} box */
const working = box => box.querySelector('form[aria-busy=true]') !== null;

/**
 * Shows a dialog's form until `accept` succeeds or it is cancelled. A failure is shown in the
 * form, which keeps what was typed.
 * @param {string} id
 * @param {(field: (name: string) => string) => unknown} accept
 * @returns {Promise<boolean>} Whether it was accepted.
 */
export function ask(id, accept = () => {}) {
    const box = dialog(id);
    const form = find('form', HTMLFormElement, box);
    const problem = find('.problem', HTMLElement, box);
    problem.textContent = '';
    box.showModal();

    return new Promise(resolve => {
        box.onclose = () => box.open || resolve(false);
        form.onsubmit = async event => {
            event.preventDefault();
            if (working(box)) return;
            const answers = new FormData(form);
            form.ariaBusy = 'true';
            try {
                await accept(name => String(answers.get(name) ?? '').trim());
                resolve(true);
                box.close();
            } catch (error) {
                problem.textContent = explain(error);
            } finally {
                form.ariaBusy = 'false';
            }
        };
    });
}

/**
 * @param {{title: string, subject: string, consequence: string, verb: string}} wording
 * @param {() => unknown} [action]
 */
export function confirmLoss({title, subject, consequence, verb}, action) {
    part('confirm-title').textContent = title;
    part('confirm-text').replaceChildren(quoted(subject), ` ${consequence}`);
    part('confirm-verb').textContent = verb;
    return ask('confirm-dialog', action);
}

export function startDialogs() {
    // What has been sent can no longer be cancelled.
    for (const box of document.querySelectorAll('dialog')) {
        box.addEventListener('cancel', event => working(box) && event.preventDefault());
        box.querySelector('[data-close]')?.addEventListener('click', () => working(box) || box.close());
    }
}
