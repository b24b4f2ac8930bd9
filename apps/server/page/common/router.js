// Screens by address, so that a reload, a bookmark and the Back button all find their place.

import {button} from './controls.js';
import {block, fill, make, paragraph, part} from './dom.js';
import {wasOvertaken} from './latest.js';
import {clearProblems, explain, hint} from './notices.js';

/** @typedef {(visit: Visit) => Promise<HTMLElement>|HTMLElement} Screen */

/** @type {Record<string, Screen>} By address, with N for each number. */
let screens = {};
let visiting = new AbortController();
let shownAt = '';
/** @type {() => Promise<boolean>} */
let guard = async () => true;

/** Whether the screen has saved its work, or the user has given it up. */
export const mayLeave = () => guard();

/**
 * @param {AbortSignal} signal
 * @param {() => Promise<boolean>} settle Runs before the screen is left, and may forbid that.
 * @param {() => boolean} busy Whether closing the tab would lose something.
 */
export function guardScreen(signal, settle, busy) {
    if (signal.aborted) return;
    guard = settle;
    addEventListener('beforeunload', event => busy() && event.preventDefault(), {signal});
}

/** @param {string} address */
export function go(address) {
    if (location.hash === `#/${address}`) refresh();
    else location.hash = `/${address}`;
}

/** @param {Record<string, string|number>} state Goes into the address, without showing it anew. */
export function remember(state) {
    const given = Object.entries(state)
        .filter(([, value]) => value)
        .map(([key, value]) => [key, `${value}`]);
    const query = given.length > 0 ? `?${new URLSearchParams(given)}` : '';
    shownAt = (location.hash.split('?')[0] || '#/') + query;
    history.replaceState(null, '', shownAt);
}

/** @param {unknown} error */
function failure(error) {
    return block(
        'empty',
        make('h2', {}, 'This cannot be shown'),
        paragraph('muted', explain(error)),
        button('Try again', refresh),
    );
}

export async function refresh() {
    if (!(await guard())) return history.replaceState(null, '', shownAt);
    visiting.abort();
    const {signal} = (visiting = new AbortController());
    guard = async () => true;
    shownAt = location.hash;
    const [path, query] = location.hash.slice(2).split('?');
    const numbers = (path.match(/\d+/g) ?? []).map(Number),
        pattern = path.replace(/\d+/g, 'N');
    for (const section of part('sections').querySelectorAll('a'))
        section.ariaCurrent = section.hash === `#/${path.split('/')[0]}` ? 'page' : null;
    clearProblems();
    hint('');
    part('pointer').textContent = '';
    part('screen').inert = true;

    let shown;
    try {
        if (!Object.hasOwn(screens, pattern))
            throw new Error('There is no such screen, or your role does not allow it.');
        shown = await screens[pattern]({numbers, query: new URLSearchParams(query), signal});
    } catch (error) {
        shown = failure(wasOvertaken(error) ? 'It was cancelled.' : error);
    }
    if (!signal.aborted) fill(part('screen'), shown).inert = false;
}

/** @param {Record<string, Screen>} allowed */
export function startRouter(allowed) {
    screens = allowed;
    addEventListener('hashchange', refresh);
    // The browser ignores a link to where it is, but a list should then be fetched anew.
    part('sections').onclick = ({target}) =>
        target instanceof HTMLAnchorElement && target.hash === location.hash ? refresh() : null;
    return refresh();
}
