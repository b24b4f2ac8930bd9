/* Finding fingers that a gallery knows under more than one id. */
#ifndef WHORL_DUPLICATES_H
#define WHORL_DUPLICATES_H

#include "whorl/cases.h"

WHORL_BEGIN

typedef struct whorl_known_print {
    const char *id;
    int64_t number;
    int position;
} whorl_known_print;

/* Two prints, of different ids, that seem to show one finger. */
typedef struct whorl_duplicate {
    whorl_known_print later, earlier; /* by enrolment */
    double score, fmr;
    double fpir; /* the chance that any two non-mates in the whole run score as high */
} whorl_duplicate;

/* Each pair once, in the order of the later prints. */
typedef struct whorl_duplicates whorl_duplicates;

/* Searches every print of these people against the whole gallery, whatever the positions say. Ids
 * may be repeated, or absent. The gallery must be writable, as the searches are logged. */
whorl_status whorl_duplicates_find(whorl_gallery *gallery, const char *const *ids, size_t count,
                                   const whorl_run_options *options, whorl_duplicates **found,
                                   whorl_error *error);
void whorl_duplicates_free(whorl_duplicates *found);
size_t whorl_duplicates_count(const whorl_duplicates *found);
const whorl_duplicate *whorl_duplicates_at(const whorl_duplicates *found, size_t number);

WHORL_END

#endif
