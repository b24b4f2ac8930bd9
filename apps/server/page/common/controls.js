// Buttons, links and form controls.

import {block, make, span} from './dom.js';
import {icon} from './icons.js';
import {attempt} from './notices.js';

/**
 * It shows that its action is under way, ignores clicks meanwhile, and reports a failure.
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, action, properties = {}) {
    const made = make('button', {type: 'button', ...properties}, label);
    made.onclick = async () => {
        if (made.ariaBusy) return;
        made.ariaBusy = 'true';
        await attempt(action);
        made.ariaBusy = null;
    };
    return made;
}

export const PRIMARY = {className: 'primary'},
    QUIET = {className: 'quiet'};

/**
 * @param {import('./icons.js').IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [key]
 * @returns {HTMLButtonElement}
 */
export const iconButton = (name, label, action, key) =>
    button(icon(name), action, {
        className: 'icon',
        ariaLabel: label,
        title: key ? `${label} (${key})` : label,
    });

/** @type {(toggle: Element, pressed: unknown) => void} */
export const setPressed = (toggle, pressed) => void (toggle.ariaPressed = String(Boolean(pressed)));

/** @type {(address: string, label: Child, className?: string) => HTMLAnchorElement} */
export const link = (address, label, className = '') =>
    make('a', {href: `#/${address}`, className}, label);

/** @type {(text: string, tone?: ''|'caution'|'accent') => HTMLElement} */
export const tag = (text, tone = '') => span(`tag ${tone}`, text);

/** @type {(label: string, control: HTMLElement) => HTMLLabelElement} */
export function field(label, control) {
    control.ariaLabel ??= label;
    return make('label', {className: 'field'}, span('', label), control);
}

/** @type {(name: string, properties?: Partial<HTMLInputElement>) => HTMLInputElement} */
export const input = (name, properties) =>
    make('input', {name, autocomplete: 'off', ...properties});

/** @type {(name: string, properties?: Partial<HTMLTextAreaElement>) => HTMLTextAreaElement} */
export const textArea = (name, properties) =>
    make('textarea', {name, rows: 3, dir: 'auto', ...properties});

/**
 * @param {string} name
 * @param {Record<string, string>|string[][]} options Labels by value, or pairs that keep their order.
 * @param {Partial<HTMLSelectElement>} [properties]
 */
export function dropdown(name, options, properties) {
    const pairs = Array.isArray(options) ? options : Object.entries(options);
    return make(
        'select',
        {name, ...properties},
        ...pairs.map(([value, text]) => make('option', {value}, text)),
    );
}

/** @type {(label: Child, box: HTMLInputElement) => HTMLLabelElement} */
export function check(label, box) {
    box.type = 'checkbox';
    return make('label', {className: 'check'}, box, label);
}

/**
 * Radio buttons, drawn as one bar.
 * @param {string} label
 * @param {Record<string, string>} options
 * @param {(value: string) => unknown} chosen
 */
export function choices(label, options, chosen = () => {}) {
    const radios = Object.keys(options).map(value =>
        input(label, {type: 'radio', value, required: true, onchange: () => chosen(value)}),
    );
    const element = block(
        'choices',
        ...radios.map(each => make('label', {}, each, options[each.value])),
    );
    Object.assign(element, {role: 'radiogroup', ariaLabel: label});
    return {
        element,
        get value() {
            return radios.find(each => each.checked)?.value ?? null;
        },
        set value(value) {
            for (const each of radios) each.checked = each.value === value;
        },
    };
}

/**
 * What a form holds, trimmed but for passwords. A box that is not ticked is absent.
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>}
 */
export function answersOf(form) {
    const isPassword = (/** @type {string} */ name) =>
        form.querySelector(`[name="${name}"][autocomplete$=password]`);
    return Object.fromEntries(
        [...new FormData(form)].map(([name, value]) => [
            name,
            isPassword(name) ? `${value}` : `${value}`.trim(),
        ]),
    );
}

/**
 * Shows a value, unless it is being typed.
 * @param {HTMLInputElement|HTMLTextAreaElement} control
 * @param {string|number} value
 */
export function showValue(control, value) {
    if (document.activeElement !== control) control.value = `${value}`;
}
