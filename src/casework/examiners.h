/* What examiners type: their names and their notes. */
#ifndef WH_CASEWORK_EXAMINERS_H
#define WH_CASEWORK_EXAMINERS_H

#include "base/error.h"
#include "whorl/decisions.h"

/* The name's letters and digits in lower case, to be freed; NULL for lack of memory. */
char *wh_fold_name(const char *name, bool ascii_only);

/* Whether two names have the same letters and digits, whatever their case and Unicode form, as
 * "A. Jones" and "a jones" have. Of a stored name that is not UTF-8 only the ASCII is known, so
 * only that is compared. */
whorl_status wh_same_examiner(const char *first, const char *second, bool *same,
                              whorl_error *error);

/* A name needs a letter or digit, in UTF-8. */
whorl_status wh_check_examiner(const char *name, whorl_error *error);

/* The examiner's last word on a decision, as its author or as a verifier; or NULL. */
whorl_status wh_opinion_of(const whorl_decision *decision, const char *examiner,
                           const whorl_opinion **opinion, whorl_error *error);

whorl_status wh_check_note(const char *note, whorl_error *error);

#endif
