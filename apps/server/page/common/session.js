// Signing in and out, and what the role allows.

import {access, ApiError, get, post, tokenRefused} from './api.js';
import {button, field, input, QUIET} from './controls.js';
import {ask} from './dialogs.js';
import {block, fill, make, paragraph} from './dom.js';
import {explain, notify} from './notices.js';
import {mayLeave} from './router.js';

/** Session storage survives a reload and ends with the tab. */
const TOKEN_KEY = 'whorl-token',
    EXAMINER_KEY = 'whorl-examiner';

/** @type {Session} */
export let session;
let asking = false;

/** @param {string} right */
export const may = right => session.rights.includes(right);
export const ownName = () => access.examiner || session.name;

/** @param {string} token */
async function enter(token) {
    /** @type {Session} */
    const granted = await get('session', {}, {token});
    sessionStorage.setItem(TOKEN_KEY, token);
    // One person's unsaved work must not be saved under another's name.
    if (session && session.name !== granted.name) return location.reload();
    session = granted;
    Object.assign(access, {token, bodyBytes: granted.limits.body_bytes});
}

/** @param {string} reason */
async function demandSignIn(reason) {
    if (asking) return;
    asking = true;
    sessionStorage.removeItem(TOKEN_KEY);
    const secret = {type: 'password', required: true};
    const byPassword = [
        field('Name', input('name', {required: true, autocomplete: 'username'})),
        field('Password', input('password', {...secret, autocomplete: 'current-password'})),
    ];
    const fields = block('stack', ...byPassword);
    const other = button(
        'Use a token',
        () => {
            const toToken = byPassword[0].isConnected;
            fill(fields, ...(toToken ? [field('Token', input('token', secret))] : byPassword));
            other.textContent = toToken ? 'Use a name and password' : 'Use a token';
            fields.querySelector('input')?.focus();
        },
        QUIET,
    );
    const body = [
        make('img', {src: 'logo.svg', alt: ''}),
        paragraph('muted', reason),
        fields,
        other,
    ];
    const question = {
        title: 'Sign in to Whorl',
        verb: 'Sign in',
        size: 'sign-in',
        unavoidable: true,
        body,
    };
    /** @param {Record<string, string>} answers */
    const signIn = async ({name, password, token}) =>
        enter(token ?? (await post('sign-in', {name, password}, {token: ''})).secret);
    while (!(await ask(question, signIn)));
    asking = false;
}

export function changePassword() {
    const secret = {
        type: 'password',
        required: true,
        autocomplete: /** @type {const} */ ('new-password'),
    };
    const fields = block(
        'stack',
        field('Present password', input('password', {...secret, autocomplete: 'current-password'})),
        field('New password', input('fresh', secret)),
        field('New password again', input('again', secret)),
    );
    const unavoidable = session.must_change_password;
    const body = [
        unavoidable && paragraph('muted', 'Whoever set it knows the present one.'),
        fields,
    ];
    return ask(
        {title: 'Choose a new password', verb: 'Change password', unavoidable, body},
        async ({password, fresh, again}) => {
            if (fresh !== again) throw new Error('The two new passwords differ.');
            session = await post('password', {password, new_password: fresh});
            notify('Your password is changed.');
        },
    );
}

/** The shared token names nobody, and each examiner's work is their own. */
async function askExaminer() {
    access.examiner = sessionStorage.getItem(EXAMINER_KEY) ?? '';
    const body = [
        paragraph(
            'muted',
            'This token is shared, so the name is taken on trust, and reports say so.',
        ),
        field('Your name', input('name', {required: true})),
    ];
    while (!access.examiner)
        await ask(
            {title: 'Who is working?', verb: 'Continue', unavoidable: true, body},
            async ({name}) => {
                access.examiner = name;
                await get('session').catch(error => {
                    access.examiner = '';
                    throw error;
                });
            },
        );
    sessionStorage.setItem(EXAMINER_KEY, access.examiner);
}

/** Takes the token of a link out of the address bar and its entry in the tab's history. */
function takeLinkedToken() {
    const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
    if (token === null) return false;
    history.replaceState(null, '', location.pathname);
    sessionStorage.setItem(TOKEN_KEY, token);
    return true;
}

export async function signOut() {
    if (!(await mayLeave())) return;
    if (session.kind === 'user')
        await post('sign-out', {}, {token: access.token}).catch(error => {
            if (!(error instanceof ApiError && error.general)) throw error;
        });
    sessionStorage.clear();
    history.replaceState(null, '', location.pathname);
    location.reload();
}

/** Resolves once someone has signed in. */
export async function startSession() {
    takeLinkedToken();
    addEventListener('hashchange', () => takeLinkedToken() && location.reload());
    const token = sessionStorage.getItem(TOKEN_KEY);
    if (token) await enter(token).catch(error => demandSignIn(explain(error)));
    else await demandSignIn('The examiner’s workstation');
    while (session.must_change_password) await changePassword();
    if (!session.named) await askExaminer();
    tokenRefused.on(() => demandSignIn('Your session has ended. Your work is still here.'));
}
