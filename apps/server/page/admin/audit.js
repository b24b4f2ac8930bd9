// The audit log, newest first.

import {post} from '../common/api.js';
import {button, field, input} from '../common/controls.js';
import {present} from '../common/dialogs.js';
import {make, paragraph, span} from '../common/dom.js';
import {factList, page, pagedList, table} from '../common/lists.js';
import {withProgress} from '../common/tasks.js';
import {counted} from '../common/words.js';

/**
 * @typedef {object} Entry
 * @property {number} entry
 * @property {string} time
 * @property {string} actor
 * @property {string} kind
 * @property {number|null} person
 * @property {string|null} id
 * @property {object|null} details
 */

/** @param {Entry} entry */
function entryRow(entry) {
    const {time, actor, kind, person, id, details} = entry;
    const brief = Object.entries(details ?? {})
        .map(
            ([key, value]) => `${key} ${typeof value === 'string' ? value : JSON.stringify(value)}`,
        )
        .join(' · ');
    const whole = () =>
        present(
            {title: `Entry ${entry.entry}`, size: 'medium'},
            make('pre', {className: 'digest'}, JSON.stringify(entry, null, 2)),
        );
    return [
        button(`${entry.entry}`, whole, {className: 'quiet link', title: 'Show the whole entry'}),
        span('unbroken', time.slice(0, 19).replace('T', ' ')),
        actor,
        kind,
        id ?? (person && span('muted', 'Erased')),
        span('muted brief', brief),
    ];
}

/** @param {AbortSignal} signal */
async function verifyChain(signal) {
    const {whole, entries, head, first_bad, fault} = await withProgress(
        'Checking the log',
        signal,
        options => post('audit/verify', {}, options),
    );
    if (whole)
        present(
            {title: 'The log is intact', size: 'medium'},
            factList({
                Checked: counted(entries, 'entry', 'entries'),
                Head: paragraph('digest', head),
            }),
        );
    else
        present(
            {title: 'The log is broken', size: 'medium'},
            paragraph('problem', `Entry ${first_bad}: ${fault}`),
        );
}

/** @param {Visit} visit */
export async function auditScreen(visit) {
    const filters = [
        input('actor', {placeholder: 'Who', ariaLabel: 'Who'}),
        input('kind', {placeholder: 'Kind, such as search', ariaLabel: 'Kind'}),
        field('From', input('since', {type: 'date'})),
        field('to', input('until', {type: 'date'})),
    ];
    const show = (/** @type {Entry[]} */ entries) =>
        table(
            ['Entry', 'Time, UTC', 'Who', 'Kind', 'Person', 'Details'],
            entries.map(entryRow),
            'No entry fits that.',
        );
    return page(
        'Audit log',
        [button('Check the chain', () => verifyChain(visit.signal))],
        await pagedList(visit, {route: 'audit', key: 'entries', cursor: 'before', filters, show}),
    );
}
