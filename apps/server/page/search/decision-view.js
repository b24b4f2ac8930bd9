// How decisions, their verifications and disputes are shown.

import {make, quoted} from '../common/dom.js';
import {minute} from '../common/words.js';

/**
 * Only a verified conclusion has its colour.
 * @param {Decision} decision
 */
export function standingTag({conclusion, standing}) {
    if (standing === 'disputed') return make('span', {className: 'tag caution'}, 'disputed');
    const className = standing === 'verified' ? `tag ${conclusion}` : 'tag';
    return make('span', {className}, `${conclusion}, ${standing}`);
}

/**
 * @param {Opinion} opinion
 * @param {boolean} coloured
 * @param {Node|string} ending
 */
function describe({conclusion, examiner, time, note, note_erased}, coloured, ending) {
    return make(
        'div', {className: 'opinion'},
        make('span', {className: coloured ? `tag ${conclusion}` : 'tag'}, conclusion),
        make('b', {}, quoted(examiner)), make('time', {dateTime: time}, minute(time)), ending,
        note ? make('p', {dir: 'auto'}, note) : '',
        note_erased ? make('p', {className: 'muted'}, 'The note has been erased.') : '');
}

/**
 * Empty for a decision on the mark itself.
 * @param {BearingDecision} listed
 */
function whereMade({bearing, decision: {mark, filed_under}}) {
    if (bearing === 'own') return '';
    if (mark !== null) return `On mark ${mark}, which overlaps this one.`;
    const filed = filed_under ? ` It was filed under latent ${filed_under}, but made on other markup.` : '';
    return `On this file, but its mark was not recorded.${filed}`;
}

/**
 * @param {BearingDecision} listed
 * @param {() => unknown} onclick Verifies or settles it.
 */
export function decisionEntry(listed, onclick) {
    const {decision} = listed, own = listed.bearing === 'own';
    const coloured = own && !decision.superseded && decision.standing === 'verified';
    const checks = decision.verifications.map(each => {
        const [tone, text] = each.agrees ? ['agrees', 'Verified'] : ['disagrees', 'Disagrees'];
        return describe(each, coloured, make('b', {className: own ? tone : 'muted'}, text));
    });
    const ended = decision.standing === 'disputed' ? 'Settled' : 'Superseded';
    const ending = decision.superseded ? make('span', {className: 'muted'}, ended) :
        own && !decision.in_dispute    ? make('button', {onclick}, 'Verify…') :
                                         '';
    const remark = [whereMade(listed), decision.settles && `Settles decision ${decision.settles}.`];
    const text = remark.filter(Boolean).join(' ');
    return make(
        'li', {}, text && make('p', {className: 'muted'}, text), describe(decision, coloured, ending),
        ...checks);
}

/**
 * @param {BearingDecision} listed
 * @param {() => unknown} onclick Settles it.
 */
export function disputeBanner(listed, onclick) {
    const {decision} = listed;
    const sides = [decision, ...decision.verifications].flatMap(
        ({examiner, conclusion}, i) => [i ? '; ' : ': ', quoted(examiner), `, ${conclusion}`]);
    const text = make(
        'span', {className: 'grow'}, make('b', {}, 'In dispute.'), ` Decision ${decision.decision}, about `,
        quoted(decision.id ?? 'an erased person'), ...sides, `. ${whereMade(listed)}`);
    return make('p', {className: 'row'}, text, make('button', {onclick}, 'Settle…'));
}
