// The frame of a screen of lists, its tables, and paging through what the server lists.

import {get} from './api.js';
import {answersOf, button} from './controls.js';
import {block, fill, make, paragraph, span} from './dom.js';
import {Latest} from './latest.js';
import {attempt} from './notices.js';
import {remember} from './router.js';

const PAGE_SIZE = 25,
    TYPING_MS = 250;

/** @type {(title: Child, actions: Child[], ...body: Child[]) => HTMLElement} */
export const page = (title, actions, ...body) =>
    block(
        'page',
        block(
            'sheet',
            block('row page-head', make('h1', {className: 'grow'}, title), ...actions),
            ...body,
        ),
    );

/** @type {(title: Child, actions: Child[], ...body: Child[]) => HTMLElement} */
export const card = (title, actions, ...body) =>
    make(
        'section',
        {className: 'card'},
        make('header', {className: 'row'}, make('h2', {className: 'grow'}, title), ...actions),
        ...body,
    );

/** @param {string} text */
export const nothing = text => paragraph('nothing', text);

/** @param {Record<string, Child>} facts Those that are empty are left out. */
export function factList(facts) {
    const given = Object.entries(facts).filter(([, value]) => value);
    return make(
        'dl',
        {className: 'facts'},
        ...given.flatMap(([name, value]) => [
            make('dt', {}, name),
            make('dd', {dir: 'auto'}, value),
        ]),
    );
}

/**
 * @param {string[]} headings An empty one is a column of actions.
 * @param {Child[][]} rows
 * @param {string} ifEmpty
 */
export function table(headings, rows, ifEmpty = '') {
    if (rows.length === 0) return nothing(ifEmpty);
    const cell = (/** @type {Child} */ content, /** @type {number} */ column) =>
        make(
            'td',
            {className: headings[column] ? '' : 'actions'},
            typeof content === 'string' ? make('bdi', {}, content) : content,
        );
    return make(
        'table',
        {},
        make('thead', {}, make('tr', {}, ...headings.map(text => make('th', {}, text)))),
        make('tbody', {}, ...rows.map(cells => make('tr', {}, ...cells.map(cell)))),
    );
}

/**
 * @typedef {object} Listing
 * @property {string} route
 * @property {string} [key] Of the list in the answer, if it is not the route's name.
 * @property {string} [cursor] The field that takes the answer's `next`.
 * @property {HTMLElement[]} [filters] Controls named for the route's fields.
 * @property {(items: any[]) => HTMLElement} show
 */

/**
 * A list under its filters, which are kept in the address.
 * @param {Visit} visit
 * @param {Listing} listing
 */
export async function pagedList(
    {query},
    {route, key = route, cursor = 'after', filters = [], show},
) {
    const form = make(
        'form',
        {className: 'row filters', role: 'search', hidden: filters.length === 0},
        ...filters,
    );
    const list = block('card'),
        pager = block('row pager'),
        latest = new Latest();
    for (const control of form.elements)
        if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement)
            control.value = query.get(control.name) ?? '';

    /** @param {unknown[]} trail The cursors of the pages after the first, up to this one. */
    async function load(trail) {
        const fields = {...answersOf(form), [cursor]: trail.at(-1), limit: PAGE_SIZE};
        const answer = await latest.run(signal => get(route, fields, {signal}));
        fill(list, show(answer[key]));
        pager.hidden = trail.length === 0 && answer.next === null;
        fill(
            pager,
            button('Previous', () => load(trail.slice(0, -1)), {disabled: trail.length === 0}),
            span('muted', `Page ${trail.length + 1}`),
            button('Next', () => load([...trail, answer.next]), {disabled: answer.next === null}),
        );
    }

    let typing = 0;
    form.onsubmit = event => event.preventDefault();
    form.oninput = () => {
        clearTimeout(typing);
        typing = setTimeout(
            () =>
                form.isConnected &&
                attempt(() => {
                    remember(answersOf(form));
                    return load([]);
                }),
            TYPING_MS,
        );
    };
    await load([]);
    return block('stack', form, list, pager);
}
