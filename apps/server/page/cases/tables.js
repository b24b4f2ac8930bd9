// Marks and reviews, as rows of a table.

import {post} from '../common/api.js';
import {button, link, tag} from '../common/controls.js';
import {block, quoted} from '../common/dom.js';
import {boxRound} from '../viewer/geometry.js';
import {stateTag} from '../marks/heading.js';
import {table} from '../common/lists.js';
import {go, refresh} from '../common/router.js';
import {pictureThumbnail} from '../common/thumbnails.js';
import {counted, minute} from '../common/words.js';

/** @param {MarkSummary} mark */
export const markThumbnail = ({image, region}) =>
    pictureThumbnail(`images/${image}`, region.length > 0 ? `${boxRound(region)}` : undefined);

/** @param {MarkSummary} mark */
export const markTags = mark =>
    block(
        'row',
        stateTag(mark),
        mark.waiting_hits > 0 && tag(counted(mark.waiting_hits, 'hit'), 'accent'),
    );

/** @param {MarkSummary} mark */
const usualStep = ({state}) =>
    ['verification', 'dispute', 'identified'].includes(state) ? '/conclusions' : '';

/** @type {(mark: MarkSummary, step?: string) => HTMLElement} */
export const markLink = (mark, step = usualStep(mark)) =>
    block(
        'row strip',
        markThumbnail(mark),
        link(`marks/${mark.mark}${step}`, quoted(mark.name ?? `Mark ${mark.mark}`)),
    );

/** @param {MarkSummary} mark */
export const searchWords = ({registered, state}) =>
    state === 'identified' || state === 'solved' ? 'No longer' : registered ? 'Yes' : 'No';

/** @type {(marks: MarkSummary[], ifEmpty: string, step?: string) => HTMLElement} */
export const markTable = (marks, ifEmpty, step) =>
    table(
        ['Mark', 'Case', 'Exhibit', 'State'],
        marks.map(mark => [
            markLink(mark, step),
            mark.case_number && link(`cases/${mark.case_number}`, quoted(mark.case)),
            mark.exhibit,
            markTags(mark),
        ]),
        ifEmpty,
    );

/** @param {Review} review */
function reviewActions({review, held, mark}) {
    const take = async () => go(`marks/${(await post(`reviews/${review}/take`)).mark}`);
    const release = () => post(`reviews/${review}/release`).then(refresh);
    return held
        ? block(
              'row end',
              button('Release', release),
              link(`marks/${mark}`, 'Continue', 'button primary'),
          )
        : button('Take', take);
}

/** @param {Review[]} reviews */
export const reviewTable = reviews =>
    table(
        ['Review', 'Case', 'Waiting since', ''],
        reviews.map(each => [
            each.kind === 'dispute' ? 'Dispute' : 'Verification',
            each.blind ? tag('Blind') : each.case,
            minute(each.queued),
            reviewActions(each),
        ]),
        'Nothing waits for you to verify.',
    );
