// Calls to the server, with its refusals put in an examiner's words.

import {Signal} from './signal.js';
import {megabytes} from './words.js';

const ROOT = 'api/v1/';
const UNREACHABLE = 0, UNAUTHORIZED = 401, TOO_LARGE = 413, BUSY = 503;
export const CONFLICT = 409, UNKNOWN_FORMAT = 415;
const BUSY_PAUSES_MS = [500, 1500];

export const access = {
    token: '',
    bodyBytes: Infinity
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

const unknownToken = () => new ApiError(UNAUTHORIZED, 'The server does not know that token.');

/** @param {string} what */
function tooLarge(what) {
    return new ApiError(
        TOO_LARGE,
        `${what} is larger than the ${megabytes(access.bodyBytes)} that this server accepts. ` +
            'Crop it, or ask the administrator to raise the limit.');
}

/** @param {Response} response */
async function refusal(response) {
    if (response.status === UNAUTHORIZED) return unknownToken();
    if (response.status === BUSY)
        return new ApiError(BUSY, 'The server is busy. Nothing is lost: try again in a moment.');
    const answer = await response.json().catch(() => null);
    if (response.status === TOO_LARGE && answer?.error?.code !== 'over_limit')
        return tooLarge('The file');
    return new ApiError(
        response.status, answer?.error?.message ?? `The server answered ${response.status}.`);
}

/** @typedef {{signal?: AbortSignal, token?: string}} CallOptions */

/**
 * @param {string} path
 * @param {RequestInit} request
 * @param {CallOptions} options
 */
async function call(path, request, {signal, token}) {
    const bearer = token ?? access.token;
    if (!/^[ -~]+$/.test(bearer)) throw unknownToken();  // no header could carry it
    const headers = {...request.headers, Authorization: `Bearer ${bearer}`};
    const send = () => fetch(ROOT + path, {...request, headers, signal}).catch(() => {
        signal?.throwIfAborted();
        throw new ApiError(
            UNREACHABLE, 'The server cannot be reached. Your work is still here: try again.');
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

/** @param {Fields} fields */
const given = fields => Object.entries(fields).filter(([, value]) => (value ?? '') !== '');

/**
 * @param {string} path
 * @param {Fields} fields
 * @param {CallOptions} options
 */
export function get(path, fields = {}, options = {}) {
    const query = given(fields).map(([name, value]) => `${name}=${encodeURIComponent(`${value}`)}`);
    return call(query.length > 0 ? `${path}?${query.join('&')}` : path, {}, options);
}

/**
 * Sends a form if a field is a file, and JSON otherwise. Empty fields are left out.
 * @param {string} path
 * @param {Fields} fields
 * @param {CallOptions} options
 */
export async function post(path, fields, options = {}) {
    const entries = given(fields);
    if (!entries.some(([, value]) => value instanceof File)) {
        const body = JSON.stringify(Object.fromEntries(entries));
        const headers = {'Content-Type': 'application/json'};
        return call(path, {method: 'POST', body, headers}, options);
    }
    const body = new FormData();
    for (const [name, value] of entries) {
        if (value instanceof File) checkSize(value);
        body.append(name, value instanceof File ? value : String(value));
    }
    return call(path, {method: 'POST', body}, options);
}

/**
 * A browser reports a refusal in mid-upload as a broken connection, so the page refuses first.
 * @param {File} file
 */
export function checkSize(file) {
    if (file.size > access.bodyBytes) throw tooLarge(file.name);
}

/** @param {Promise<Response>} response */
export const json = async response => (await response).json();
/** @param {Promise<Response>} response */
export const blob = async response => (await response).blob();
/** @param {Promise<Response>} response */
export const bitmap = async response => createImageBitmap(await blob(response));
