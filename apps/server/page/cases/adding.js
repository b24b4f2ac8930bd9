// Adding files to a case, as images of an exhibit.

import {get, post} from '../common/api.js';
import {field, input} from '../common/controls.js';
import {suggesting, suggestions} from './details.js';
import {ask} from '../common/dialogs.js';
import {paragraph, quoted} from '../common/dom.js';
import {wasOvertaken} from '../common/latest.js';
import {explain, notify} from '../common/notices.js';
import {choosePrint} from '../common/reading.js';
import {go} from '../common/router.js';
import {withProgress} from '../common/tasks.js';
import {counted} from '../common/words.js';

/** @param {string} name Its case is opened, if there is none. */
async function caseNamed(name) {
    /** @type {{cases: {number: number, case: string}[], next: number|null}} */
    let found = {cases: [], next: null};
    do {
        found = await get('cases', {text: name, after: found.next});
        const same = found.cases.find(each => each.case === name);
        if (same) return same.number;
    } while (found.next);
    return /** @type {number} */ ((await post('cases', {case: name})).number);
}

/**
 * One that cannot be read is reported, and the rest go on.
 * @param {Dropped[]} files
 * @param {number} number Of the case.
 * @param {string} exhibit
 */
export async function addToExhibit(files, number, exhibit) {
    const images = [];
    for (const {file} of files) {
        try {
            const source = await choosePrint(file);
            if (source)
                images.push(
                    await withProgress(`Storing ${file.name}`, null, options =>
                        post(`cases/${number}/images`, {...source, exhibit}, options),
                    ),
                );
        } catch (error) {
            if (wasOvertaken(error)) break;
            notify(explain(error), 'warning');
        }
    }
    go(images.length === 1 ? `cases/${number}/images/${images[0].image}` : `cases/${number}`);
}

/**
 * @param {Dropped[]} files
 * @param {Case} [known] Without it, the case is asked for.
 */
export async function addImages(files, known) {
    if (files.length === 0) return;
    const exhibits = suggestions('exhibits', known?.exhibits.map(({name}) => name) ?? []);
    const body = [
        paragraph(
            'muted',
            files.length === 1 ? quoted(files[0].path) : counted(files.length, 'file'),
        ),
        !known && field('Case number, new or existing', input('case', {required: true})),
        field('Exhibit', suggesting(input('exhibit', {required: true}), exhibits)),
        exhibits,
    ];
    let number = 0,
        exhibit = '';
    const answered = await ask({title: 'Add to a case', verb: 'Add', body}, async answers => {
        [number, exhibit] = [known?.number ?? (await caseNamed(answers.case)), answers.exhibit];
    });
    if (answered) await addToExhibit(files, number, exhibit);
}
