// What an analysis says in words and choices.

import {
    button,
    check,
    choices,
    dropdown,
    field,
    input,
    QUIET,
    setPressed,
    showValue,
    textArea,
} from '../common/controls.js';
import {block, fill, make, paragraph, span} from '../common/dom.js';
import {signed} from '../viewer/geometry.js';
import {MINUTIA_TYPES} from './marking.js';
import {counted, NAMED_POSITIONS, positionName, spelledOut, TEN_FINGERS} from '../common/words.js';

/** @typedef {import('./examination.js').Examination} Examination */

export const VALUES = {identification: 'Identification', exclusion: 'Exclusion only', none: 'None'};
export const USUAL_UNCERTAINTY = 30;
const PATTERNS = spelledOut(['unknown', 'arch', 'tented_arch', 'left_loop', 'right_loop', 'whorl']);
const FIRST_PALM = 20;

/** @type {(title: string, ...body: Child[]) => HTMLElement} */
export const panelSection = (title, ...body) => make('section', {}, make('h2', {}, title), ...body);

/**
 * Draws now, and whenever the work changes.
 * @param {Examination} examination
 * @param {(analysis: Analysis) => unknown} render
 */
export function showing(examination, render) {
    examination.work.changed.on(() => render(examination.analysis));
    render(examination.analysis);
}

/**
 * @param {Examination} examination
 * @param {HTMLInputElement|HTMLTextAreaElement|HTMLSelectElement} control Named for its member of the analysis.
 */
function bound(examination, control) {
    const key = /** @type {'pattern'} */ (control.name);
    control.oninput = () =>
        examination.analyse(
            {[key]: control.value},
            control instanceof HTMLSelectElement ? '' : key,
        );
    showing(
        examination,
        analysis => control.value === analysis[key] || (control.value = analysis[key]),
    );
    return control;
}

/** @param {Examination} examination */
export function assessment(examination) {
    const value = choices('Value', VALUES, chosen => examination.analyse({value: chosen}));
    showing(examination, analysis => (value.value = analysis.value));
    return panelSection(
        'Of value for',
        value.element,
        field('Pattern', bound(examination, dropdown('pattern', PATTERNS))),
        field('Substrate', bound(examination, input('substrate'))),
        field('Development', bound(examination, input('development'))),
        bound(examination, textArea('note', {rows: 1, placeholder: 'Note', ariaLabel: 'Note'})),
    );
}

/**
 * @param {Examination} examination
 * @param {import('./automatic.js').Automatic} automatic
 */
export function featureSummary(examination, automatic) {
    const summary = make('p', {id: 'feature-counts', className: 'grow'}),
        offer = block('row');
    const clear = button('Clear', () => examination.analyse({features: []}), {
        ...QUIET,
        ariaLabel: 'Clear the features',
    });
    const render = () => {
        const {features} = examination.analysis,
            {offered} = automatic;
        const minutiae = features.filter(({type}) => MINUTIA_TYPES.includes(type));
        const accepted = minutiae.filter(({origin}) => origin === 'automatic').length;
        const late = features.filter(each => examination.isLate(each)).length;
        const singular = ['core', 'delta'].map(
            kind =>
                /** @type {const} */ ([features.filter(({type}) => type === kind).length, kind]),
        );
        summary.textContent = [
            `${counted(minutiae.length - accepted, 'minutia', 'minutiae')} marked`,
            accepted && `${accepted} accepted`,
            ...singular.map(([count, kind]) => count && counted(count, kind)),
            late && `${late} late`,
        ]
            .filter(Boolean)
            .join(' · ');
        clear.hidden = features.length === 0;
        fill(
            offer,
            ...(offered.length > 0
                ? [
                      span('grow muted', `Whorl offers ${offered.length} more`),
                      button('Accept all', () => automatic.accept(offered)),
                  ]
                : []),
        );
    };
    showing(examination, render);
    examination.updated.on(render);
    const legend = paragraph(
        'legend',
        span('key automatic', 'Whorl’s'),
        span('key accepted', 'Accepted'),
        span('key marked', 'Marked'),
        span('key late', 'Late'),
    );
    return [block('row', summary, clear), offer, legend];
}

