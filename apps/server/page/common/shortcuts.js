// Keyboard shortcuts, and the overlay that lists them.

import {present} from './dialogs.js';
import {block, make, paragraph} from './dom.js';
import {attempt} from './notices.js';

/**
 * @typedef {object} Shortcut
 * @property {string} does
 * @property {Record<string, () => unknown>} keys Such as `E`, `Shift+N`, `Ctrl+Z` or `?`.
 * @property {string} [shown] The keys in short, if they are many.
 */

/** @type {Set<{heading: string, shortcuts: Shortcut[]}>} */
const groups = new Set();

/** @type {Record<string, string>} */
const KEY_NAMES = {ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓', Escape: 'Esc'};
/** @type {Record<string, string>} */
const SAME_KEYS = {'=': '+', 'Backspace': 'Delete', 'Ctrl+Shift+Z': 'Ctrl+Y'};
/** The browser's own use of these would lose the work, or a field has none for them. */
const EVEN_WHILE_TYPING = ['Ctrl+S', 'Ctrl+O', 'Ctrl+Enter'];

/**
 * @param {string} heading
 * @param {Shortcut[]} shortcuts
 * @param {AbortSignal} [signal] Ends them.
 */
export function addShortcuts(heading, shortcuts, signal) {
    if (signal?.aborted) return;
    const group = {heading, shortcuts};
    groups.add(group);
    signal?.addEventListener('abort', () => groups.delete(group));
}

/** @param {KeyboardEvent} event */
function nameOf(event) {
    const altGraph = event.getModifierState('AltGraph'); // how many keyboards type [ and ]
    const control = (event.ctrlKey || event.metaKey) && !altGraph;
    const letter = /^[a-z]$/i.test(event.key);
    const key = letter ? event.key.toUpperCase() : (KEY_NAMES[event.key] ?? event.key);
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
    if (focused.matches('a, button, summary')) return key === 'Enter';
    return focused.matches('input, textarea, select');
}

/** @param {KeyboardEvent} event */
function dispatch(event) {
    const key = nameOf(event);
    if (document.querySelector('dialog[open]') || belongsTo(event.target, key)) return;
    if (event.altKey && /^[A-Z←→↑↓]$/.test(key)) return;
    const shortcut = [...groups]
        .flatMap(group => group.shortcuts)
        .findLast(({keys}) => Object.hasOwn(keys, key));
    if (!shortcut) return;
    event.preventDefault();
    // A field that is being typed in commits its value on losing the focus.
    if (EVEN_WHILE_TYPING.includes(key) && event.target instanceof HTMLElement) event.target.blur();
    attempt(shortcut.keys[key]);
}

export function showShortcuts() {
    const sections = [...groups].map(({heading, shortcuts}) => {
        const rows = shortcuts.flatMap(({does, keys, shown}) => {
            const caps = (shown ? [shown] : Object.keys(keys)).map(key => make('kbd', {}, key));
            return [make('dt', {}, ...caps), make('dd', {}, does)];
        });
        return make('section', {}, make('h3', {}, heading), make('dl', {}, ...rows));
    });
    present(
        {title: 'Keys on this screen', size: 'wide'},
        block('shortcuts', ...sections),
        paragraph(
            'muted',
            'The wheel zooms at the pointer. With any tool, drag with Shift or the right button ' +
                'to pan. On a Mac, ⌘ stands for Ctrl.',
        ),
    );
}

export function startShortcuts() {
    addEventListener('keydown', dispatch);
    addShortcuts('Anywhere', [{does: 'This list', keys: {'?': showShortcuts}}]);
}
