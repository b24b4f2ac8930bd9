// The prints that a mark may be compared with: hits, candidates, and people chosen by name.

import {post} from '../common/api.js';
import {button, check, field, input, QUIET, tag} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {block, fill, make, paragraph, quoted, span} from '../common/dom.js';
import {showSearchReport} from './exports.js';
import {nothing} from '../common/lists.js';
import {choosePerson} from '../people/choosing.js';
import {prefers} from '../common/preferences.js';
import {withProgress} from '../common/tasks.js';
import {printThumbnail} from '../common/thumbnails.js';
import {novelty} from '../common/signal.js';
import {counted, nonMateRate, positionName, printName, spelled} from '../common/words.js';

/** @typedef {import('./examination.js').Examination} Examination */

const USUAL_CANDIDATES = 20;

/** They start afresh for each search, so that no filter is carried over unseen. */
export const searchFields = () => [
    field(
        'Candidates',
        input('top', {type: 'number', min: '1', value: `${USUAL_CANDIDATES}`, required: true}),
    ),
    field('Collection', input('collection', {placeholder: 'All'})),
    check('Score every print (slower)', input('exhaustive', {value: 'true'})),
];

/**
 * @param {KnownPrint & Partial<Candidate>} print
 * @param {() => unknown} open
 * @param {string} [remark]
 */
export function printRow(print, open, remark) {
    const {rank, score, fpir = 1} = print,
        scored = score !== undefined && prefers('scores');
    const facts = span(
        'facts',
        span(
            'row',
            rank && span('muted', `${rank}`),
            make('b', {className: 'grow clipped'}, quoted(print.name ?? print.id)),
            scored && span('score', score.toFixed(1)),
        ),
        print.name && span('clipped', quoted(print.id)),
        'position' in print && span('clipped', printName(print)),
        scored && span('rate', nonMateRate(fpir)),
        remark && tag(remark),
    );
    const row = button(facts, open, {className: 'print-row', value: `${print.print}`});
    row.prepend(printThumbnail(print));
    return row;
}

/** @param {Mark} mark Every print that it lists, in their order, each once. */
export function listedPrints({reviews, hits, candidates, comparisons, decisions}) {
    const groups = {
        'To review': reviews.flatMap(({print}) => (print ? [{print, id: 'The known print'}] : [])),
        'Hits': hits.filter(hit => !candidates.some(each => each.print === hit.print)),
        'Candidates': candidates,
        'Also compared': [...comparisons, ...decisions.filter(each => each.id && each.print > 0)],
    };
    const seen = new Set();
    return Object.entries(groups).flatMap(([group, prints]) =>
        prints
            .filter(({print}) => !seen.has(print) && seen.add(print))
            .map(print => ({group, print: /** @type {KnownPrint} */ (print)})),
    );
}

/** @param {Mark} mark */
function scope({search, version}) {
    if (!search) return null;
    const filters = [
        search.collection && `collection ${search.collection}`,
        ...search.positions.map(positionName),
    ].filter(Boolean);
    return make(
        'p',
        {id: 'scope', className: 'muted'},
        `Searched ${search.searched.toLocaleString('en')} of ${counted(search.prints, 'print')}. `,
        filters.length > 0 && span('caution', `Only ${filters.join(', ')}. `),
        search.version !== version && 'The analysis has changed since.',
    );
}

/** @type {(mark: Mark, print: number) => string|undefined} */
function remarkOn({decisions, hits}, print) {
    const decision = decisions.findLast(each => each.print === print && !each.superseded);
    if (decision) return `${spelled(decision.conclusion)}, ${decision.standing}`;
    return hits.some(hit => hit.print === print && hit.verdict === 'waiting') ? 'Hit' : undefined;
}

/**
 * @param {Examination} examination
 * @param {(print: number, named?: boolean) => Promise<void>} open
 */
export function candidateList(examination, open) {
    const list = make('div', {className: 'scrolling', id: 'prints'}),
        footer = make('footer'),
        {blind} = examination.mark;

    /** @param {Fields} fields */
    async function search(fields) {
        await examination.save();
        examination.update(
            await withProgress('Searching', examination.signal, options =>
                post(`${examination.path}/search`, fields, options),
            ),
        );
        list.scrollTop = 0;
    }
    const openFirst = async () =>
        examination.mark.candidates.length > 0 && open(examination.mark.candidates[0].print);
    const plain = button('Search', () => search({top: USUAL_CANDIDATES}).then(openFirst), {
        className: 'grow',
        title: 'Search all prints (Ctrl+Enter)',
    });
    const withOptions = async () =>
        (await ask({title: 'Search with options', verb: 'Search', body: searchFields()}, search)) &&
        openFirst();
    const byName = async () => {
        const print = await choosePerson();
        if (print) await open(print, true);
    };

    const isNew = novelty();
    function render() {
        const {mark, print: current} = examination;
        const listed = listedPrints(mark).map(each => ({
            ...each,
            remark: remarkOn(mark, each.print.print),
        }));
        if (
            isNew(
                listed.map(({print, remark}) => [print.print, remark]),
                mark.search?.time,
                prefers('scores'),
            )
        ) {
            const rows = listed.flatMap(({group, print, remark}, i) => [
                group !== listed[i - 1]?.group && make('h3', {}, group),
                printRow(print, () => open(print.print), remark),
            ]);
            fill(
                list,
                ...rows,
                rows.length === 0 &&
                    nothing(
                        mark.search
                            ? 'The search found no candidate.'
                            : 'Search the prints on file, or choose a person by name.',
                    ),
            );
        }
        for (const row of list.querySelectorAll('button'))
            row.ariaCurrent = `${row.value === `${current}`}`;
        fill(
            footer,
            scope(mark),
            blind
                ? paragraph(
                      'muted',
                      'The first examiner’s name, markup and conclusion, ' +
                          'and all scores, are withheld until you conclude.',
                  )
                : block(
                      'row',
                      span('muted grow', 'A candidate is only a lead.'),
                      mark.search && report,
                  ),
        );
    }
    const report = button('Report', () => showSearchReport(examination), {
        ...QUIET,
        ariaLabel: 'Search report',
    });
    examination.updated.on(render);
    render();
    const actions =
        !blind &&
        make(
            'header',
            {className: 'row'},
            plain,
            button('Options…', withOptions),
            button('Person…', byName, {title: 'Compare with someone by name'}),
        );
    return {
        element: block('tab-page', actions, list, footer),
        render,
        search: () => blind || plain.click(),
    };
}
