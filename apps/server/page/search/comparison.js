// The latent and a candidate side by side, aligned, under one camera.

import {Camera} from '../viewer/camera.js';
import {candidate, candidateChanged, stepCandidate} from './candidates.js';
import {latentImage} from '../latent/derived.js';
import {input, make, part, quoted} from '../common/dom.js';
import {alignment, bearing, distance, mapped, nearest, signed, stepped} from '../viewer/geometry.js';
import {latent, latentChanged} from '../latent/latent.js';
import {Latest} from '../common/latest.js';
import {look, lookChanged, lookFilter} from '../viewer/display.js';
import {attempt} from '../common/notices.js';
import {COLOURS, REACH} from '../viewer/pen.js';
import {currentScreen, hint, screenChanged} from '../common/screens.js';
import {result} from './search.js';
import {cycled} from '../latent/selection.js';
import {addShortcuts} from '../common/shortcuts.js';
import {loadPrint} from '../gallery/stored-print.js';
import {addViewBar, arrowKeys, scrollView, viewWarnings} from '../viewer/view-bar.js';
import {Viewer} from '../viewer/viewer.js';
import {counted, describeMinutia, odds, positionName} from '../common/words.js';

/** @typedef {keyof Pair} Side */

/** Around the paired minutiae, when fitting: about five ridges, at the common scale. */
const FIT_MARGIN = 50;
/** Below this, the estimate goes beyond the non-mates that it was measured on. */
const LEAST_MEASURED_FMR = 1e-4;

const camera = new Camera();
const viewers = {
    probe: new Viewer(part('probe-viewer'), camera),
    print: new Viewer(part('print-viewer'), camera),
};
const loading = new Latest();

/** @type {import('../gallery/stored-print.js').PrintScene|null} */
let print = null;
/** The index of the highlighted pair, or -1. */
let chosen = -1;
/** @type {{side: Side, onPlane: Point}|null} */
let pointer = null;

/** @param {Side} side */
const paired = side => candidate?.paired_minutiae.map(pair => pair[side]) ?? [];

/**
 * @param {Side} side
 * @param {import('../viewer/pen.js').Pen} pen
 */
function paint(side, pen) {
    const {scene} = viewers[side], pairs = paired(side);
    if (look.marks) {
        const region = side === 'probe' ? result?.work.region ?? [] : [];
        if (region.length > 0) pen.line([...region, region[0]], COLOURS.region);
        // Without an image, the unpaired minutiae are all that there is to see.
        if (input('unpaired').checked || !scene?.image)
            for (const minutia of (side === 'probe' ? result?.probe : print)?.minutiae ?? [])
                if (pairs.every(each => distance(each, minutia) > 0))
                    pen.minutia(minutia, COLOURS.ending, {faint: true});
        for (const minutia of pairs) pen.minutia(minutia, COLOURS.paired);
        if (pairs[chosen]) pen.minutia(pairs[chosen], COLOURS.chosen, {bold: true});
        pen.numbers(pairs, chosen);
    }
    if (scene && pointer && pointer.side !== side && (chosen < 0 || !look.marks))
        pen.cross(mapped(scene.placement.inverse(), pointer.onPlane), COLOURS.chosen);
}

/** @param {number} index */
function highlight(index) {
    chosen = index;
    for (const viewer of Object.values(viewers)) viewer.redraw();
    if (currentScreen !== 'compare' || !candidate) return;
    const pair = candidate.paired_minutiae[chosen];
    hint(pair ? `Pair ${chosen + 1}: latent’s ${describeMinutia(pair.probe)}; ` +
                 `print’s ${describeMinutia(pair.print)}` :
                'Zoom and pan move both sides. Point at a minutia to see its partner.');
}

/**
 * @param {Side} side
 * @param {Point|null} at
 */
function hover(side, at) {
    const viewer = viewers[side];
    pointer = at && viewer.scene && {side, onPlane: mapped(viewer.scene.placement, at)};
    highlight(at ? nearest(paired(side), at, viewer.inImagePixels(1.5 * REACH)) : -1);
}

