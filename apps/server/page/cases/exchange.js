// A case's reports, and carrying it to and from another gallery.

import {getFile, post} from '../common/api.js';
import {button, PRIMARY} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {download, paragraph} from '../common/dom.js';
import {agencyFields} from '../marks/exports.js';
import {pickFiles} from '../common/files.js';
import {notify} from '../common/notices.js';
import {showReport} from '../common/report.js';
import {go, refresh} from '../common/router.js';
import {may} from '../common/session.js';
import {withProgress} from '../common/tasks.js';
import {counted} from '../common/words.js';

/**
 * @param {Case} shown
 * @param {number} report
 */
export async function reprint(shown, report) {
    showReport(
        'Case report, as issued',
        await getFile(`reports/${report}`),
        `${shown.case} report ${report}`,
    );
}

/** @param {Case} shown */
export async function draftReport(shown) {
    const path = `cases/${shown.number}`;
    const draft = await withProgress('Drafting the report', null, options =>
        getFile(`${path}/report`, {}, options),
    );
    const issue = async () => {
        let report = 0;
        const body = [
            paragraph(
                '',
                'It is stored under your name as it is now, ' +
                    'and can be reprinted but never changed.',
            ),
        ];
        if (
            !(await ask(
                {title: 'Issue the report?', verb: 'Issue', body},
                async () => ({report} = await post(`${path}/reports`)),
            ))
        )
            return;
        box.close();
        await refresh();
        await reprint(shown, report);
    };
    const box = showReport(
        'Case report, draft',
        draft,
        `${shown.case} draft`,
        may('examine') && button('Issue…', issue, PRIMARY),
    );
}

/** @param {Case} shown */
export function exportCase(shown) {
    const body = [
        paragraph(
            'muted',
            'One ZIP file with the whole case, ' +
                'and each mark as an EFS file that other systems read.',
        ),
        ...agencyFields(),
    ];
    return ask({title: 'Export the case', verb: 'Export', body}, async fields =>
        download(
            await withProgress('Exporting', null, options =>
                getFile(`cases/${shown.number}/export`, fields, options),
            ),
            `${shown.case}.zip`,
        ),
    );
}

export function importCase() {
    pickFiles(
        async ([{file}]) => {
            const imported = await withProgress(`Importing ${file.name}`, null, options =>
                post('cases/import', {file}, options),
            );
            notify(
                `Imported ${counted(imported.marks, 'mark')} and ${counted(imported.decisions, 'decision')}.`,
            );
            if (imported.without_print > 0)
                notify(
                    `Decisions on prints that this gallery lacks: ${imported.without_print}.`,
                    'warning',
                );
            go(`cases/${imported.number}`);
        },
        {accept: '.zip'},
    );
}
