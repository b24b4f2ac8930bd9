// A case's image as a picture, and a mark as a probe for the routes that take a file.

import {get, getFile, postForFile} from '../common/api.js';
import {openPicture} from '../viewer/picture.js';
import {scaleWords} from '../cases/scale.js';
import {span} from '../common/dom.js';
import {withProgress} from '../common/tasks.js';
import {MINUTIA_TYPES} from './marking.js';

/** @typedef {import('./examination.js').Examination} Examination */
/** @typedef {import('../viewer/pane.js').Pane} Pane */

/**
 * @param {number} image
 * @param {string} adjust
 * @param {AbortSignal} signal
 * @returns {Promise<import('../viewer/picture.js').Picture>}
 */
export const openImage = (image, adjust, signal) =>
    openPicture(`images/${image}`, {
        signal,
        adjust,
        async template() {
            const [described, {marks}] = await Promise.all([
                get(`images/${image}`).catch(() => null), // withheld from a blind verifier
                get(`images/${image}/proposals`),
            ]);
            return {...described, minutiae: marks[0]?.analysis?.features ?? []};
        },
    });

/**
 * A blind verifier may have the pixels, but not what the case says of it.
 * @param {Mark} mark
 * @returns {Promise<CaseImage|null>}
 */
const described = async mark => (mark.blind ? null : get(`images/${mark.image}`));

/**
 * Shows the mark in a pane, whose adjustments are from then on the analysis's.
 * @param {Examination} examination
 * @param {Pane} pane
 * @returns {Promise<HTMLElement>} Its scale, in words.
 */
export async function showMark(examination, pane) {
    const {mark, signal, work} = examination;
    const [picture, image] = await Promise.all([
        openImage(mark.image, examination.analysis.adjustments, signal),
        described(mark),
    ]);
    pane.adjusted = adjustments => examination.analyse({adjustments});
    pane.enhancer = async () => {
        const probe = await probeOf(examination);
        return createImageBitmap(
            await withProgress('Enhancing the ridges', signal, options =>
                postForFile('enhance', probe, options),
            ),
        );
    };
    pane.show(picture, mark.region);
    pane.lightRidges = examination.analysis.light_ridges;
    work.changed.on(() => (pane.lightRidges = examination.analysis.light_ridges));
    pane.follow(work.changed, () => examination.analysis.adjustments);
    return span(
        picture.facts.scale_known ? 'muted' : 'caution',
        scaleWords(picture.facts, image?.ruler),
    );
}

/**
 * @param {Examination} examination
 * @param {boolean} marked Whether the examiner's minutiae go with it.
 * @returns {Promise<Fields>}
 */
export async function probeOf({mark, analysis}, marked = false) {
    const [bytes, image, picture] = await Promise.all([
        getFile(`images/${mark.image}/file`),
        described(mark),
        get(`images/${mark.image}/picture`).catch(() => null),
    ]);
    const {light_ridges, mirrored, orientation, positions} = analysis;
    const own = analysis.features
        .filter(({type}) => MINUTIA_TYPES.includes(type))
        .map(({x, y, angle, type}) => ({x, y, angle, type}));
    const markup = {
        region: mark.region,
        light_ridges,
        mirrored,
        orientation,
        positions,
        ...(marked && {minutiae: own}),
    };
    return {
        file: new File([bytes], image?.name ?? 'mark'),
        print: image?.print,
        from: image?.from,
        size: image?.from === 'raw' ? `${image.width}x${image.height}` : null,
        latent: true,
        adjust: analysis.adjustments,
        ppi: image?.ppi ?? (picture?.ppi_origin === 'given' ? picture.ppi : null),
        markup: JSON.stringify(markup),
    };
}
