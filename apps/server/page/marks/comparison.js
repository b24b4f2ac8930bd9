// The screen of comparison: the mark beside a known print.

import {CONFLICT, get, refusedWith} from '../common/api.js';
import {candidateList, listedPrints} from './candidates.js';
import {cardBar} from '../people/card.js';
import {button, choices} from '../common/controls.js';
import {block, fill, make, paragraph, quoted, span} from '../common/dom.js';
import {evaluationForm} from './evaluation.js';
import {showMark} from './evidence.js';
import {Examination} from './examination.js';
import {featureControls, featureTools} from './feature-tools.js';
import {workHeading} from './heading.js';
import {anyOf, Latest} from '../common/latest.js';
import {Marking} from './marking.js';
import {attempt} from '../common/notices.js';
import {
    acceptPairs,
    pairedFeatures,
    pairList,
    pairTool,
    showPair,
    stillOpen,
    unpair,
} from './pairing.js';
import {COLOURS} from '../viewer/pen.js';
import {openPrint} from '../viewer/picture.js';
import {preferenceToggle, prefers} from '../common/preferences.js';
import {remember} from '../common/router.js';
import {addShortcuts} from '../common/shortcuts.js';
import {SideBySide} from '../viewer/side-by-side.js';
import {withProgress} from '../common/tasks.js';
import {toolBar} from '../viewer/tools.js';
import {counted, personName, printName} from '../common/words.js';

class ComparisonScreen {
    /** @type {Suggestions|null} */
    #suggestions = null;
    /** @type {Card|null} */
    #card = null;
    #opening = new Latest();
    #offer = block('row offer');

    /** @param {Examination} examination */
    constructor(examination) {
        this.examination = examination;
        const sides = (this.sides = new SideBySide(examination.signal));
        const marking = (this.marking = new Marking(examination, [
            sides.mark.viewer,
            sides.print.viewer,
        ]));
        this.cardBar = cardBar(
            print => this.open(print, examination.comparison.named),
            examination.signal,
        );
        this.candidates = candidateList(examination, (print, named) => this.open(print, named));

        marking.offered = side => this.#offered.map(pair => pair[side]);
        marking.accept = (_, index) => acceptPairs(marking, [this.#offered[index]]);
        sides.mark.paint = pen => {
            pen.outline(examination.mark.region, COLOURS.outline);
            marking.paint(pen, 'mark');
        };
        sides.print.paint = pen => marking.paint(pen, 'print');
        sides.print.adjusted = adjustments => examination.compare({adjustments});
        sides.print.follow(examination.work.changed, () => examination.comparison.adjustments);
        examination.work.changed.on(() => this.#showOffer());
    }

    get #offered() {
        return prefers('suggestions')
            ? stillOpen(this.marking, this.#suggestions?.pairs ?? [])
            : [];
    }

    get #subject() {
        const print = this.#card?.prints.find(each => each.print === this.examination.print);
        return this.#card && print ? `${personName(this.#card)} · ${printName(print)}` : '';
    }

    /**
     * @param {number} print
     * @param {boolean} named The person was chosen by name.
     */
    async open(print, named = false) {
        const {
            examination,
            examination: {path},
            sides,
        } = this;
        const [saved, card, picture] = await this.#opening.run(async overtaken => {
            const signal = anyOf(examination.signal, overtaken);
            await examination.save();
            const [saved, card] = await Promise.all([
                get(`${path}/comparison`, {print}, {signal}),
                get(`prints/${print}/card`, {}, {signal}),
            ]);
            const picture = await openPrint(print, signal, saved.comparison.adjustments);
            await examination.save(); // what was marked meanwhile belongs to the last print
            signal.throwIfAborted();
            return [saved, card, picture];
        });
        [this.#suggestions, this.#card, this.marking.selection] = [null, card, null];
        sides.showPrint(picture);
        if (print !== examination.print) examination.turnTo(print, saved);
        if (named) examination.compare({named});
        remember({print});
        fill(
            sides.print.title,
            make('h2', {}, 'Print'),
            make('b', {className: 'clipped grow'}, quoted(this.#subject)),
            span('muted', `${Math.round(picture.facts.ppi)} ppi`),
        );
        this.cardBar.show(card, print);
        this.align();
        if (!examination.mark.blind) attempt(() => this.#suggest());
    }

    async #suggest() {
        const {path, print, signal} = this.examination,
            {camera} = this.sides.mark.viewer;
        const view = `${camera.matrix}`;
        this.#suggestions = await this.#opening
            .run(overtaken =>
                withProgress('Aligning', anyOf(signal, overtaken), options =>
                    get(`${path}/suggestions`, {print}, options),
                ),
            )
            .catch(error => {
                // Whoever holds a blind review is given no score, in any case.
                if (!refusedWith(error, CONFLICT)) throw error;
                return null;
            });
        if (view === `${camera.matrix}`) this.align(); // not under the examiner's hands
        this.examination.work.changed.emit();
    }

    /** By the examiner's pairs once there are two, and until then by Whorl's. */
    align() {
        const own = pairedFeatures(this.examination.work.value),
            suggested = this.#suggestions;
        if (own.length > 1)
            this.sides.align(own, {
                mirrored: suggested?.mirrored ?? this.examination.analysis.mirrored === 'yes',
            });
        else if (suggested) this.sides.align(suggested.pairs, suggested);
    }

    #showOffer() {
        const offered = this.#offered,
            suggested = this.#suggestions;
        fill(
            this.#offer,
            make(
                'b',
                {id: 'pair-count'},
                counted(this.examination.comparison.pairs.length, 'pair'),
            ),
            span('grow'),
            suggested &&
                prefers('scores') &&
                make(
                    'span',
                    {id: 'score', className: 'muted'},
                    `Score ${suggested.score.toFixed(1)} · turn ${Math.round(suggested.rotation)}°`,
                ),
            offered.length > 0 &&
                button(`Accept Whorl’s ${offered.length}`, () =>
                    acceptPairs(this.marking, offered),
                ),
        );
    }

    /** @param {number} by */
    #stepThroughPrints(by) {
        const listed = listedPrints(this.examination.mark).map(each => each.print.print);
        const next = listed[listed.indexOf(this.examination.print) + by];
        return next && this.open(next);
    }

    #sidePanel() {
        /** @type {Record<string, HTMLElement>} */
        const pages = {prints: this.candidates.element, pairs: pairList(this.marking)};
        const turnTo = (/** @type {string} */ name) =>
            Object.keys(pages).forEach(each => (pages[each].hidden = each !== name));
        const tabs = choices('List', {prints: 'Prints', pairs: 'Pairs'}, turnTo);
        turnTo((tabs.value = 'prints'));
        return make(
            'aside',
            {className: 'panel left', ariaLabel: 'Prints and pairs'},
            block('tabs', tabs.element),
            ...Object.values(pages),
        );
    }

