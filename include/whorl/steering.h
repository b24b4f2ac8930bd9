/* Letting what is known of a mark steer its search:
 *
 *     whorl_extract_print(print, NULL, &features, &error);  // region, tone, minutiae, `latent`
 *     whorl_steering steering = whorl_steering_of(print);   // orientation, reversal, positions
 *     whorl_query_create(features, &steering, &query, &error);
 */
#ifndef WHORL_STEERING_H
#define WHORL_STEERING_H

#include "whorl/search.h"

WHORL_BEGIN

#define WHORL_MAX_OTHER_SCALES 8

/* It owns nothing, and may be changed before use. Zeroed, it searches everything. */
typedef struct whorl_steering {
    whorl_probe_options pose;
    bool either_way;                   /* the mirror image is tried as well */
    whorl_positions sources;           /* as in whorl_query */
    whorl_other_reading other_reading; /* it is tried as well */
    /* So are these factors on its lengths, where the resolution is unsure. */
    int other_scale_count;
    float other_scales[WHORL_MAX_OTHER_SCALES];
    bool separate_marks; /* if whorl_find_marks finds several, each is tried by itself as well */
    uint64_t spare[2];
} whorl_steering;

/* The rotation searched is the print's uncertainty, at least the usual one, plus 15 degrees for the
 * tilt of enrolled prints. Only a latent's positions narrow a search, and only if each of them is a
 * definite finger or palm. A latent's marks are separated, unless it has a region. */
whorl_steering whorl_steering_of(const whorl_print *print);

/* For a comparison with `other`, allows for that being a mark too: turned, or reversed. */
whorl_steering whorl_steering_against(const whorl_steering *steering, const whorl_print *other);

/* The query owns its probes. A NULL `steering` searches everything. */
whorl_status whorl_query_create(const whorl_template *features, const whorl_steering *steering,
                                whorl_query *query, whorl_error *error);

/* For a query that was created, or is zeroed. It is left zeroed. */
void whorl_query_free(whorl_query *query);

/* The print with all that `markup`, read with whorl_read_options.marked_on, says of it. The result
 * borrows from both. */
whorl_print whorl_print_with_markup(const whorl_print *print, const whorl_print *markup);

/* The print without an examiner's word on it. Its minutiae stay if they are all that it has. */
whorl_print whorl_print_without_markup(const whorl_print *print);

WHORL_END

#endif
