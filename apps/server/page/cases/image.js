// The screen of one image, as it was taken: its scale, and where its marks lie.

import {get, getFile, post} from '../common/api.js';
import {panelSection} from '../marks/analysis-panel.js';
import {button, field, iconButton, input, link, PRIMARY, QUIET} from '../common/controls.js';
import {ask, confirmLoss} from '../common/dialogs.js';
import {block, download, fill, make, paragraph, quoted, span} from '../common/dom.js';
import {openImage} from '../marks/evidence.js';
import {centroid} from '../viewer/geometry.js';
import {trail} from '../marks/heading.js';
import {factList} from '../common/lists.js';
import {attempt} from '../common/notices.js';
import {Outlines} from './outlines.js';
import {addViewShortcuts, Pane} from '../viewer/pane.js';
import {COLOURS} from '../viewer/pen.js';
import {go, refresh, remember} from '../common/router.js';
import {measureScale, scaleWords, typeScale} from './scale.js';
import {may} from '../common/session.js';
import {markTags, markThumbnail} from './tables.js';
import {lineTool, polygonTool, toolBar} from '../viewer/tools.js';

/** @type {(outlines: Outlines, mark: MarkSummary, editable: boolean) => HTMLElement} */
function markRow(outlines, mark, editable) {
    const path = `marks/${mark.mark}`;
    const rename = async () =>
        (await ask(
            {
                title: 'Rename the mark',
                verb: 'Rename',
                body: [field('Name', input('name', {required: true, value: mark.name ?? ''}))],
            },
            answers => post(path, answers),
        )) && outlines.reload();
    const remove = async () =>
        (await confirmLoss(
            {
                title: 'Remove this mark?',
                consequence:
                    'Its outline and all the work on it are erased for good, ' +
                    'with any report that shows it.',
                verb: 'Remove',
            },
            () => post(`${path}/${may('erase') ? 'erasure' : 'removal'}`),
        )) && outlines.reload();
    const name = editable
        ? button(quoted(mark.name), rename, {className: 'quiet name', title: 'Rename'})
        : make('b', {}, quoted(mark.name));
    return make(
        'li',
        {className: 'row strip', ariaCurrent: `${mark === outlines.selected}`},
        markThumbnail(mark),
        block('grow', name, markTags(mark)),
        link(path, mark.state === 'analysis' && editable ? 'Analyse' : 'Open', 'button'),
        (editable || may('erase')) && iconButton('close', `Remove ${mark.name}`, remove),
    );
}

/** @type {(outlines: Outlines, proposal: import('./outlines.js').Proposal) => HTMLElement} */
const proposalRow = (outlines, proposal) =>
    make(
        'li',
        {className: 'row proposal', ariaCurrent: `${proposal === outlines.selected}`},
        button(
            proposal.analysis ? 'The file’s own markup' : proposal.name,
            () => outlines.select(proposal),
            {className: 'quiet grow'},
        ),
        button('Accept', () => outlines.add(proposal)),
        iconButton('close', `Dismiss ${proposal.name}`, () => outlines.dismiss(proposal)),
    );

/**
 * @param {Outlines} outlines
 * @param {boolean} editable
 * @param {HTMLElement} finders
 */
function marksSection(outlines, editable, finders) {
    const list = make('ul', {className: 'outlines'});
    const acceptAll = button(
        'Accept all',
        async () => {
            for (const proposal of outlines.proposals) await outlines.add(proposal);
        },
        PRIMARY,
    );
    const render = () => {
        const {
            image: {marks},
            proposals,
        } = outlines;
        fill(
            list,
            ...marks.map(mark => markRow(outlines, mark, editable)),
            ...proposals.map(each => proposalRow(outlines, each)),
        );
        acceptAll.hidden = proposals.length < 2;
    };
    outlines.changed.on(render);
    render();
    return panelSection('Marks', list, acceptAll, editable && finders);
}

/**
 * @param {Case} owner
 * @param {CaseImage} image
 * @param {boolean} editable
 */
function imageHeading(owner, image, editable) {
    const home = `cases/${owner.number}`,
        path = `images/${image.image}`,
        name = image.name ?? `Image ${image.image}`;
    const exhibit = owner.exhibits.find(each => each.images.includes(image))?.name ?? '';
    const remove = async () =>
        (await confirmLoss(
            {
                title: 'Remove this image?',
                consequence: 'Its file is erased from the case.',
                verb: 'Remove',
            },
            () => post(`${path}/removal`),
        )) && go(home);
    return block(
        'heading',
        block(
            'row',
            trail(
                link(home, quoted(owner.case)),
                span('', quoted(exhibit)),
                make('h1', {}, quoted(name)),
            ),
        ),
        block(
            'row end',
            button(
                'Save the original',
                async () => download(await getFile(`${path}/file`), name),
                QUIET,
            ),
            editable && button('Remove…', remove, QUIET),
        ),
    );
}

