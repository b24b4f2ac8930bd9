/* What a file says of a print besides its image and minutiae, for `inspect`. */
#ifndef COMMON_MARKUP_SHOWN_H
#define COMMON_MARKUP_SHOWN_H

#include "cli/output/output.h"
#include "common/strbuf.h"

/* Adds to `object`, which it takes over and returns; NULL if out of memory. */
json_t *with_markup(json_t *object, const whorl_print *print);

/* "latent; region; orientation 20+-15; ..." */
strbuf markup_in_words(const whorl_print *print);

extern const char *const REVERSAL_NAMES[WHORL_REVERSED_MAYBE + 1];

json_t *positions_to_json(const whorl_positions *positions);
json_t *orientation_to_json(const whorl_orientation *orientation);

#endif