/** @param {Examination} examination */
function positionControls(examination) {
    /** @param {number} position */
    const toggle = position => {
        const {positions} = examination.analysis;
        examination.analyse({
            positions: positions.includes(position)
                ? positions.filter(each => each !== position)
                : [...positions, position],
        });
    };
    const toggleFor = (/** @type {number} */ position, /** @type {string} */ label) =>
        button(label, () => toggle(position), {
            title: positionName(position),
            ariaLabel: positionName(position),
        });
    const fingers = TEN_FINGERS.map(position => toggleFor(position, `${position}`)),
        others = block('row wrap');
    const palms = NAMED_POSITIONS.filter(position => position >= FIRST_PALM).map(position => [
        `${position}`,
        positionName(position),
    ]);
    const palm = dropdown('palm', [['', 'Palm'], ...palms], {ariaLabel: 'Palm'});
    palm.onchange = () => toggle(Number(palm.value));
    showing(examination, ({positions}) => {
        TEN_FINGERS.forEach((position, i) => setPressed(fingers[i], positions.includes(position)));
        fill(
            others,
            ...positions
                .filter(each => !TEN_FINGERS.includes(each))
                .map(each =>
                    Object.assign(toggleFor(each, positionName(each)), {ariaPressed: 'true'}),
                ),
        );
        palm.value = '';
    });
    return [
        block(
            'fingers',
            span('muted', 'Right'),
            ...fingers.slice(0, 5),
            palm,
            span('muted', 'Left'),
            ...fingers.slice(5),
        ),
        others,
    ];
}

/** @param {Examination} examination */
function orientationControls(examination) {
    const number = {type: 'number', step: 'any', className: 'tiny'};
    const degrees = input('degrees', {
        ...number,
        placeholder: 'any',
        ariaLabel: 'Direction of the tip',
        title: 'Counter-clockwise from up',
    });
    const uncertainty = input('uncertainty', {
        ...number,
        min: '0',
        max: '180',
        ariaLabel: 'Uncertainty of the direction',
    });
    degrees.onchange = uncertainty.onchange = () =>
        uncertainty.reportValidity() &&
        examination.analyse({
            orientation: degrees.value
                ? {
                      degrees: signed(degrees.valueAsNumber),
                      uncertainty: uncertainty.valueAsNumber || USUAL_UNCERTAINTY,
                  }
                : null,
        });
    showing(examination, ({orientation}) => {
        showValue(degrees, orientation?.degrees ?? '');
        showValue(uncertainty, orientation?.uncertainty ?? '');
        uncertainty.disabled = !orientation;
    });
    return block(
        'field',
        span('', 'Tip points'),
        block('row muted', degrees, '° from up, ±', uncertainty, '°'),
    );
}

/** @param {Examination} examination */
export function steering(examination) {
    const light = input('light_ridges', {
        onchange: () => examination.analyse({light_ridges: light.checked}),
    });
    showing(examination, analysis => (light.checked = analysis.light_ridges));
    const reversals = [
        block('field', span('', 'Tonal reversal'), check('Ridges are light', light)),
        field(
            'Lateral reversal',
            bound(examination, dropdown('mirrored', {no: 'No', yes: 'Yes', maybe: 'Perhaps'})),
        ),
    ];
    if (examination.mark.blind)
        return panelSection('How it lies', orientationControls(examination), ...reversals);
    return panelSection(
        'For the search',
        ...positionControls(examination),
        orientationControls(examination),
        ...reversals,
        field(
            'Minutiae',
            bound(
                examination,
                dropdown('searched', {automatic: 'Whorl’s', marked: 'Mine, if four or more'}),
            ),
        ),
    );
}
