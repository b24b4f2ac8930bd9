// A report: made by the server, shown in a frame, printed or saved from there.

import {button} from './controls.js';
import {present} from './dialogs.js';
import {download, make} from './dom.js';

/**
 * @param {string} title
 * @param {Blob} report
 * @param {string} name Of its file.
 * @param {...Child} actions
 */
export function showReport(title, report, name, ...actions) {
    const src = URL.createObjectURL(report);
    const frame = make('iframe', {src, title});
    const copies = [
        button('Print…', () => frame.contentWindow?.print()),
        button('Save as HTML', () => download(report, `${name}.html`)),
    ];
    const box = present({title, size: 'full', actions: [...copies, ...actions]}, frame);
    box.addEventListener('close', () => URL.revokeObjectURL(src));
    return box;
}
