// Questions that need an answer, and things shown over the screen.

import {answersOf, button} from './controls.js';
import {block, make, paragraph} from './dom.js';
import {wasOvertaken} from './latest.js';
import {explain} from './notices.js';

/**
 * @param {string} title
 * @param {string} className
 * @param {...Child} children
 */
function openDialog(title, className, ...children) {
    const box = make('dialog', {className, ariaLabel: title}, ...children);
    box.addEventListener('close', () => box.remove());
    document.body.append(box);
    box.showModal();
    return box;
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child[]} body
 * @property {string} verb
 * @property {boolean} [danger]
 * @property {boolean} [unavoidable] It has no Cancel.
 * @property {string} [size]
 */

/**
 * Shows a form until `accept` succeeds or it is cancelled. A failure is shown in the form, which
 * keeps what was typed.
 * @param {Question} question
 * @param {(answers: Record<string, string>) => unknown} accept
 * @returns {Promise<boolean>} Whether it was accepted.
 */
export function ask({title, body, verb, danger, unavoidable, size = ''}, accept = () => {}) {
    const problem = make('p', {className: 'problem', role: 'alert'});
    const cancel = button('Cancel', () => form.ariaBusy || box.close());
    const form = make(
        'form',
        {},
        make('h2', {}, title),
        ...body,
        problem,
        make(
            'footer',
            {},
            !unavoidable && cancel,
            make('button', {className: danger ? 'primary danger' : 'primary'}, verb),
        ),
    );
    const box = openDialog(title, size, form);
    // What has been sent can no longer be cancelled.
    box.addEventListener(
        'cancel',
        event => (unavoidable || form.ariaBusy) && event.preventDefault(),
    );

    return new Promise(resolve => {
        box.onclose = () => resolve(false);
        form.onsubmit = async event => {
            event.preventDefault();
            if (form.ariaBusy) return;
            form.ariaBusy = 'true';
            try {
                await accept(answersOf(form));
                resolve(true);
                box.close();
            } catch (error) {
                problem.textContent = wasOvertaken(error) ? '' : explain(error);
            } finally {
                form.ariaBusy = null;
            }
        };
    });
}

/**
 * @param {{title: string, consequence: string, verb: string}} wording
 * @param {() => unknown} action
 */
export function confirmLoss({title, consequence, verb}, action) {
    return ask({title, verb, danger: true, body: [paragraph('', consequence)]}, action);
}

/**
 * @param {{title: string, size?: string, actions?: Child[]}} frame
 * @param {...Child} body
 */
export function present({title, size = '', actions = []}, ...body) {
    const heading = make('h2', {className: 'grow clipped'}, title);
    const close = button('Close', () => box.close());
    /** @type {HTMLDialogElement} */
    const box = openDialog(title, size, block('row', heading, ...actions, close), ...body);
    return box;
}
