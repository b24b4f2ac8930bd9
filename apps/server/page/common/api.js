// Calls to the server, with its refusals put in an examiner's words.

import {Signal} from './signal.js';
import {megabytes} from './words.js';

const ROOT = 'api/v1/';
const UNREACHABLE = 0,
    UNAUTHORIZED = 401,
    TOO_LARGE = 413,
    BUSY = 503;
export const NOT_FOUND = 404,
    CONFLICT = 409,
    UNKNOWN_FORMAT = 415;
const BUSY_PAUSES_MS = [500, 1500];

export const access = {
    token: '',
    /** The name that someone with the shared token works under. */
    examiner: '',
    bodyBytes: Infinity,
};

/** The server no longer accepts `access.token`. */
export const tokenRefused = new Signal();

export class ApiError extends Error {
    /**
     * @param {number} status
     * @param {string} message
     */
    constructor(status, message) {
        super(message);
        this.status = status;
    }

    /** Whether any other request would fail as well. */
    get general() {
        return [UNREACHABLE, UNAUTHORIZED, BUSY].includes(this.status);
    }
}

/** @param {string} what */
function tooLarge(what) {
    return new ApiError(
        TOO_LARGE,
        `${what} is larger than the ${megabytes(access.bodyBytes)} that this server accepts. ` +
            'Crop it, or ask the administrator to raise the limit.',
    );
}

/** @param {Response} response */
async function refusal(response) {
    if (response.status === BUSY)
        return new ApiError(BUSY, 'The server is busy. Nothing is lost: try again in a moment.');
    const answer = await response.json().catch(() => null);
    if (response.status === TOO_LARGE && answer?.error?.code !== 'over_limit')
        return tooLarge('The file');
    const message = answer?.error?.message ?? `The server answered ${response.status}.`;
    return new ApiError(response.status, message);
}

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal]
 * @property {string} [token] In place of the session's.
 * @property {number} [task] The number under which the server reports its progress.
 * @property {boolean} [keepEmpty] Sends empty text too, which clears a field.
 */

/**
 * @param {string} path
 * @param {RequestInit} request
 * @param {CallOptions} options
 */
async function call(path, request, {signal, token, task}) {
    const bearer = token ?? access.token;
    if (!/^[ -~]*$/.test(bearer)) throw new ApiError(UNAUTHORIZED, 'That is not a token.');
    const headers = new Headers(request.headers);
    if (bearer) headers.set('Authorization', `Bearer ${bearer}`);
    if (task) headers.set('Whorl-Task', `${task}`);
    if (access.examiner && token === undefined)
        headers.set('Whorl-Examiner', encodeURIComponent(access.examiner));
    const send = () =>
        fetch(ROOT + path, {...request, headers, signal}).catch(() => {
            signal?.throwIfAborted();
            throw new ApiError(
                UNREACHABLE,
                'The server cannot be reached. Your work is still here: try again.',
            );
        });

    let response = await send();
    for (const pause of BUSY_PAUSES_MS) {
        if (response.status !== BUSY) break;
        await new Promise(resume => setTimeout(resume, pause));
        response = await send();
    }
    if (response.ok) return response;
    if (response.status === UNAUTHORIZED && token === undefined) tokenRefused.emit();
    throw await refusal(response);
}

/** @type {(fields: Fields, keepEmpty?: boolean) => [string, unknown][]} */
const given = (fields, keepEmpty) =>
    Object.entries(fields).filter(
        ([, value]) => value !== null && value !== undefined && (keepEmpty || value !== ''),
    );

/** @typedef {(path: string, fields?: Fields, options?: CallOptions) => Promise<Response>} Method */

/** @type {Method} */
function query(path, fields = {}, options = {}) {
    const parts = given(fields).map(([name, value]) => `${name}=${encodeURIComponent(`${value}`)}`);
    return call(parts.length > 0 ? `${path}?${parts.join('&')}` : path, {}, options);
}

/** @type {Method} Sends a form if a field is a file, and JSON otherwise. */
async function submit(path, fields = {}, options = {}) {
    const entries = given(fields, options.keepEmpty);
    if (!entries.some(([, value]) => value instanceof File)) {
        const body = JSON.stringify(Object.fromEntries(entries));
        const headers = {'Content-Type': 'application/json'};
        return call(path, {method: 'POST', body, headers}, options);
    }
    const body = new FormData();
    for (const [name, value] of entries) {
        // A browser reports a refusal in mid-upload as a broken connection, so the page refuses first.
        if (value instanceof File && value.size > access.bodyBytes) throw tooLarge(value.name);
        const asItIs = value instanceof File || typeof value === 'string';
        body.append(name, asItIs ? value : JSON.stringify(value));
    }
    return call(path, {method: 'POST', body}, options);
}

/** @type {(...request: Parameters<Method>) => Promise<any>} */
export const get = async (...request) => (await query(...request)).json();
/** @type {(...request: Parameters<Method>) => Promise<any>} */
export const post = async (...request) => (await submit(...request)).json();
/** @type {(...request: Parameters<Method>) => Promise<Blob>} */
export const getFile = async (...request) => (await query(...request)).blob();
/** @type {(...request: Parameters<Method>) => Promise<Blob>} */
export const postForFile = async (...request) => (await submit(...request)).blob();

/** @type {(error: unknown, status: number) => boolean} */
export const refusedWith = (error, status) => error instanceof ApiError && error.status === status;
