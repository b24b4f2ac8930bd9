// The tabs along the top, and the status bar along the bottom.

import {button, part} from './dom.js';
import {Signal} from './signal.js';

/** @typedef {'latent'|'compare'|'unsolved'|'gallery'} ScreenName */

/** @type {ScreenName[]} */
const SCREENS = ['latent', 'compare', 'unsolved', 'gallery'];

/** @type {ScreenName} */
export let currentScreen = 'latent';
export const screenChanged = new Signal();

/** @param {string} text */
export function hint(text) {
    if (part('hint').textContent !== text) part('hint').textContent = text;
}

/** @param {ScreenName} name */
export function showScreen(name) {
    currentScreen = name;
    for (const each of SCREENS) {
        part(`${each}-screen`).hidden = each !== name;
        button(`${each}-tab`).ariaCurrent = each === name ? 'page' : null;
    }
    hint('');
    part('pointer').textContent = '';
    screenChanged.emit();
}

export function startScreens() {
    for (const name of SCREENS) button(`${name}-tab`).onclick = () => showScreen(name);
    showScreen(currentScreen);
}
