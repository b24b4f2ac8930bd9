// The latent's resolution: typed, suggested by its ridges, or measured on a ruler.

import {ask} from '../common/dialogs.js';
import {button, input, part, select} from '../common/dom.js';
import {latent, latentChanged} from './latent.js';
import {notify} from '../common/notices.js';

const LEAST_PPI = 100, MOST_PPI = 5000;
const RANGE = `A resolution must be from ${LEAST_PPI} to ${MOST_PPI} ppi.`;
/** @type {Record<string, number>} */
const PER_INCH = {
    mm: 25.4,
    inches: 1
};

/** @param {number} ppi */
const believable = ppi => ppi >= LEAST_PPI && ppi <= MOST_PPI;
/** @param {number} value */
const tenths = value => Math.round(value * 10) / 10;

/**
 * Reads a decimal point or comma. NaN for anything else, and for the ambiguous "1,000".
 * @param {string} text
 */
function decimal(text) {
    const plain = /^\d*[.,]?\d+$/.test(text.trim()) && !/^[1-9]\d{0,2},\d{3}$/.test(text.trim());
    return plain ? Number(text.replace(',', '.')) : NaN;
}

/**
 * @param {import('./latent.js').Latent} measured
 * @param {number} pixels The length of the line drawn along the ruler.
 */
export function askMeasuredLength(measured, pixels) {
    const length = input('ruler-length'), unit = select('ruler-unit');
    const ppi = () => tenths(pixels * PER_INCH[unit.value] / decimal(length.value));
    const foretell = () => {
        const result = Number.isFinite(ppi()) ? `, which makes ${ppi()} ppi` : '';
        part('ruler-result').textContent = `The line is ${tenths(pixels)} pixels long${result}.`;
    };
    length.oninput = unit.onchange = foretell;
    foretell();
    const asked = ask('ruler-dialog', () => {
        if (!Number.isFinite(ppi())) throw new Error('Give the length as a number, such as 10 or 0.5.');
        if (!believable(ppi())) throw new Error(`${RANGE} Check the length and its unit.`);
        measured.edit({ppi: ppi(), ppi_y: null});
    });
    length.select();
    return asked;
}

/** @param {import('./latent.js').Latent} shown */
function origin({work, stated}) {
    if (work.ppi_y !== null) return `Set by the examiner: ${tenths(work.ppi_y)} down.`;
    if (work.ppi !== null) return 'Set by the examiner.';
    if (stated.ppi_measured) return 'Judged by the ridges, not from the file. Measure it if you can.';
    if (stated.ppi_assumed) return 'Assumed, since the file does not say. Measure it if you can.';
    if (stated.ppi === stated.ppi_y) return 'From the file.';
    return `From the file: ${tenths(stated.ppi)} across and ${tenths(stated.ppi_y)} down.`;
}

function render() {
    if (!latent) return;
    const {suggested_ppi: suggested, ppi_assumed: assumed, ppi_measured: measured} = latent.stated;
    if (document.activeElement !== input('ppi')) input('ppi').value = `${tenths(latent.ppi)}`;
    part('ppi-origin').textContent = origin(latent);
    part('ppi-origin').classList.toggle('caution', (assumed || measured) && latent.work.ppi === null);
    button('measure').disabled = !latent.image;
    part('ppi-suggestion').hidden = !suggested || suggested === latent.ppi || latent.work.ppi !== null;
    button('use-suggested').textContent = `Use ${Math.round(suggested ?? 0)} ppi`;
}

export function startResolution() {
    input('ppi').onchange = () => {
        const ppi = decimal(input('ppi').value.replace(/[pd]pi\s*$/i, ''));
        if (believable(ppi)) latent?.edit({ppi, ppi_y: null});
        else notify(`${RANGE} Write it like 1000 or 512.5.`, 'error');
        input('ppi').value = `${tenths(latent?.ppi ?? 0)}`;
    };
    button('use-suggested').onclick = () => latent?.edit({ppi: latent.stated.suggested_ppi, ppi_y: null});
    latentChanged.on(render);
}