    /** @param {HTMLElement} scale Of the mark, in words. */
    build(scale) {
        const {examination, sides, marking} = this;
        const {select, ...others} = featureTools(marking);
        const tools = toolBar([sides.mark, sides.print], sides.active, {
            select,
            pair: pairTool(marking),
            ...others,
        });
        const changed = () => {
            this.candidates.render();
            examination.work.changed.emit();
        };
        const suggestions = preferenceToggle('suggestions', 'Whorl’s pairs', 'W', changed),
            scores = preferenceToggle('scores', 'Scores', 'S', changed);
        suggestions.hidden = scores.hidden = examination.mark.blind;
        addShortcuts(
            'Comparison',
            [
                {does: 'Search', keys: {'Ctrl+Enter': this.candidates.search}},
                {
                    does: 'Next, previous print',
                    keys: {
                        J: () => this.#stepThroughPrints(1),
                        K: () => this.#stepThroughPrints(-1),
                    },
                },
                {
                    does: 'Next, previous pair',
                    keys: {
                        'N': () => showPair(marking, marking.selectedPair + 1),
                        'Shift+N': () => showPair(marking, Math.max(marking.selectedPair, 0) - 1),
                    },
                },
                {does: 'Unpair', keys: {U: () => unpair(marking, marking.selectedPair)}},
                {
                    does: 'Align, link the views',
                    keys: {R: () => this.align(), L: () => sides.linkButton.click()},
                },
                {
                    does: 'Whorl’s pairs, scores',
                    keys: {W: () => suggestions.click(), S: () => scores.click()},
                },
            ],
            examination.signal,
        );

        fill(
            sides.mark.title,
            make('h2', {}, 'Mark'),
            make('b', {className: 'clipped grow'}, quoted(examination.mark.name)),
            scale,
        );
        fill(sides.print.title, make('h2', {}, 'Print'), paragraph('muted', 'None is chosen'));
        sides.mark.element.append(this.#offer);
        sides.print.element.append(this.cardBar.element);
        this.#showOffer();
        const align = button('Align', () => this.align(), {
            title: 'Turn the mark to lie as the print does (R)',
        });
        return block(
            'bench',
            workHeading(examination, 'Comparison'),
            block(
                'tool-bar',
                block('group', ...tools.buttons),
                ...featureControls(marking, sides.active),
                block('group end', align, sides.linkButton, suggestions, scores),
            ),
            block(
                'columns',
                this.#sidePanel(),
                block(
                    'stage',
                    sides.element,
                    evaluationForm(examination, () => this.#subject),
                ),
            ),
        );
    }
}

/** @param {Visit} visit */
export async function comparisonScreen({numbers: [number], query, signal}) {
    const examination = new Examination(await get(`marks/${number}`, {}, {signal}), signal),
        {mark} = examination;
    if (!mark.frozen)
        throw new Error('Freeze your analysis of the mark before a known print is shown.');
    const screen = new ComparisonScreen(examination);
    const scale = await showMark(examination, screen.sides.mark);
    const print =
        Number(query.get('print')) ||
        mark.reviews[0]?.print ||
        mark.hits.find(hit => hit.verdict === 'waiting')?.print ||
        (mark.comparisons[0] ?? listedPrints(mark)[0]?.print)?.print;
    const built = screen.build(scale);
    // Aligning needs the size that the viewers have on the page.
    if (print) requestAnimationFrame(() => attempt(() => screen.open(print)));
    return built;
}
