// The side panel's account of the file, the region and the minutiae.

import {extraction} from './derived.js';
import {button, part, select} from '../common/dom.js';
import {latent, latentChanged} from './latent.js';
import {onFiledMark} from './marks.js';
import {choose, deleteSelected, retypeSelected, selectedMinutia} from './selection.js';
import {counted, minutiaCount} from '../common/words.js';

/** @typedef {import('./latent.js').Latent} Latent */

/** @param {Latent} shown */
function describeFile({inspection, print, size, image, filing}) {
    const facts = [
        image ? `${size.width} × ${size.height}` : 'No image',
        inspection.format.toUpperCase(),
        inspection.prints.length > 1 && `print ${print} of ${inspection.prints.length}`,
        filing && onFiledMark() && `kept as latent ${filing.latent}`,
    ];
    return facts.filter(Boolean).join(' · ');
}

/** @param {Latent} open */
function describeMinutiae({minutiae, searchedMinutiae, shown}) {
    if (!minutiae) return 'Finding minutiae…';
    if (!shown.minutiae) return `${minutiaCount(minutiae.length)}, automatic`;
    const outside = minutiae.length - searchedMinutiae.length;
    return `${minutiaCount(searchedMinutiae.length)}, marked` +
        (outside > 0 ? `; ${outside} more outside the region` : '');
}

function renderSelection() {
    const minutia = selectedMinutia();
    part('selection').hidden = !minutia;
    part('legend').hidden = Boolean(minutia);
    if (!minutia) return;
    const {x, y, angle, type} = minutia;
    select('selected-type').value = type;
    part('selected-place').textContent = `${Math.round(x)}, ${Math.round(y)} · ${Math.round(angle)}°`;
}

function render() {
    if (!latent) return;
    const {region, minutiae} = latent.shown;
    part('file-name').textContent = part('file-name').title = latent.file.name;
    part('file-facts').textContent = describeFile(latent);
    part('unsaved').hidden = !latent.unsaved;
    document.title = `${latent.unsaved ? '• ' : ''}${latent.file.name} – Whorl`;

    part('region-summary').textContent =
        region.length > 0 ? counted(region.length, 'corner') : 'Whole image';
    button('clear-region').disabled = region.length === 0;

    const summary = describeMinutiae(latent);
    if (part('minutiae-summary').textContent !== summary)
        part('minutiae-summary').textContent = summary;
    part('extraction-problem').textContent = minutiae ? '' : extraction.problem;
    button('automatic').disabled = !latent.image || (!minutiae && !extraction.problem);
    button('clear-minutiae').disabled = !latent.minutiae?.length;
    renderSelection();
}

/** @param {Partial<Work>} changes */
function replace(changes) {
    latent?.edit(changes);
    choose();
}

export function startMarkupPanel() {
    button('clear-region').onclick = () => replace({region: []});
    button('clear-minutiae').onclick = () => replace({minutiae: []});
    button('automatic').onclick = () => {
        if (extraction.problem) extraction.forget();
        replace({minutiae: null});
    };
    button('delete-selected').onclick = deleteSelected;
    select('selected-type').onchange = () =>
        retypeSelected(/** @type {MinutiaType} */ (select('selected-type').value));
    latentChanged.on(render);
}
