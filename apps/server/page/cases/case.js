// The screen of one case: its exhibits, images, marks and reports.

import {get, post} from '../common/api.js';
import {addImages, addToExhibit} from './adding.js';
import {button, input, link, PRIMARY, QUIET, tag} from '../common/controls.js';
import {editCase, editExhibit} from './details.js';
import {confirmLoss} from '../common/dialogs.js';
import {block, make, paragraph, quoted, span} from '../common/dom.js';
import {draftReport, exportCase, reprint} from './exchange.js';
import {acceptFiles, pickFiles} from '../common/files.js';
import {card, factList, nothing, page, table} from '../common/lists.js';
import {go, refresh} from '../common/router.js';
import {may} from '../common/session.js';
import {markLink, markTags, searchWords} from './tables.js';
import {pictureThumbnail} from '../common/thumbnails.js';
import {searchTogether} from './together.js';
import {minute, spelled} from '../common/words.js';

/**
 * @param {Case} shown
 * @param {CaseImage} image
 * @param {(mark: MarkSummary) => Child} tick
 */
function imageEntry(shown, image, tick) {
    const picture = link(
        `cases/${shown.number}/images/${image.image}`,
        pictureThumbnail(`images/${image.image}`, undefined, 'large'),
        'tile',
    );
    picture.append(span('clipped', quoted(image.name ?? `Image ${image.image}`)));
    const rows = image.marks.map(mark => [
        markLink(mark),
        markTags(mark),
        searchWords(mark),
        tick(mark),
    ]);
    return block(
        'image-entry',
        picture,
        table(
            ['Mark', 'State', 'Searched', ''],
            rows,
            'No mark is outlined yet. Open the image to find them.',
        ),
    );
}

/** @param {Case} shown */
function sideCards(shown) {
    const path = `cases/${shown.number}`,
        open = shown.state === 'open';
    const erase = async () =>
        (await confirmLoss(
            {
                title: 'Erase this case?',
                consequence:
                    'Its images, marks, examiners’ work and reports are erased for good. ' +
                    'The conclusions and the examiners’ names stay.',
                verb: 'Erase for good',
            },
            () => post(`${path}/removal`),
        )) && go('cases');
    const actions = block(
        'row wrap',
        link(`links?case=${shown.number}`, 'Links', 'button'),
        may('examine') && button('Export…', () => exportCase(shown)),
        may('examine') &&
            button(open ? 'Close case' : 'Reopen case', () =>
                post(path, {state: open ? 'closed' : 'open'}).then(refresh),
            ),
        may('erase') && button('Erase…', erase),
    );
    const reports = shown.reports
        .toReversed()
        .map(({report, issued, author, erased}) => [
            block('', quoted(author), paragraph('muted', minute(issued))),
            erased ? tag('Erased') : button('Reprint', () => reprint(shown, report)),
        ]);
    return block(
        'stack',
        card(
            'Details',
            [may('examine') && button('Edit…', () => editCase(shown), QUIET)],
            block(
                'stack padded',
                factList({
                    Title: shown.title,
                    Owner: shown.owner ?? 'Nobody',
                    Opened: minute(shown.opened),
                    Note: shown.note,
                }),
                actions,
            ),
        ),
        card('Issued reports', [], table(['Issued by', ''], reports, 'None yet.')),
    );
}

/** @param {Visit} visit */
export async function caseScreen({numbers: [number], signal}) {
    /** @type {Case} */
    const shown = await get(`cases/${number}`, {}, {signal});
    const editable = may('examine') && shown.state === 'open';
    const add = (/** @type {Dropped[]} */ files) => addImages(files, shown);
    if (editable) acceptFiles(signal, 'Drop to add to this case', add);

    /** @type {Set<MarkSummary>} */
    const ticked = new Set();
    const together = button('Search together', () => searchTogether([...ticked], signal), {
        disabled: true,
        title: 'Tick two or more marks of one hand',
    });
    /** @param {MarkSummary} mark */
    const tick = mark =>
        editable &&
        input('together', {
            type: 'checkbox',
            ariaLabel: `Search ${mark.name} with others`,
            onchange() {
                if (!ticked.delete(mark)) ticked.add(mark);
                together.disabled = ticked.size < 2;
            },
        });
    const exhibits = shown.exhibits.map(exhibit =>
        card(
            span('', quoted(exhibit.name), ' ', span('muted', quoted(exhibit.description))),
            editable
                ? [
                      button('Describe…', () => editExhibit(shown, exhibit), QUIET),
                      button(
                          'Add image…',
                          () => pickFiles(files => addToExhibit(files, number, exhibit.name)),
                          QUIET,
                      ),
                  ]
                : [],
            ...exhibit.images.map(image => imageEntry(shown, image, tick)),
            exhibit.images.length === 0 && nothing('No image yet.'),
        ),
    );
    const empty = block(
        'card empty',
        make('h2', {}, 'No exhibit yet'),
        editable &&
            paragraph(
                'muted',
                'Drop a photograph, a scan, an ANSI/NIST or EFS file, or a template here.',
            ),
    );
    const actions = editable
        ? [
              together,
              button('New exhibit…', () => editExhibit(shown)),
              button('Add images…', () => pickFiles(add)),
          ]
        : [];
    return page(
        span('row', quoted(shown.case), tag(spelled(shown.state))),
        [...actions, button('Case report', () => draftReport(shown), PRIMARY)],
        block('split', exhibits.length > 0 ? block('stack', ...exhibits) : empty, sideCards(shown)),
    );
}