/** @param {Visit} visit */
export async function imageScreen({numbers: [caseNumber, number], query, signal}) {
    /** @type {[Case, import('../viewer/picture.js').Picture]} */
    const [owner, picture] = await Promise.all([
        get(`cases/${caseNumber}`, {}, {signal}),
        openImage(number, query.get('adjust') ?? '', signal),
    ]);
    const image = owner.exhibits.flatMap(each => each.images).find(each => each.image === number);
    if (!image) throw new Error('This case has no such image.');
    const editable = may('examine') && owner.state === 'open',
        {facts} = picture,
        {ruler} = image;
    const pane = new Pane('Image', signal),
        {viewer} = pane,
        outlines = new Outlines(image, viewer);
    pane.adjusted = adjust => remember({adjust});
    pane.paint = pen => {
        outlines.paint(pen);
        if (!ruler) return;
        pen.line([ruler.from, ruler.to], COLOURS.medium);
        for (const end of [ruler.from, ruler.to]) pen.handle(end, COLOURS.medium);
        pen.caption(
            `${Number(ruler.millimetres.toFixed(2))} mm`,
            centroid([ruler.from, ruler.to]),
            COLOURS.medium,
        );
    };
    pane.show(picture);

    const active = addViewShortcuts([pane]);
    const tools = editable
        ? toolBar([pane], active, {
              select: {
                  label: 'Select',
                  key: 'V',
                  hint:
                      'Click a mark. Drag a corner to move it, ' +
                      'or the middle of a side to add one.',
                  make: () => outlines.selectTool(),
              },
              outline: {
                  label: 'Outline',
                  key: 'R',
                  hint:
                      'Click the corners round a mark. ' +
                      'Click the first again, or press Enter, to close it.',
                  make: () => polygonTool(viewer, region => outlines.add({region})),
              },
              ruler: {
                  label: 'Ruler',
                  key: 'L',
                  hint: 'Click two ticks of the ruler in the picture, as far apart as you can.',
                  make: () =>
                      lineTool(
                          viewer,
                          async (from, to) =>
                              (await measureScale(
                                  number,
                                  viewer.confine(from),
                                  viewer.confine(to),
                              )) && refresh(),
                      ),
              },
          })
        : null;
    if (tools) pane.bar.prepend(span('group', ...tools.buttons));

    // Long work at a wrong scale is wasted, so none is offered until the scale is known.
    const unscaled = {
        disabled: !facts.scale_known,
        title: facts.scale_known ? '' : 'Set the scale first',
    };
    const finders = block(
        'row even',
        button('Find marks', () => outlines.propose(signal), unscaled),
        button('Use the whole image', () => outlines.add({region: []}), unscaled),
    );
    if (editable && !facts.scale_known) tools?.pick('ruler');
    else if (editable && image.marks.length === 0) attempt(() => outlines.propose(signal));

    const scale = panelSection(
        'Scale',
        make(
            'p',
            {id: 'scale', className: facts.scale_known ? '' : 'callout'},
            facts.scale_known
                ? scaleWords(facts, ruler)
                : 'The scale of this image is not known. ' +
                      'Click two ticks of a ruler in it, or type its resolution.',
        ),
        tools &&
            block(
                'row even',
                button('Use the ruler', () => tools.pick('ruler')),
                button('Type it…', async () => (await typeScale(number)) && refresh()),
            ),
    );
    const about = panelSection(
        'Original',
        factList({
            'Size': `${facts.width} × ${facts.height} pixels`,
            'Kind': picture.blank
                ? 'Minutiae only'
                : `${facts.channels > 1 ? 'Colour' : 'Grey'}, ${facts.bits} bits`,
            'SHA-256': paragraph('digest', image.sha256),
        }),
    );
    return block(
        'bench',
        imageHeading(owner, image, editable),
        block(
            'columns',
            pane.element,
            make(
                'aside',
                {className: 'panel', ariaLabel: 'Scale and marks'},
                block('scrolling', scale, marksSection(outlines, editable, finders), about),
            ),
        ),
    );
}
