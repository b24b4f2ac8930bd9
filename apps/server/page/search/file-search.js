// A search of a file that joins no case. Nothing is stored but its entry in the audit log.

import {post, postForFile} from '../common/api.js';
import {addImages} from '../cases/adding.js';
import {printRow, searchFields} from '../marks/candidates.js';
import {answersOf, button, check, field, input, PRIMARY, QUIET} from '../common/controls.js';
import {block, fill, make, paragraph, quoted, span} from '../common/dom.js';
import {acceptFiles, pickFiles} from '../common/files.js';
import {anyOf, Latest} from '../common/latest.js';
import {nothing} from '../common/lists.js';
import {SIDES} from '../marks/marking.js';
import {attempt, notify} from '../common/notices.js';
import {COLOURS} from '../viewer/pen.js';
import {openPicture, openPrint} from '../viewer/picture.js';
import {preferenceToggle, prefers} from '../common/preferences.js';
import {choosePrint} from '../common/reading.js';
import {showReport} from '../common/report.js';
import {scaleWords} from '../cases/scale.js';
import {may} from '../common/session.js';
import {addShortcuts} from '../common/shortcuts.js';
import {SideBySide} from '../viewer/side-by-side.js';
import {withProgress} from '../common/tasks.js';
import {counted, personName, positionName, stem} from '../common/words.js';

/** @typedef {Candidate & {rotation: number, mirrored: boolean, paired_minutiae: {probe: Minutia, print: Minutia}[]}} Match */

class FileSearch {
    /** @type {Match[]} */
    #candidates = [];
    /** @type {Match|undefined} */
    #shown;
    /** @type {Fields} As it was last run. */
    #search = {};
    #opening = new Latest();
    #list = make('div', {className: 'scrolling', id: 'prints'});
    #footer = make('footer');

    /**
     * @param {Dropped} dropped
     * @param {Fields} source
     * @param {AbortSignal} signal
     */
    constructor(dropped, source, signal) {
        this.dropped = dropped;
        this.source = source;
        this.signal = signal;
        this.sides = new SideBySide(signal);
    }

