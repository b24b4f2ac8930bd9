// The case report: made by the server, shown in a frame, printed or saved from there.

import {blob, post} from '../common/api.js';
import {candidate, candidateChanged} from './candidates.js';
import {searchedMark} from './decisions.js';
import {dialog} from '../common/dialogs.js';
import {button, download, make, part} from '../common/dom.js';
import {latent} from '../latent/latent.js';
import {Latest} from '../common/latest.js';
import {attempt} from '../common/notices.js';
import {result} from './search.js';
import {stem} from '../common/words.js';

const making = new Latest();

async function showReport() {
    if (!latent || !result || !candidate) return;
    const name = `${stem(latent.file.name)}-report.html`;
    // The search as it was run, even if the markup has changed since.
    const fields = {...result.fields, candidate: candidate.print};
    const page = await making.run(async signal => {
        const {mark, case: id, exhibit} = await searchedMark() ?? {};
        return blob(post('report', {...fields, mark, case: id, exhibit}, {signal}));
    });
    const src = URL.createObjectURL(page);
    const frame = make('iframe', {src, title: 'Case report'});
    part('report-page').replaceChildren(frame);
    button('print-report').onclick = () => frame.contentWindow?.print();
    button('save-report').onclick = () => download(page, name);
    dialog('report-dialog').onclose = () => {
        frame.remove();
        URL.revokeObjectURL(src);
    };
    dialog('report-dialog').showModal();
}

export function startReport() {
    button('report').onclick = async () => {
        button('report').ariaBusy = 'true';
        await attempt(showReport);
        button('report').ariaBusy = String(making.busy);
    };
    candidateChanged.on(() => making.cancel());
}
