// The queue of conclusions that wait for a verifier or a third examiner.

import {paragraph} from '../common/dom.js';
import {page, pagedList} from '../common/lists.js';
import {reviewTable} from './tables.js';

/** @param {Visit} visit */
export async function reviewsScreen(visit) {
    return page(
        'Verification',
        [],
        paragraph(
            'muted',
            'Oldest first. You analyse the mark before you see the print. ' +
                'While you hold a blind review, you can run no search.',
        ),
        await pagedList(visit, {route: 'reviews', show: reviewTable}),
    );
}
