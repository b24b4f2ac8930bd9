// What narrows a search, in words: before it is run, and beside its candidates.

import {input, make, part, quoted} from '../common/dom.js';
import {latent, latentChanged} from '../latent/latent.js';
import {result, resultChanged} from './search.js';
import {rotationLimit} from '../latent/steering.js';
import {counted, positionName} from '../common/words.js';

/**
 * @param {Markup} markup
 * @param {string} collection
 */
function describeFilters({positions, orientation}, collection) {
    const fingers = positions.filter(Boolean).map(position => positionName(position).toLowerCase());
    const filters = [
        collection ? [' Only the collection ', quoted(collection), '.'] : [],
        fingers.length > 0 ? [` Only ${fingers.join(', ')}.`] : [],
        orientation ? [` Only turns within ${rotationLimit(orientation)}° of ${orientation.degrees}°.`] : [],
    ].flat();
    return filters.length > 0 ? make('b', {className: 'caution'}, ...filters) : ' No filter.';
}

function render() {
    const count = result && `${result.searched.toLocaleString('en')} of ${counted(result.prints, 'print')}`;
    part('scope').hidden = !result;
    if (result)
        part('scope').replaceChildren(
            `Searched ${count}.`, describeFilters(result.work, `${result.fields.collection}`));
    if (latent)
        part('filters').replaceChildren(
            describeFilters(latent.work, input('collection').value.trim()),
            count ? ` Last search: ${count}.` : '');
}

/** Must be started after the search, which clears the collection for a new latent. */
export function startFilters() {
    input('collection').addEventListener('input', render);
    for (const signal of [latentChanged, resultChanged]) signal.on(render);
}
