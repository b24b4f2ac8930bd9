/* Latents of different cases that one finger may have left. See docs/guide/examiner/cases.md. */
#ifndef WHORL_LINKS_H
#define WHORL_LINKS_H

#include "whorl/cases.h"

WHORL_BEGIN

#define WHORL_MAX_LINK_FPIR 0.9

/* Searches each latent that is new or revised against all the others, solved or not, but none that
 * is parked. It keeps what any `fpir` could list, and so ignores the options' own. After a failure
 * or a cancellation the next call goes on. `searched` is given the number of latents. */
whorl_status whorl_links_search(whorl_gallery *gallery, const whorl_run_options *options,
                                uint64_t *searched, whorl_error *error);

typedef struct whorl_link_filter {
    double fpir;         /* the accepted chance of any false link among all the gallery's */
    int64_t case_number; /* only those of this case, or 0 */
    WHORL_SPARE;
} whorl_link_filter;

/* Each pair once, best first, as JSON like that of whorl/case_files.h. `filter` may be NULL. */
whorl_status whorl_link_list(whorl_gallery *gallery, const whorl_link_filter *filter,
                             whorl_bytes *json, whorl_error *error);

WHORL_END

#endif
