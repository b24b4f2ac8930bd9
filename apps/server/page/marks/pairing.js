// The examiner's pairs: making them, taking over Whorl's, and their list.

import {featureLike} from './automatic.js';
import {button, dropdown, iconButton, QUIET, tag} from '../common/controls.js';
import {block, fill, make, span} from '../common/dom.js';
import {placing} from './feature-tools.js';
import {COMMON_PPI} from '../viewer/geometry.js';
import {nothing} from '../common/lists.js';
import {CONFIDENCES, featuresOf, newFeature, SIDES, withFeatures} from './marking.js';
import {novelty} from '../common/signal.js';
import {spelled, spelledOut} from '../common/words.js';

/** @typedef {import('./marking.js').Marking} Marking */
/** @typedef {import('./marking.js').Side} Side */
/** @typedef {import('./examination.js').Work} Work */

/** @type {(work: Work, pair: Pair) => Work} A feature is in one pair at most. */
function withPair(work, pair) {
    const others = work.comparison.pairs.filter(each =>
        SIDES.every(side => each[side] !== pair[side]),
    );
    return {...work, comparison: {...work.comparison, pairs: [...others, pair]}};
}

/** @type {(work: Work) => {mark: Feature, print: Feature}[]} */
export const pairedFeatures = work =>
    work.comparison.pairs.map(pair => {
        const [mark, print] = SIDES.map(
            side =>
                /** @type {Feature} */ (featuresOf(work, side).find(({id}) => id === pair[side])),
        );
        return {mark, print};
    });

/** @type {(marking: Marking, work: Work, side: Side, minutia: Point) => Feature|undefined} */
const existing = (marking, work, side, minutia) =>
    featureLike(
        featuresOf(work, side),
        minutia,
        marking.viewerOf(side).picture?.facts.ppi ?? COMMON_PPI,
    );

/**
 * Those that touch no pair of the examiner's.
 * @param {Marking} marking
 * @param {PairedMinutiae[]} suggested
 * @returns {PairedMinutiae[]}
 */
export function stillOpen(marking, suggested) {
    const work = marking.work.shown;
    return suggested.filter(each =>
        SIDES.every(side => {
            const feature = existing(marking, work, side, each[side]);
            return !work.comparison.pairs.some(pair => pair[side] === feature?.id);
        }),
    );
}

/**
 * A feature that the examiner has already marked is used, and so does not become late.
 * @param {Marking} marking
 * @param {PairedMinutiae[]} suggested
 */
export function acceptPairs(marking, suggested) {
    let work = marking.work.value;
    for (const each of suggested) {
        const [mark, print] = SIDES.map(side => {
            const found = existing(marking, marking.work.value, side, each[side]);
            const feature =
                found ??
                newFeature(each[side], 'automatic', each[side].confidence ?? marking.confidence);
            if (!found) work = withFeatures(work, side, [...featuresOf(work, side), feature]);
            return feature.id;
        });
        work = withPair(work, {mark, print, confidence: marking.confidence, origin: 'automatic'});
    }
    marking.work.edit(work);
}

/**
 * The selected feature, while it has no pair, waits for a click on the other side.
 * @param {Marking} marking
 * @returns {import('../viewer/tools.js').ToolKind}
 */
export const pairTool = marking => ({
    label: 'Pair',
    key: 'P',
    hint:
        'Click a feature on one side, then its counterpart on the other. ' +
        'Where there is none yet, press and drag to mark it.',
    make: viewer => ({
        press(at) {
            const side = marking.sideOf(viewer),
                feature = marking.featureAt(side, at);
            const waiting =
                marking.selection?.side !== side && marking.selectedPair < 0
                    ? marking.selected
                    : undefined;
            /** @type {(work: Work, feature: Feature) => Work} */
            const join = (work, {id}) => {
                if (!waiting) return work;
                const [mark, print] = side === 'mark' ? [id, waiting.id] : [waiting.id, id];
                return withPair(work, {
                    mark,
                    print,
                    confidence: marking.confidence,
                    origin: 'marked',
                });
            };
            if (!feature) return placing(marking, viewer, at, waiting?.type ?? 'unknown', join);
            marking.selection = {side, id: feature.id};
            marking.work.edit(join(marking.work.value, feature));
            return null;
        },
    }),
});

/** @type {(marking: Marking, index: number) => void} Both features stay. */
export function unpair({examination}, index) {
    if (index >= 0) examination.compare({pairs: examination.comparison.pairs.toSpliced(index, 1)});
}

/** @type {(marking: Marking, index: number) => void} From either end. */
export function showPair(marking, index) {
    const pairs = pairedFeatures(marking.work.shown),
        pair = pairs.at(index % pairs.length);
    if (!pair) return;
    marking.select({side: 'mark', id: pair.mark.id});
    for (const side of SIDES) marking.viewerOf(side).reveal(pair[side]);
}

/** @param {Marking} marking */
export function pairList(marking) {
    const {examination} = marking,
        list = block('scrolling');
    const isNew = novelty();
    const render = () => {
        const work = marking.work.value,
            {pairs} = work.comparison,
            features = pairedFeatures(work);
        const rows = pairs.map((pair, i) => ({
            ...pair,
            type: features[i].mark.type,
            late: examination.isLate(features[i].mark),
        }));
        if (!isNew(rows, marking.selectedPair)) return;
        const items = rows.map(({type, late, confidence, origin}, i) => {
            const rating = dropdown('confidence', spelledOut(CONFIDENCES), {
                ariaLabel: `Confidence in pair ${i + 1}`,
            });
            rating.value = confidence;
            rating.onchange = () =>
                examination.compare({
                    pairs: pairs.with(i, {...pairs[i], confidence: rating.value}),
                });
            const name = span(
                'clipped',
                `${i + 1}  ${type === 'unknown' ? 'Minutia' : spelled(type)}`,
            );
            const title = origin === 'automatic' ? 'Whorl’s pair, accepted' : 'Your pair';
            return make(
                'li',
                {className: 'row', ariaCurrent: `${i === marking.selectedPair}`},
                button(name, () => showPair(marking, i), {
                    className: `${QUIET.className} grow`,
                    title,
                }),
                late && tag('late', 'caution'),
                rating,
                iconButton('close', `Unpair ${i + 1}`, () => unpair(marking, i)),
            );
        });
        fill(
            list,
            items.length > 0
                ? make('ol', {className: 'pair-list'}, ...items)
                : nothing('No pairs yet. With the Pair tool, click a feature on each side.'),
        );
    };
    marking.work.changed.on(render);
    examination.updated.on(render);
    render();
    return list;
}
