// The scale of a case's image: typed, or measured on a ruler in it.

import {post} from '../common/api.js';
import {dropdown, field, input} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {paragraph} from '../common/dom.js';
import {distance} from '../viewer/geometry.js';
import {decimal} from '../common/words.js';

/** @type {Record<string, number>} */
const MILLIMETRES = {mm: 1, cm: 10, inches: 25.4};
/** @type {Record<string, string>} */
const ORIGINS = {
    stated: 'from the file',
    given: 'given',
    assumed: 'assumed',
    nominal: 'a camera’s default',
    measured: 'judged by the ridges',
};

/**
 * @param {PictureFacts} facts
 * @param {Ruler|null} [ruler]
 */
export function scaleWords({ppi, ppi_y, ppi_origin}, ruler) {
    const [across, down] = [ppi, ppi_y].map(each => Number(each.toFixed(1)));
    const origin = ruler
        ? `measured on ${Number(ruler.millimetres.toFixed(2))} mm of ruler`
        : ORIGINS[ppi_origin];
    return `${across === down ? across : `${across} × ${down}`} ppi, ${origin}`;
}

/** @param {number} image */
export function typeScale(image) {
    const body = [field('Pixels per inch', input('ppi', {required: true, inputMode: 'decimal'}))];
    return ask({title: 'Scale of the image', verb: 'Set the scale', body}, ({ppi}) =>
        post(`images/${image}`, {ppi: decimal(ppi.replace(/\s*[pd]pi$/i, ''))}),
    );
}

/**
 * @param {number} image
 * @param {Point} from
 * @param {Point} to
 */
export function measureScale(image, from, to) {
    const body = [
        paragraph('muted', `The line is ${distance(from, to).toFixed(1)} pixels long.`),
        field('Length', input('length', {required: true, inputMode: 'decimal'})),
        field(
            'Unit',
            dropdown(
                'unit',
                Object.keys(MILLIMETRES).map(unit => [unit, unit]),
            ),
        ),
    ];
    return ask(
        {title: 'How long is that on the ruler?', verb: 'Set the scale', body},
        ({length, unit}) =>
            post(`images/${image}`, {
                ruler: {from, to, millimetres: decimal(length) * MILLIMETRES[unit]},
            }),
    );
}
