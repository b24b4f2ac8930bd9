// Choosing someone by name, to compare a mark with them.

import {get} from '../common/api.js';
import {cardSheet} from './card.js';
import {button, input} from '../common/controls.js';
import {present} from '../common/dialogs.js';
import {block, fill, make, quoted} from '../common/dom.js';
import {Latest, wasOvertaken} from '../common/latest.js';
import {table} from '../common/lists.js';
import {explain} from '../common/notices.js';
import {personName} from '../common/words.js';

const MOST_LISTED = 10;

export const personFinder = () =>
    input('q', {
        type: 'search',
        placeholder: 'Id, name or date of birth',
        ariaLabel: 'Find a person',
    });

/** @returns {Promise<number>} The print that was picked from their card, or 0. */
export function choosePerson() {
    const finder = personFinder(),
        results = block('stack results'),
        latest = new Latest();
    const box = present({title: 'Compare with a named person', size: 'wide'}, finder, results);

    /** @param {Person} person */
    const showCard = ({id, metadata, prints}) =>
        fill(
            results,
            make('h3', {}, quoted(personName({id, name: metadata.name}))),
            cardSheet(prints, ({print}) => box.close(`${print}`)),
        );
    finder.oninput = async () => {
        try {
            /** @type {{people: Person[]}} */
            const {people} = await latest.run(signal =>
                get('people', {q: finder.value.trim(), limit: MOST_LISTED}, {signal}),
            );
            const rows = people.map(each => [
                each.id,
                each.metadata.name,
                each.metadata.born,
                each.collection,
                button('Show card', () => showCard(each)),
            ]);
            fill(
                results,
                table(['Id', 'Name', 'Born', 'Collection', ''], rows, 'Nobody fits that.'),
            );
        } catch (error) {
            if (!wasOvertaken(error)) fill(results, explain(error));
        }
    };
    finder.dispatchEvent(new Event('input'));
    finder.focus();
    return new Promise(resolve =>
        box.addEventListener('close', () => resolve(Number(box.returnValue))),
    );
}
