// The history of adjustments of a picture. The server applies and words each step.

import {get} from '../common/api.js';
import {button, dropdown, field, iconButton, input, QUIET} from '../common/controls.js';
import {block, make, paragraph, span} from '../common/dom.js';
import {overlap} from './geometry.js';
import {attempt, notify} from '../common/notices.js';
import {withProgress} from '../common/tasks.js';

/** @typedef {import('./viewer.js').Viewer} Viewer */

const CHANNELS = {
    'channel:red': 'Red',
    'channel:green': 'Green',
    'channel:blue': 'Blue',
    'channel:grey': 'Grey',
};
const FILTERS = {
    stretch: 'Auto levels',
    contrast: 'Local contrast',
    flatten: 'Even lighting',
    pattern: 'Remove pattern',
    sharpen: 'Sharpen',
    smooth: 'Smooth',
};
const HISTOGRAM = {
    width: 256,
    height: 44,
    colours: ['#ff5a5f', '#3ddc84', '#4c9aff'],
    grey: '#9ba7b6',
};

/** @param {number[][]} channels */
function histogram(channels) {
    const {width, height} = HISTOGRAM,
        canvas = make('canvas', {width, height, className: 'histogram'});
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    const most = Math.sqrt(Math.max(...channels.flat()));
    context.globalCompositeOperation = 'lighter';
    channels.forEach((counts, channel) => {
        context.fillStyle = channels.length > 1 ? HISTOGRAM.colours[channel] : HISTOGRAM.grey;
        counts.forEach((count, x) =>
            context.fillRect(x, height, 1, (-height * Math.sqrt(count)) / most),
        );
    });
    return canvas;
}

/** @param {(step: string) => unknown} add */
function levelControls(add) {
    const [black, white, gamma] = [
        ['black', '0'],
        ['white', '100'],
        ['gamma', '1'],
    ].map(([name, value]) => input(name, {type: 'number', step: 'any', value, className: 'tiny'}));
    return block(
        'row levels',
        field('Black %', black),
        field('White %', white),
        field('Gamma', gamma),
        button('Apply', () => add(`levels:${black.value},${white.value},${gamma.value}`)),
    );
}

/**
 * @param {Viewer} viewer
 * @param {AbortSignal} signal
 * @param {(adjust: string) => void} keep Hears of each change, once it is shown.
 */
export function adjustmentControls(viewer, signal, keep) {
    const {picture} = viewer;
    if (!picture || picture.blank) return [];
    const {facts} = picture,
        steps = picture.adjust.split(' ').filter(Boolean);

    /** @param {string[]} wanted */
    const apply = async wanted => {
        await picture.load(wanted.join(' '), signal);
        if (viewer.picture === picture) keep(picture.adjust);
    };
    const add = (/** @type {string} */ step) => apply([...steps, step]);
    const bestMix = async () => {
        const roi = viewer.focus.flatMap(({x, y}) => [Math.round(x), Math.round(y)]).join();
        const {adjust} = await withProgress('Trying the channels', signal, options =>
            get(
                `${picture.path}/best_mix`,
                {...picture.source, adjust: picture.adjust, roi},
                options,
            ),
        );
        return adjust
            ? add(adjust)
            : notify('No mix of the channels shows the ridges better than grey.');
    };
    const crop = async () => {
        await add(`crop:${overlap(viewer.sight, facts.area) ?? facts.area}`);
        viewer.fit();
    };
    const channel = dropdown('channel', {'': 'Channel…', ...CHANNELS}, {ariaLabel: 'Channel'});
    channel.onchange = () => attempt(() => add(channel.value));
    const script = input('steps', {
        value: picture.adjust,
        ariaLabel: 'The steps as text',
        placeholder: 'Type or paste steps',
    });
    script.onchange = () => attempt(() => apply([script.value.trim()]));
    const history = facts.adjustments.map((words, i) =>
        make(
            'li',
            {},
            span('grow', words),
            iconButton('close', `Remove step ${i + 1}`, () => apply(steps.toSpliced(i, 1))),
        ),
    );

    return [
        facts.channels > 1 &&
            block(
                'row even',
                channel,
                !picture.path.startsWith('prints/') && button('Best mix', bestMix),
            ),
        block(
            'pairs-of',
            ...Object.entries(FILTERS).map(([step, label]) => button(label, () => add(step))),
            button('Crop to view', crop),
            button('Reverse tones', () => add('invert')),
        ),
        histogram(facts.histogram),
        levelControls(add),
        block(
            'row',
            make('h3', {className: 'grow'}, 'History'),
            steps.length > 0 && button('Back to original', () => apply([]), QUIET),
        ),
        steps.length > 0
            ? make('ol', {className: 'history'}, ...history)
            : paragraph('muted', 'As it was taken. The original is never changed.'),
        script,
    ];
}
