// The screen of analysis: the mark alone.

import {get} from '../common/api.js';
import {
    assessment,
    featureSummary,
    panelSection,
    showing,
    steering,
    USUAL_UNCERTAINTY,
} from './analysis-panel.js';
import {Automatic} from './automatic.js';
import {button, dropdown, field, iconButton, link, setPressed} from '../common/controls.js';
import {block, fill, make, span} from '../common/dom.js';
import {showMark} from './evidence.js';
import {Examination} from './examination.js';
import {saveEfs} from './exports.js';
import {featureControls, featureTools, wholeBearing} from './feature-tools.js';
import {bounds, cornersOf, signed, stepped} from '../viewer/geometry.js';
import {workHeading} from './heading.js';
import {Marking} from './marking.js';
import {addViewShortcuts, Pane} from '../viewer/pane.js';
import {CLARITY_COLOURS, COLOURS} from '../viewer/pen.js';
import {freeze, registrationFooter} from './registration.js';
import {addShortcuts} from '../common/shortcuts.js';
import {lineTool, polygonTool, toolBar} from '../viewer/tools.js';

const CLARITY = [
    'Background',
    'Ridge flow debatable',
    'Minutiae debatable',
    'Minutiae certain',
    'Ridge edges certain',
];
const USUAL_CLARITY = 3;
/** In screen pixels. */
const TIP_ARROW = 46;

/** @param {Examination} examination */
function clarityControls(examination) {
    const level = dropdown(
        'level',
        CLARITY.map((words, i) => [`${i}`, `${i} ${words}`]),
    );
    level.selectedIndex = USUAL_CLARITY;
    const areas = block('row wrap');
    showing(examination, ({clarity}) =>
        fill(
            areas,
            ...clarity.map((area, i) => {
                const remove = iconButton('close', `Remove area ${i + 1}`, () =>
                    examination.analyse({clarity: clarity.toSpliced(i, 1)}),
                );
                const chip = span('chip', CLARITY[area.level], remove);
                chip.style.borderLeftColor = CLARITY_COLOURS[area.level];
                return chip;
            }),
        ),
    );
    return {level, controls: [field('Clarity tool', level), areas]};
}

/**
 * @param {import('../viewer/pen.js').Pen} pen
 * @param {import('../viewer/viewer.js').Viewer} viewer
 * @param {Examination} examination
 */
function paintGround(pen, viewer, {mark: {region}, analysis: {clarity, orientation}}) {
    const sheet = cornersOf(viewer.picture?.facts.area ?? []);
    pen.spotlight(region, sheet);
    pen.outline(region, COLOURS.outline);
    for (const area of clarity) {
        pen.clarity([area.region], area.level);
        pen.outline(area.region, CLARITY_COLOURS[area.level]);
    }
    if (!orientation) return;
    const {left, top} = bounds(region.length > 0 ? region : sheet),
        length = viewer.inImagePixels(TIP_ARROW);
    const middle = {x: left + length, y: top + length},
        heading = orientation.degrees + 90;
    pen.arrow(
        stepped(middle, heading, -length / 2),
        stepped(middle, heading, length / 2),
        COLOURS.outline,
    );
}

/** @param {Marking} marking */
function stepThrough(marking) {
    /** @param {number} by */
    const step = by => () => {
        const features = marking.features('mark'),
            now = features.findIndex(each => each === marking.selected);
        const next = features.at((now < 0 ? Math.min(by, 0) : now + by) % features.length);
        if (!next) return;
        marking.select({side: 'mark', id: next.id});
        marking.viewerOf('mark').reveal(next);
    };
    return {'N': step(1), 'Shift+N': step(-1)};
}

/** @param {Visit} visit */
export async function analysisScreen({numbers: [number], signal}) {
    const examination = new Examination(await get(`marks/${number}`, {}, {signal}), signal),
        {mark} = examination;
    const pane = new Pane('Mark', signal),
        {viewer} = pane;
    const scale = await showMark(examination, pane),
        active = addViewShortcuts([pane]);
    const marking = new Marking(examination, [viewer]),
        automatic = new Automatic(examination);
    const clarity = clarityControls(examination);

    marking.offered = () => automatic.offered;
    marking.accept = (side, index) =>
        marking.select({side, id: automatic.accept([automatic.offered[index]])[0].id});
    pane.paint = pen => {
        automatic.paintClarity(pen);
        paintGround(pen, viewer, examination);
        marking.paint(pen, 'mark');
    };
    const tools = toolBar([pane], active, {
        ...featureTools(marking),
        clarity: {
            label: 'Clarity',
            key: 'Q',
            hint: 'Choose a level in the panel, click the corners of the area, and press Enter.',
            make: () =>
                polygonTool(viewer, region =>
                    examination.analyse({
                        clarity: [
                            ...examination.analysis.clarity,
                            {level: clarity.level.selectedIndex, region},
                        ],
                    }),
                ),
        },
        tip: {
            label: 'Tip',
            key: 'U',
            hint: 'Drag from the base of the finger towards its tip.',
            make: () =>
                lineTool(viewer, (from, to) =>
                    examination.analyse({
                        orientation: {
                            degrees: signed(wholeBearing(from, to) - 90),
                            uncertainty:
                                examination.analysis.orientation?.uncertainty ?? USUAL_UNCERTAINTY,
                        },
                    }),
                ),
        },
    });

    const minutiae = button('Whorl’s minutiae', () => automatic.toggle('minutiae'), {
        title: 'Show or hide (W)',
    });
    const map = button('Whorl’s clarity map', () => automatic.toggle('clarity'), {
        title: 'Show or hide (Shift+Q)',
    });
    showing(examination, () => {
        setPressed(minutiae, automatic.shown.minutiae);
        setPressed(map, automatic.shown.clarity);
    });
    addShortcuts(
        'Analysis',
        [
            {does: 'Next, previous feature', keys: stepThrough(marking)},
            {
                does: 'Whorl’s minutiae, clarity map',
                keys: {'W': () => minutiae.click(), 'Shift+Q': () => map.click()},
            },
            {does: 'Freeze, and compare', keys: {'Ctrl+Enter': () => freeze(examination)}},
            ...(mark.blind
                ? []
                : [{does: 'Save as EFS', keys: {'Ctrl+S': () => saveEfs(examination)}}]),
        ],
        signal,
    );

    pane.bar.append(
        span(
            'group end',
            scale,
            Boolean(mark.case_number) &&
                link(`cases/${mark.case_number}/images/${mark.image}`, 'Scale and outline'),
        ),
    );
    const sections = [
        assessment(examination),
        panelSection('Features', ...featureSummary(examination, automatic), ...clarity.controls),
        steering(examination),
    ];
    return block(
        'bench',
        workHeading(
            examination,
            'Analysis',
            !mark.blind && button('Save EFS…', () => saveEfs(examination)),
        ),
        block(
            'tool-bar',
            block('group', ...tools.buttons),
            ...featureControls(marking, active),
            block('group end', minutiae, map),
        ),
        block(
            'columns',
            pane.element,
            make(
                'aside',
                {className: 'panel', ariaLabel: 'Analysis'},
                block('scrolling', ...sections),
                registrationFooter(examination),
            ),
        ),
    );
}
