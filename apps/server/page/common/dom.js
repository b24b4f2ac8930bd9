// Finding and making elements. Strings only ever become text nodes.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, kind, within = document) {
    const found = within.querySelector(selector);
    if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} at ${selector}`);
    return found;
}

/** @param {string} id */
export const part = id => find(`#${id}`, HTMLElement);
/** @param {string} id */
export const button = id => find(`#${id}`, HTMLButtonElement);
/** @param {string} id */
export const input = id => find(`#${id}`, HTMLInputElement);
/** @param {string} id */
export const select = id => find(`#${id}`, HTMLSelectElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node|string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/**
 * Someone's own words, kept from reordering the text around them.
 * @param {string} text
 */
export const quoted = text => make('bdi', {}, text);

/**
 * @param {Element} toggle
 * @param {boolean} pressed
 */
export function setPressed(toggle, pressed) {
    toggle.setAttribute('aria-pressed', String(pressed));
}

/**
 * @param {HTMLFormElement} form
 * @param {() => unknown} action
 */
export function onSubmit(form, action) {
    form.addEventListener('submit', event => {
        event.preventDefault();
        action();
    });
}

/**
 * @param {HTMLInputElement} picker
 * @param {(files: File[]) => unknown} action
 */
export function onPicked(picker, action) {
    picker.addEventListener('change', () => {
        const files = [...picker.files ?? []];
        picker.value = '';  // or the same file could not be picked twice
        if (files.length > 0) action(files);
    });
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function download(content, name) {
    const GRACE_MS = 60_000;
    const href = URL.createObjectURL(content);
    make('a', {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), GRACE_MS);
}
