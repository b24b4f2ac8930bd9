// Keyboard shortcuts, and the overlay that lists them.

import {dialog} from './dialogs.js';
import {button, make, part} from './dom.js';
import {currentScreen} from './screens.js';

/**
 * @typedef {object} Shortcut
 * @property {string} does
 * @property {Record<string, () => unknown>} keys Such as `E`, `Shift+N`, `Ctrl+Z` or `?`.
 * @property {string[]} [screens] All, if absent.
 */

/** @type {Shortcut[]} */
const shortcuts = [];

/** @type {Record<string, string>} */
const KEY_NAMES = {
    ArrowLeft: '←',
    ArrowRight: '→',
    ArrowUp: '↑',
    ArrowDown: '↓',
    Escape: 'Esc'
};
/** @type {Record<string, string>} */
const SAME_KEYS = {
    '=': '+',
    'Backspace': 'Delete',
    'Ctrl+Shift+Z': 'Ctrl+Y'
};
/** The browser's own use of these would lose the work, or a field has none for them. */
const EVEN_WHILE_TYPING = ['Ctrl+S', 'Ctrl+O', 'Ctrl+Enter'];

/**
 * @param {string} heading
 * @param {Shortcut[]} group
 */
export function addShortcuts(heading, group) {
    shortcuts.push(...group);
    const rows = group.flatMap(({does, keys}) => {
        const caps = Object.keys(keys).map(key => make('kbd', {}, key));
        return [make('dt', {}, ...caps), make('dd', {}, does)];
    });
    part('shortcuts').append(make('section', {}, make('h3', {}, heading), make('dl', {}, ...rows)));
}

/** @param {KeyboardEvent} event */
function nameOf(event) {
    const altGraph = event.getModifierState('AltGraph');  // how many keyboards type [ and ]
    const control = (event.ctrlKey || event.metaKey) && !altGraph;
    const letter = /^[a-z]$/i.test(event.key);
    const key = letter ? event.key.toUpperCase() : KEY_NAMES[event.key] ?? event.key;
    const name = (control ? 'Ctrl+' : '') + (letter && event.shiftKey ? 'Shift+' : '') + key;
    return SAME_KEYS[name] ?? name;
}

/**
 * Whether the focused control has its own use for the key.
 * @param {EventTarget|null} focused
 * @param {string} key
 */
function belongsTo(focused, key) {
    if (!(focused instanceof Element) || EVEN_WHILE_TYPING.includes(key)) return false;
    if (focused.matches('[type=range], [type=radio], [type=checkbox]')) return /[←→↑↓]/.test(key);
    if (focused.matches('button, summary')) return key === 'Enter';
    return focused.matches('input, textarea, select');
}

/** @param {KeyboardEvent} event */
function dispatch(event) {
    const key = nameOf(event);
    if (document.querySelector('dialog[open]') || belongsTo(event.target, key)) return;
    if (event.altKey && /^[A-Z←→↑↓]$/.test(key)) return;
    const shortcut = shortcuts.find(
        ({keys, screens}) => Object.hasOwn(keys, key) && (screens?.includes(currentScreen) ?? true));
    if (!shortcut) return;
    event.preventDefault();
    // A field that is being typed in commits its value on losing the focus.
    if (EVEN_WHILE_TYPING.includes(key) && event.target instanceof HTMLElement) event.target.blur();
    shortcut.keys[key]();
}

export function showHelp() {
    dialog('help-dialog').showModal();
}

export function startShortcuts() {
    addEventListener('keydown', dispatch);
    button('help').onclick = showHelp;
}
