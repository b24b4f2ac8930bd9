// Freezing an analysis, and whether new prints are searched against the mark.

import {get, post} from '../common/api.js';
import {VALUES} from './analysis-panel.js';
import {button, check, input, link, PRIMARY, QUIET} from '../common/controls.js';
import {ask, present} from '../common/dialogs.js';
import {block, fill, make, paragraph, span} from '../common/dom.js';
import {table} from '../common/lists.js';
import {newFeature} from './marking.js';
import {notify} from '../common/notices.js';
import {go} from '../common/router.js';
import {withProgress} from '../common/tasks.js';
import {novelty} from '../common/signal.js';
import {counted, minute} from '../common/words.js';

/** @typedef {import('./examination.js').Examination} Examination */

/**
 * @param {Examination} examination
 * @param {string} step
 * @param {Fields} fields
 */
async function register(examination, step, fields) {
    /** @type {Mark} */
    const mark = await withProgress('Searching the prints on file', null, options =>
        post(`${examination.path}/${step}`, fields, options),
    );
    if (mark.latent_search?.error)
        notify(`The mark is not searched: ${mark.latent_search.error.message}`, 'warning');
    examination.update(mark);
}

/** @param {Examination} examination */
export async function freeze(examination) {
    const {mark, analysis} = examination;
    if (mark.frozen) return go(`${examination.path}/comparison`);
    if (!analysis.value) throw new Error('Say first what the mark is of value for.');
    const reviewing = mark.reviews.length > 0,
        ofValue = analysis.value !== 'none';
    const value = ofValue
        ? `Of value for ${VALUES[/** @type {'none'} */ (analysis.value)].toLowerCase()}`
        : 'Of no value';
    const body = [
        paragraph('', `${value}, with ${counted(analysis.features.length, 'feature')}.`),
        paragraph(
            'muted',
            'This is kept for good as what you saw before any known print. ' +
                'Features that you add or change later are reported as late.',
        ),
        ofValue &&
            !reviewing &&
            !mark.registered &&
            check(
                'Search every print, now and in future, against it',
                input('register', {checked: true}),
            ),
    ];
    const frozen = await ask({title: 'Freeze the analysis?', verb: 'Freeze', body}, async answers =>
        register(examination, 'freeze', {
            version: await examination.save(),
            no_search: !answers.register,
        }),
    );
    if (frozen && (ofValue || reviewing)) go(`${examination.path}/comparison`);
}

/** @param {Examination} examination */
async function showRevisions(examination) {
    const path = `latents/${examination.mark.mark}`;
    /** @param {number} revision */
    const adopt = async revision => {
        const {
            markup: {minutiae, region: _, ...steering},
            adjust,
        } = await get(path, {revision});
        const features = (minutiae ?? []).map((/** @type {Minutia} */ each) =>
            newFeature(each, 'marked', 'high'),
        );
        examination.analyse({
            ...steering,
            adjustments: adjust ?? '',
            ...(minutiae && {features}),
            searched: minutiae ? 'marked' : 'automatic',
        });
        box.close();
    };
    /** @type {{revisions: {revision: number, saved: string, author: string|null}[]}} */
    const {revisions} = await get(path);
    const rows = revisions.map(({revision, saved, author}) => [
        `${revision}`,
        minute(saved),
        author,
        button('Load', () => adopt(revision)),
    ]);
    const box = present(
        {title: 'Markup that was registered', size: 'medium'},
        table(['Revision', 'Saved', 'By', ''], rows),
        paragraph('muted', 'Load puts a revision in place of your markup. Undo brings yours back.'),
    );
}

/** @param {Examination} examination */
export function registrationFooter(examination) {
    const footer = make('footer');
    /** @param {boolean} registered */
    const set = async registered => {
        await examination.save();
        await register(examination, 'registration', {registered});
        notify(
            registered ? 'Every print is now searched against this markup.' : 'The mark is parked.',
        );
    };
    const isNew = novelty();
    const render = () => {
        const {frozen, registered, reviews} = examination.mark;
        if (!isNew(frozen, registered)) return;
        const revisions =
            registered && button('Revisions', () => showRevisions(examination), QUIET);
        const searching = registered
            ? [
                  button('Update', () => set(true), {
                      title: 'Search the present markup and scale instead',
                  }),
                  button('Park', () => set(false)),
              ]
            : [
                  button('Register', () => set(true), {
                      title: 'Search every print, now and in future, against it',
                  }),
              ];
        fill(
            footer,
            frozen &&
                reviews.length === 0 &&
                block(
                    'row',
                    span('grow muted', registered ? 'Registered' : 'Not searched'),
                    revisions,
                    ...searching,
                ),
            block(
                'row',
                span(
                    'grow muted',
                    frozen ? `Frozen ${minute(frozen)}` : 'Freeze it to go on to comparison.',
                ),
                !frozen && revisions,
                frozen
                    ? link(`${examination.path}/comparison`, 'Compare', 'button primary')
                    : button('Freeze…', () => freeze(examination), {
                          ...PRIMARY,
                          title: 'Ctrl+Enter',
                      }),
            ),
        );
    };
    examination.updated.on(render);
    render();
    return footer;
}
