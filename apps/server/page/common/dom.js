// Making elements. Strings only ever become text nodes.

/** @param {string} id One of index.html's. */
export const part = id => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Replaces its children, leaving out those that are neither a node nor a string.
 * @template {Element} T
 * @param {T} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
    element.replaceChildren(
        ...children.flatMap(each => (each instanceof Node || typeof each === 'string' ? each : [])),
    );
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    return Object.assign(fill(document.createElement(tag), ...children), properties);
}

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const block = (className, ...children) => make('div', {className}, ...children);
/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const span = (className, ...children) => make('span', {className}, ...children);
/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const paragraph = (className, ...children) => make('p', {className}, ...children);

/** @param {string|null} text Someone's own words, kept from reordering the text around them. */
export const quoted = text => make('bdi', {}, text);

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
