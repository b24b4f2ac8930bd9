// The dialogs that open a case and change what is said of it.

import {get, post} from '../common/api.js';
import {field, input, textArea} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {make} from '../common/dom.js';
import {go, refresh} from '../common/router.js';
import {ownName} from '../common/session.js';

/** @type {(id: string, values: string[]) => HTMLElement} */
export const suggestions = (id, values) =>
    make('datalist', {id}, ...values.map(value => make('option', {value})));

/** @type {(control: HTMLInputElement, list: HTMLElement) => HTMLInputElement} */
export function suggesting(control, list) {
    control.setAttribute('list', list.id);
    return control;
}

/** @param {{title: string, owner: string|null, note: string}} details */
async function detailFields({title, owner, note}) {
    const examiners = suggestions('examiners', (await get('examiners')).examiners);
    return [
        field('Title', input('title', {value: title})),
        field('Owner', suggesting(input('owner', {value: owner ?? '', required: true}), examiners)),
        examiners,
        field('Note', textArea('note', {value: note})),
    ];
}

export async function openCase() {
    const body = [
        field('Case number', input('case', {required: true})),
        ...(await detailFields({title: '', owner: ownName(), note: ''})),
    ];
    return ask({title: 'New case', verb: 'Open the case', body}, async answers =>
        go(`cases/${(await post('cases', answers)).number}`),
    );
}

/** @param {Case} shown */
export async function editCase(shown) {
    const question = {title: 'Details of the case', verb: 'Save', body: await detailFields(shown)};
    if (await ask(question, answers => post(`cases/${shown.number}`, answers, {keepEmpty: true})))
        refresh();
}

/**
 * @param {Case} shown
 * @param {{name: string, description: string}} [exhibit] By default a new one.
 */
export async function editExhibit(shown, exhibit) {
    const body = [
        field(
            'Name',
            input('name', {required: true, value: exhibit?.name ?? '', readOnly: Boolean(exhibit)}),
        ),
        field('Description', textArea('description', {value: exhibit?.description ?? ''})),
    ];
    const question = {title: exhibit ? 'Describe the exhibit' : 'New exhibit', verb: 'Save', body};
    if (
        await ask(question, answers =>
            post(`cases/${shown.number}/exhibits`, answers, {keepEmpty: true}),
        )
    )
        refresh();
}

export async function editLetterhead() {
    const {heading} = await get('laboratory');
    const body = [
        field(
            'The laboratory’s name and address',
            textArea('heading', {value: heading ?? '', rows: 4}),
        ),
    ];
    return ask({title: 'Heading of case reports', verb: 'Save', body}, answers =>
        post('laboratory', answers, {keepEmpty: true}),
    );
}
