// A person's prints: as a ten-print card, and as a bar of fingers under the print that is compared.

import {button, setPressed} from '../common/controls.js';
import {present} from '../common/dialogs.js';
import {block, fill, make, span} from '../common/dom.js';
import {addShortcuts} from '../common/shortcuts.js';
import {printThumbnail} from '../common/thumbnails.js';
import {personName, positionName, printName, TEN_FINGERS} from '../common/words.js';

/** @type {(print: CardPrint, pick: (print: CardPrint) => unknown) => HTMLElement} */
function tile(print, pick) {
    const made = button(span('', printName(print)), () => pick(print), {className: 'tile'});
    made.prepend(printThumbnail(print, 'large'));
    return made;
}

/**
 * The first print of each finger has its place on the card. Any others follow.
 * @param {CardPrint[]} prints
 * @param {(print: CardPrint) => unknown} pick
 */
export function cardSheet(prints, pick) {
    const firsts = TEN_FINGERS.map(position => prints.find(each => each.position === position));
    const others = prints.filter(each => !firsts.includes(each));
    const places = firsts.map((print, i) =>
        print
            ? tile(print, pick)
            : span(
                  'tile absent',
                  span('thumbnail large', 'Not on file'),
                  positionName(TEN_FINGERS[i]),
              ),
    );
    return block(
        'stack',
        firsts.some(Boolean) && block('tiles five', ...places),
        firsts.some(Boolean) && others.length > 0 && make('h3', {}, 'Other impressions'),
        others.length > 0 && block('tiles five', ...others.map(print => tile(print, pick))),
    );
}

/**
 * @param {(print: number) => unknown} open
 * @param {AbortSignal} signal
 */
export function cardBar(open, signal) {
    const element = block('row card-bar');
    /** @type {Card|null} */
    let card = null;
    let current = 0;

    /** @param {number} position Asked for again, it gives the finger's next impression. */
    const turnTo = position => {
        const impressions = card?.prints.filter(each => each.position === position) ?? [];
        const next =
            impressions[
                (impressions.findIndex(each => each.print === current) + 1) % impressions.length
            ];
        return next && next.print !== current && open(next.print);
    };
    const showWhole = () => {
        if (!card) return;
        const box = present(
            {
                title: [personName(card), card.born && `born ${card.born}`]
                    .filter(Boolean)
                    .join(', '),
                size: 'wide',
            },
            cardSheet(card.prints, ({print}) => {
                box.close();
                return open(print);
            }),
        );
    };
    addShortcuts(
        'The card',
        [
            {
                does: 'Finger 1 to 10; again for its next impression',
                shown: '1 … 0',
                keys: Object.fromEntries(TEN_FINGERS.map(each => [each % 10, () => turnTo(each)])),
            },
            {does: 'The whole card', keys: {'Shift+C': showWhole}},
        ],
        signal,
    );

    /** @type {(shown: Card, print: number) => void} */
    const show = (shown, print) => {
        [card, current] = [shown, print];
        const fingers = TEN_FINGERS.map(position => {
            const impressions = shown.prints.filter(each => each.position === position);
            const made = button(`${position}`, () => turnTo(position), {
                disabled: impressions.length === 0,
                title: positionName(position),
                ariaLabel: positionName(position),
            });
            if (impressions.length > 1) made.append(make('sup', {}, `×${impressions.length}`));
            setPressed(
                made,
                impressions.some(each => each.print === print),
            );
            return made;
        });
        fill(
            element,
            span('muted', 'Right'),
            ...fingers.slice(0, 5),
            span('muted', 'Left'),
            ...fingers.slice(5),
            span('grow'),
            button('Card', showWhole, {title: 'The whole card (Shift+C)'}),
        );
    };
    return {element, show};
}
