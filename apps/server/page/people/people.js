// Finding people, and one person's card.

import {get} from '../common/api.js';
import {cardSheet} from './card.js';
import {personFinder} from './choosing.js';
import {button, input, link} from '../common/controls.js';
import {present} from '../common/dialogs.js';
import {block, paragraph, quoted, span} from '../common/dom.js';
import {expunge} from './expunging.js';
import {card, factList, page, pagedList, table} from '../common/lists.js';
import {Pane} from '../viewer/pane.js';
import {COLOURS} from '../viewer/pen.js';
import {openPrint} from '../viewer/picture.js';
import {may} from '../common/session.js';
import {printThumbnail} from '../common/thumbnails.js';
import {counted, minute, minutiaCount, printName, spelled} from '../common/words.js';

const MOST_THUMBNAILS = 10;

/** @type {(id: string, label?: string) => HTMLElement} */
export const personLink = (id, label = id) =>
    link(`people/card?${new URLSearchParams({id})}`, quoted(label));

/** @param {Person[]} people */
const peopleTable = people =>
    table(
        ['Id', 'Name', 'Born', 'Collection', 'Prints'],
        people.map(({id, metadata, collection, prints}) => [
            personLink(id),
            metadata.name,
            metadata.born,
            collection,
            block(
                'row strip',
                ...prints.slice(0, MOST_THUMBNAILS).map(each => printThumbnail(each)),
                prints.length > MOST_THUMBNAILS && `+${prints.length - MOST_THUMBNAILS}`,
            ),
        ]),
        'Nobody fits that.',
    );

/** @param {Visit} visit */
export async function peopleScreen(visit) {
    const filters = [
        personFinder(),
        input('collection', {placeholder: 'Collection', ariaLabel: 'Collection'}),
    ];
    const [list, gallery] = await Promise.all([
        pagedList(visit, {route: 'people', filters, show: peopleTable}),
        get('gallery'),
    ]);
    const totals = span(
        'muted',
        quoted(gallery.name),
        ` · ${counted(gallery.people, 'person', 'people')} · ${counted(gallery.prints, 'print')}`,
    );
    return page('People', [totals], list);
}

/**
 * @param {CardPrint} print
 * @param {AbortSignal} signal
 */
async function showPrint(print, signal) {
    const [picture, {minutiae, ppi}] = await Promise.all([
        openPrint(print.print, signal),
        get(`prints/${print.print}`),
    ]);
    const pane = new Pane('Print', signal);
    pane.paint = pen =>
        minutiae.forEach((/** @type {Minutia} */ each) =>
            pen.feature(each, COLOURS.automatic, {thin: true}),
        );
    pane.show(picture);
    present(
        {
            title: printName(print),
            size: 'full',
            actions: [
                span(
                    'muted',
                    `${minutiaCount(minutiae.length)}, found by Whorl · ${Math.round(ppi)} ppi`,
                ),
            ],
        },
        pane.element,
    );
}

/** @param {Visit} visit */
export async function personScreen({query, signal}) {
    /** @type {{people: (Person|undefined)[]}} */
    const {
        people: [person],
    } = await get('people', {id: query.get('id')}, {signal});
    if (!person) throw new Error('Nobody has that id.');
    const {
        id,
        collection,
        prints,
        metadata: {name, ...others},
    } = person;
    const records = [...Map.groupBy(prints, each => each.record)];
    const rows = records.map(([record, each]) => [
        block(
            '',
            each.length > 1 ? counted(each.length, 'print') : printName(each[0]),
            paragraph('muted', minute(each[0].enrolled)),
        ),
        may('erase') &&
            records.length > 1 &&
            button('Erase…', () => expunge(id, record), {
                ariaLabel: `Erase record ${record}`,
                className: 'quiet',
            }),
    ]);
    const facts = factList({
        Id: id,
        Collection: collection,
        ...Object.fromEntries(Object.entries(others).map(([key, value]) => [spelled(key), value])),
    });
    return page(
        quoted(name ?? id),
        [may('erase') && button('Expunge…', () => expunge(id))],
        block(
            'split',
            card(
                'Card',
                [],
                block(
                    'padded',
                    cardSheet(prints, print => showPrint(print, signal)),
                ),
            ),
            block(
                'stack',
                card('Details', [], block('padded', facts)),
                card('Records', [], table(['Enrolled', ''], rows)),
            ),
        ),
    );
}
