// What one mark is taken away as: an EFS file, or the report of a search.

import {postForFile} from '../common/api.js';
import {field, input} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {download, paragraph} from '../common/dom.js';
import {probeOf} from './evidence.js';
import {MINUTIA_TYPES} from './marking.js';
import {showReport} from '../common/report.js';
import {withProgress} from '../common/tasks.js';

/** @typedef {import('./examination.js').Examination} Examination */

/** @param {Analysis} analysis */
const usesOwnMinutiae = ({searched, features}) =>
    searched === 'marked' && features.some(({type}) => MINUTIA_TYPES.includes(type));

export const agencyFields = () =>
    ['Agency', 'Destination'].map(label =>
        field(label, input(label.toLowerCase(), {placeholder: 'As in the file'})),
    );

/** @param {Examination} examination */
export function saveEfs(examination) {
    const {mark, analysis} = examination,
        marked = usesOwnMinutiae(analysis);
    const body = [
        paragraph(
            'muted',
            `The image, the outline and ${marked ? 'your' : 'Whorl’s'} minutiae, for another system. An agency’s file keeps all else that it holds.`,
        ),
        ...agencyFields(),
        field('Captured on', input('captured', {type: 'date'})),
    ];
    return ask({title: 'Save as an EFS file', verb: 'Save', body}, async given => {
        const fields = {
            ...(await probeOf(examination, marked)),
            ...given,
            to: 'an2',
            keep_others: true,
        };
        // `extract` labels its minutiae automatic, so that nobody takes them for an examiner's.
        const file = await withProgress('Writing the file', null, options =>
            postForFile(marked ? 'convert' : 'extract', fields, options),
        );
        download(file, `${mark.case} ${mark.name}.lffs`);
    });
}

/** @param {Examination} examination */
export async function showSearchReport(examination) {
    const {mark, analysis, print, signal} = examination;
    const fields = {
        ...(await probeOf(examination, usesOwnMinutiae(analysis))),
        mark: mark.mark,
        case: mark.case,
        exhibit: mark.exhibit,
        top: mark.candidates.length || null,
        collection: mark.search?.collection,
        candidate: mark.candidates.some(each => each.print === print) ? print : null,
    };
    const report = await withProgress('Searching again', signal, options =>
        postForFile('report', fields, options),
    );
    showReport('Search report', report, `${mark.case} ${mark.name} search`);
}