    get #pairs() {
        return this.#shown?.paired_minutiae.map(({probe, print}) => ({mark: probe, print})) ?? [];
    }

    /** @param {Match|undefined} match */
    async #open(match) {
        if (!match) return;
        const {sides} = this,
            picture = await this.#opening.run(() => openPrint(match.print, this.signal));
        this.#shown = match;
        sides.showPrint(picture);
        sides.align(this.#pairs, match);
        fill(
            sides.print.title,
            make('h2', {}, 'Print'),
            make(
                'b',
                {className: 'clipped'},
                quoted(`${personName(match)} · ${positionName(match.position)}`),
            ),
        );
        this.#markShown();
    }

    #markShown() {
        for (const row of this.#list.querySelectorAll('button'))
            row.ariaCurrent = `${row.value === `${this.#shown?.print}`}`;
    }

    #render() {
        fill(this.#list, ...this.#candidates.map(each => printRow(each, () => this.#open(each))));
        this.#markShown();
        for (const side of SIDES) this.sides[side].viewer.redraw();
    }

    /** @param {Record<string, string>} options */
    async #run(options) {
        const {picture} = this.sides.mark.viewer;
        const fields = {
            ...this.source,
            ...options,
            latent: 'latent' in options,
            adjust: picture?.adjust,
        };
        const found = await withProgress('Searching', this.signal, call =>
            post('search', fields, call),
        );
        [this.#candidates, this.#search] = [found.candidates, fields];
        if (picture && options.ppi)
            Object.assign(picture.facts, {ppi: Number(options.ppi), ppi_y: Number(options.ppi)});
        if (found.probe.notes?.length) notify(found.probe.notes.join('\n'), 'warning');
        this.#render();
        this.#list.scrollTop = 0;
        if (found.candidates.length === 0)
            this.#list.append(nothing('The search found no candidate.'));
        fill(
            this.#footer,
            block(
                'row',
                make(
                    'span',
                    {id: 'scope', className: 'muted grow'},
                    `Searched ${found.searched.toLocaleString('en')} of ${counted(found.prints, 'print')}.`,
                ),
                may('examine') &&
                    button('Report', () => this.#report(), {...QUIET, ariaLabel: 'Search report'}),
            ),
        );
        await this.#open(this.#candidates[0]);
    }

    async #report() {
        const fields = {...this.#search, candidate: this.#shown?.print};
        const report = await withProgress('Searching again', this.signal, call =>
            postForFile('report', fields, call),
        );
        showReport('Search report', report, `${stem(this.dropped.file.name)} search`);
    }

    /** @param {HTMLElement} another */
    async build(another) {
        const {
            sides,
            signal,
            source,
            source: {file: _, ...reading},
        } = this;
        const template = () => post('extract', source);
        // A template has no picture to upload, and so is drawn from its minutiae.
        const {upload = 0} = await withProgress('Reading the file', signal, call =>
            post('uploads', source, call),
        ).catch(() => ({}));
        const picture = await openPicture(`uploads/${upload}`, {signal, source: reading, template}),
            {facts} = picture;
        sides.mark.show(picture);
        for (const side of SIDES)
            sides[side].paint = pen => {
                const minutiae = prefers('suggestions') ? this.#pairs.map(pair => pair[side]) : [];
                for (const each of minutiae) pen.feature(each, COLOURS.automatic, {thin: true});
                pen.numbers(minutiae, -1, COLOURS.automatic);
            };
        fill(
            sides.mark.title,
            make('h2', {}, 'File'),
            make('b', {className: 'clipped grow'}, quoted(this.dropped.path)),
            span(facts.scale_known ? 'muted' : 'caution', scaleWords(facts)),
        );
        fill(sides.print.title, make('h2', {}, 'Print'), paragraph('muted', 'None is chosen'));

        const ppi = input('ppi', {
            type: 'number',
            step: 'any',
            required: !facts.scale_known,
            placeholder: facts.scale_known ? 'From the file' : 'Needed',
        });
        const form = make(
            'form',
            {},
            field('Resolution', ppi),
            ...searchFields(),
            check('It is a mark from a scene', input('latent', {checked: true})),
            make('button', PRIMARY, 'Search'),
        );
        form.onsubmit = event => {
            event.preventDefault();
            attempt(() => this.#run(answersOf(form)));
        };
        const step = (/** @type {number} */ by) => () =>
            this.#open(
                this.#candidates[this.#candidates.findIndex(each => each === this.#shown) + by],
            );
        addShortcuts(
            'Search',
            [
                {does: 'Search', keys: {'Ctrl+Enter': () => form.requestSubmit()}},
                {does: 'Next, previous print', keys: {J: step(1), K: step(-1)}},
            ],
            signal,
        );
        const toggles = [
            preferenceToggle('suggestions', 'Whorl’s pairs', '', () => this.#render()),
            preferenceToggle('scores', 'Scores', '', () => this.#render()),
        ];
        return block(
            'bench',
            block(
                'heading',
                block(
                    'row',
                    make('h1', {}, 'Quick search'),
                    span('muted', 'To mark or conclude, add the file to a case.'),
                ),
                block(
                    'row end',
                    sides.linkButton,
                    ...toggles,
                    another,
                    may('examine') && button('Add to a case…', () => addImages([this.dropped])),
                ),
            ),
            block(
                'columns',
                make(
                    'aside',
                    {className: 'panel left', ariaLabel: 'Candidates'},
                    make('header', {}, form),
                    this.#list,
                    this.#footer,
                ),
                sides.element,
            ),
        );
    }
}

/** @param {Visit} visit */
export function fileSearchScreen({signal}) {
    let opened = new AbortController();
    /** @param {Dropped[]} files */
    async function open(files) {
        if (files.length !== 1) return notify('Search one file at a time.', 'warning');
        const source = await choosePrint(files[0].file);
        if (!source) return;
        opened.abort();
        opened = new AbortController();
        const search = new FileSearch(files[0], source, anyOf(signal, opened.signal));
        fill(screen, await search.build(button('Another file…', () => pickFiles(open, {}))));
    }
    acceptFiles(signal, 'Drop to search', open);
    const screen = block(
        'bench',
        block(
            'empty',
            block(
                'drop-zone',
                make('img', {src: 'logo.svg', alt: ''}),
                make('h1', {}, 'Drop a print or a mark here'),
                paragraph(
                    'muted',
                    'An image, an ANSI/NIST or EFS file, or a template. ' +
                        'It is searched and logged, but not stored.',
                ),
                button('Choose a file…', () => pickFiles(open, {}), PRIMARY),
            ),
        ),
    );
    return screen;
}
