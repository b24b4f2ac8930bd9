// Signing in, and what the token's role allows.

import {access, get, json, tokenRefused} from './api.js';
import {ask, dialog} from './dialogs.js';
import {find, input, part} from './dom.js';
import {explain} from './notices.js';
import {Signal} from './signal.js';

/** Session storage survives a reload and ends with the tab. */
const TOKEN_KEY = 'whorl-token';

/** @type {Session|null} */
export let session = null;
export const signedIn = new Signal();

/** @param {string} right */
export const may = right => Boolean(session?.rights.includes(right));

/** @param {string} token */
async function signIn(token) {
    /** @type {Session} */
    const granted = await json(get('session', {}, {token}));
    session = granted;
    Object.assign(access, {token, bodyBytes: granted.limits.body_bytes});
    sessionStorage.setItem(TOKEN_KEY, token);

    part('user-name').textContent = granted.named ? granted.name : 'Shared token';
    part('user-role').textContent = granted.role;
    part('version').textContent = `Whorl ${granted.version}`;
    for (const control of document.querySelectorAll('[data-right]'))
        control.toggleAttribute('hidden', !may(control.getAttribute('data-right') ?? ''));
    part('app').hidden = false;
    signedIn.emit();
}

/** @param {string} reason */
async function demandToken(reason = '') {
    const box = dialog('sign-in');
    if (box.open) return;
    sessionStorage.removeItem(TOKEN_KEY);
    for (let accepted = false; !accepted;) {
        const asked = ask('sign-in', field => signIn(field('token')));
        find('.problem', HTMLElement, box).textContent = reason;
        accepted = await asked;
    }
    input('token').value = '';
}

/** Takes the token of a link out of the address bar and its entry in the tab's history. */
function takeLinkedToken() {
    const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
    if (token !== null) history.replaceState(null, '', location.pathname);
    return token;
}

export function signOut() {
    sessionStorage.removeItem(TOKEN_KEY);
    location.reload();
}

export function startSession() {
    const resume = () => {
        const token = takeLinkedToken() ?? sessionStorage.getItem(TOKEN_KEY);
        if (!token) return demandToken();
        return signIn(token).catch(error => demandToken(explain(error)));
    };
    tokenRefused.on(() => demandToken('The token is no longer accepted. Your work is still here.'));
    addEventListener('hashchange', () => {
        if (!dialog('sign-in').open) return resume();
        input('token').value = takeLinkedToken() ?? '';
        return find('#sign-in form', HTMLFormElement).requestSubmit();
    });
    resume();
}