/** @param {1|-1} step */
function stepPair(step) {
    highlight(cycled(chosen, step, paired('print').length));
    if (chosen >= 0) viewers.print.reveal(paired('print')[chosen]);
}

/**
 * The paired minutiae of one side with a margin, or nothing if they are too few to frame.
 * @param {Side} side
 * @param {DOMMatrix} placement
 */
function focusOn(side, placement) {
    const margin = FIT_MARGIN / Math.hypot(placement.a, placement.b);
    const around = paired(side).flatMap(at => [0, 90, 180, 270].map(way => stepped(at, way, margin)));
    return paired(side).length > 2 ? around : undefined;
}

function showLatent() {
    if (!latent || !result || !candidate || !print) return viewers.probe.show(null);
    const placement = alignment(candidate, result.scale, print.placement);
    const focus = focusOn('probe', placement);
    viewers.probe.show({image: latentImage(), size: latent.size, placement, focus, filter: lookFilter()});

    const [origin, down] = [0, 1].map(y => mapped(placement, {x: 0, y}));
    const turned = Math.round(signed(bearing(origin, down) + 90));
    const turn = `turned ${Math.abs(turned)}° ${turned < 0 ? 'right' : 'left'}`;
    part('probe-title').replaceChildren(quoted(latent.file.name));
    part('probe-facts').replaceChildren(
        candidate.mirrored ? make('b', {className: 'caution'}, 'mirrored, ') : '',
        `${turn} · ${Math.round(result.ppi)} ppi`);
    showWarnings();
}

function showWarnings() {
    part('probe-warnings').textContent = viewWarnings(viewers.probe);
}

/** @param {Candidate} shown */
function showEvidence({score, paired_minutiae: pairs, fmr, fpir}) {
    part('evidence').replaceChildren(
        make('b', {}, `Score ${score.toFixed(1)}, ${counted(pairs.length, 'pair')}.`),
        ' Chance that any unrelated print among those searched scores as high: ',
        make('b', {}, odds(fpir)), `; for any one print, ${odds(fmr)}. `,
        fmr < LEAST_MEASURED_FMR ? 'These estimates are extrapolated.' : 'These are estimates.');
}

async function showCandidate() {
    // The last candidate's picture must never stand under this one's name.
    loading.cancel();
    print = null;
    for (const viewer of Object.values(viewers)) viewer.show(null);
    highlight(-1);
    if (!candidate) return;
    const shown = candidate;
    showEvidence(shown);
    part('print-title').replaceChildren(quoted(shown.id));
    part('print-facts').textContent = positionName(shown.position);
    part('print-warnings').textContent = '';

    print = await loading.run(signal => loadPrint(shown, signal));
    part('print-warnings').textContent = print.image ? '' : 'No image is kept: minutiae only';
    part('print-facts').append(` · ${Math.round(print.ppi)} ppi`);
    viewers.print.show({...print, focus: focusOn('print', print.placement)});
    showLatent();
    camera.fitted = true;
    camera.straighten();
    viewers.print.fit();
}

export function startComparison() {
    for (const side of /** @type {Side[]} */ (['probe', 'print'])) {
        viewers[side].paint = pen => paint(side, pen);
        viewers[side].hover = at => hover(side, at);
    }
    addViewBar('compare', viewers.print);
    input('unpaired').onchange = () => highlight(chosen);
    candidateChanged.on(() => attempt(showCandidate));
    camera.moved.on(showWarnings);
    for (const signal of [latentChanged, lookChanged, screenChanged])
        signal.on(() => {
            if (currentScreen !== 'compare') return;
            showLatent();
            highlight(chosen);
        });

    const screens = ['compare'];
    addShortcuts('Comparing', [
        {does: 'Next, previous candidate', screens, keys: {J: () => stepCandidate(1), K: () => stepCandidate(-1)}},
        {does: 'Next, previous pair', screens, keys: {'N': () => stepPair(1), 'Shift+N': () => stepPair(-1)}},
        {does: 'Pan', screens, keys: arrowKeys(way => scrollView(viewers.print, way))},
    ]);
}
