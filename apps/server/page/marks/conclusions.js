// The screen of a mark's conclusions: everyone's, each with the pairs that it rests on.

import {get, post} from '../common/api.js';
import {button, tag} from '../common/controls.js';
import {block, fill, make, paragraph, quoted, span} from '../common/dom.js';
import {openImage} from './evidence.js';
import {markHeading} from './heading.js';
import {Latest} from '../common/latest.js';
import {nothing} from '../common/lists.js';
import {SIDES} from './marking.js';
import {attempt} from '../common/notices.js';
import {COLOURS} from '../viewer/pen.js';
import {openPrint} from '../viewer/picture.js';
import {SideBySide} from '../viewer/side-by-side.js';
import {counted, minute, personName, positionName, spelled} from '../common/words.js';

/** @type {Record<string, string>} */
const BEARINGS = {
    overlaps: 'On a mark that overlaps this one',
    unknown: 'On this image; the mark was not recorded',
};

/**
 * @param {Opinion} opinion
 * @param {string} role
 * @param {() => unknown} show
 */
function opinionRow(opinion, role, show) {
    const {conclusion, examiner, authenticated, time, basis, note} = opinion;
    const facts = span(
        'facts',
        span(
            'row',
            make('b', {className: 'grow'}, spelled(conclusion)),
            basis && counted(basis.pairs.length, 'pair'),
        ),
        span('', `${role}: `, quoted(examiner), !authenticated && ' (name taken on trust)'),
        minute(time),
        note && make('q', {dir: 'auto'}, note),
    );
    return button(facts, show, {className: 'print-row'});
}

/**
 * @param {Decision} decision
 * @param {(opinion: Opinion) => unknown} show
 */
function decisionEntry(decision, show) {
    const standing = decision.in_dispute
        ? tag('In dispute', 'caution')
        : tag(
              decision.superseded
                  ? decision.standing === 'disputed'
                      ? 'Disputed, since settled'
                      : 'Superseded'
                  : spelled(decision.standing),
          );
    const blindly = (/** @type {string} */ role, /** @type {Opinion} */ {blind}) =>
        `${role}, ${blind ? 'blind' : 'open'}`;
    return block(
        'decision',
        block('row', make('b', {className: 'grow'}, quoted(personName(decision))), standing),
        paragraph('muted', positionName(decision.position)),
        opinionRow(
            decision,
            decision.settles ? blindly('Third examiner', decision) : 'Examiner',
            () => show(decision),
        ),
        ...decision.verifications.map(each =>
            opinionRow(each, blindly('Verifier', each), () => show(each)),
        ),
    );
}

/**
 * Those on marks that overlap this one, and those of version 1.0 whose mark was not recorded.
 * @param {Mark} mark
 */
async function neighbouringDecisions(mark) {
    const {sha256, print} = await get(`images/${mark.image}`);
    /** @type {{decisions: {bearing: string, decision: Decision}[]}} */
    const {decisions} = await post('marks/lookup', {
        probe: sha256,
        probe_print: print,
        mark: mark.mark,
    });
    return decisions
        .filter(({bearing}) => bearing in BEARINGS)
        .map(({bearing, decision}) =>
            block(
                'decision',
                paragraph('caution', BEARINGS[bearing]),
                paragraph(
                    '',
                    `${spelled(decision.conclusion)}, ${decision.standing}: `,
                    quoted(personName(decision)),
                    ', by ',
                    quoted(decision.examiner),
                ),
            ),
        );
}

/** @param {Visit} visit */
export async function conclusionsScreen({numbers: [number], signal}) {
    /** @type {Mark} */
    const mark = await get(`marks/${number}`, {}, {signal});
    if (mark.blind || (mark.reviews.length > 0 && !mark.frozen))
        throw new Error('Do your own analysis of the mark first.');
    const sides = new SideBySide(signal),
        opening = new Latest();

    /**
     * @param {Decision} decision
     * @param {Opinion} opinion
     */
    async function show(decision, opinion) {
        const {basis} = opinion,
            pairs = basis?.pairs ?? [];
        const [image, print] = await opening.run(() =>
            Promise.all([
                openImage(mark.image, basis?.analysis.adjustments ?? '', signal),
                decision.id && decision.print > 0
                    ? openPrint(decision.print, signal, basis?.adjustments).catch(() => null)
                    : null,
            ]),
        );
        sides.link(false);
        sides.mark.show(image, mark.region);
        sides.mark.lightRidges = basis?.analysis.light_ridges ?? false;
        sides.showPrint(print);
        for (const side of SIDES)
            sides[side].paint = pen => {
                for (const pair of pairs)
                    pen.feature(pair[side], COLOURS[pair[side].late ? 'late' : pair.confidence]);
                pen.numbers(pairs.map(pair => pair[side]));
            };
        if (pairs.length > 1) sides.align(pairs, {mirrored: basis?.analysis.mirrored === 'yes'});
        fill(
            sides.mark.title,
            make('h2', {}, 'Mark'),
            span(
                'clipped',
                basis ? 'With the pairs of ' : 'No pairs were stored by ',
                quoted(opinion.examiner),
            ),
        );
        fill(
            sides.print.title,
            make('h2', {}, 'Print'),
            span('clipped', quoted(print ? personName(decision) : 'Not on file')),
        );
        rows.forEach((row, i) => (row.ariaCurrent = `${opinions[i] === opinion}`));
    }

    const decisions = mark.decisions.toReversed(),
        opinions = decisions.flatMap(each => [each, ...each.verifications]);
    const list = block(
        'scrolling',
        ...decisions.map(each => decisionEntry(each, opinion => show(each, opinion))),
    );
    const rows = list.querySelectorAll('button');
    list.append(...(await neighbouringDecisions(mark)));
    if (decisions.length > 0)
        requestAnimationFrame(() => attempt(() => show(decisions[0], decisions[0])));
    else {
        list.append(nothing('Nobody has concluded on this mark yet.'));
        sides.mark.show(await openImage(mark.image, '', signal), mark.region);
        sides.print.element.hidden = true;
    }
    return block(
        'bench',
        markHeading(mark, 'Conclusions', decisions.length > 0 && sides.linkButton),
        block(
            'columns',
            make('aside', {className: 'panel left wide', ariaLabel: 'Conclusions'}, list),
            sides.element,
        ),
    );
}
