// The bar above a mark's screens: where it belongs, the steps of its examination, and whether all
// is saved.

import {CONFLICT, post, refusedWith} from '../common/api.js';
import {button, link, tag} from '../common/controls.js';
import {block, fill, make, quoted, span} from '../common/dom.js';
import {icon} from '../common/icons.js';
import {explain} from '../common/notices.js';
import {go, mayLeave, refresh} from '../common/router.js';
import {may} from '../common/session.js';
import {novelty} from '../common/signal.js';
import {MARK_STATES} from '../common/words.js';

/** @typedef {import('./examination.js').Examination} Examination */

/**
 * Only a dispute has a colour, so that no conclusion looks like the good one.
 * @param {{state: string}} mark
 */
export const stateTag = ({state}) => tag(MARK_STATES[state], state === 'dispute' ? 'caution' : '');

/** @param {...Child} crumbs */
export const trail = (...crumbs) =>
    make('nav', {className: 'trail', ariaLabel: 'Where this is'}, ...crumbs);

/** @param {Mark} mark */
function whereabouts(mark) {
    const [review] = mark.reviews;
    const task =
        review &&
        `${review.blind ? 'Blind' : 'Open'} ${review.kind === 'dispute' ? 'review of a dispute' : 'verification'}`;
    const release =
        review &&
        button(
            'Release',
            async () => {
                if (!(await mayLeave())) return;
                await post(`reviews/${review.review}/release`);
                go('verification');
            },
            {title: 'Put it back in the queue'},
        );
    if (mark.blind)
        return [trail(link('verification', 'Verification'), make('h1', {}, task)), release];
    const home = `cases/${mark.case_number}`;
    const place = mark.case_number
        ? [
              link(home, quoted(mark.case)),
              link(`${home}/images/${mark.image}`, quoted(mark.exhibit)),
          ]
        : [];
    return [
        trail(...place, make('h1', {}, quoted(mark.name ?? `Mark ${mark.mark}`))),
        task ? tag(task, 'accent') : stateTag(mark),
        release,
    ];
}

/**
 * @param {Mark} mark
 * @param {string} current
 */
function steps(mark, current) {
    /** @type {(label: string, address: string, barrier: string|false) => HTMLElement} */
    const step = (label, address, barrier) =>
        barrier
            ? make('span', {title: barrier}, icon('lock'), label)
            : Object.assign(link(`marks/${mark.mark}${address}`, label), {
                  ariaCurrent: label === current ? 'step' : null,
              });
    return make(
        'nav',
        {className: 'steps', ariaLabel: 'Steps', hidden: !may('examine')},
        step('Analysis', '', false),
        step('Comparison', '/comparison', !mark.frozen && 'Freeze your analysis first'),
        step(
            'Conclusions',
            '/conclusions',
            (mark.blind || (mark.reviews.length > 0 && !mark.frozen)) &&
                'Your own examination comes first',
        ),
    );
}

/** @param {Examination} examination */
function saveProblem(examination) {
    const {problem} = examination;
    const remedies = refusedWith(problem, CONFLICT)
        ? [button('Keep mine', () => examination.saveOver()), button('Load what is saved', refresh)]
        : [];
    return [span('grow', make('b', {}, 'Not saved. '), explain(problem)), ...remedies];
}

/**
 * @param {Mark} mark
 * @param {string} current
 * @param {...Child} extras
 */
export const markHeading = (mark, current, ...extras) =>
    block(
        'heading',
        block('row', ...whereabouts(mark)),
        steps(mark, current),
        block('row end', ...extras),
    );

/**
 * @param {Examination} examination
 * @param {string} current
 * @param {...Child} actions
 */
export function workHeading(examination, current, ...actions) {
    const status = make('span', {className: 'muted', id: 'saved', role: 'status'});
    const bar = block(''),
        banner = make('div', {className: 'row banner', role: 'alert'});
    const isNew = novelty();
    const render = () => {
        const {mark, problem, unsaved} = examination;
        if (isNew(mark.state, mark.frozen, problem && explain(problem))) {
            fill(bar, markHeading(mark, current, status, ...actions));
            fill(banner, ...(problem ? saveProblem(examination) : []));
        }
        status.textContent = !unsaved ? 'Saved' : problem ? 'Not saved' : 'Saving…';
    };
    examination.updated.on(render);
    examination.work.changed.on(render);
    render();
    return block('', bar, banner);
}
