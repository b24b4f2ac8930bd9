/* Results in the words and the JSON that the command and the server both give. Minutiae are in
 * their own images' pixels. NULL means that memory ran out. */
#ifndef COMMON_RESULTS_H
#define COMMON_RESULTS_H

#include <jansson.h>
#include <math.h>

#include "common/flags.h"

extern const char *const MINUTIA_TYPE_NAMES[WHORL_MINUTIA_BIFURCATION + 1];
extern const char *const OUTCOME_NAMES[WHORL_OUTCOME_SKIPPED + 1];
extern const char *const REVERSAL_NAMES[WHORL_REVERSED_MAYBE + 1];

static inline const char *verify_decision(double fmr, const arguments *args)
{
    return fmr <= args->fmr ? "match" : "no-match";
}

static inline const char *search_decision(double fpir, const arguments *args)
{
    return fpir <= args->fpir ? "hit" : "no-hit";
}

/* For a COLUMN_FIXED, which is then empty if the probe's marks are not separated. */
static inline double probe_mark_of(const whorl_match *match)
{
    return match->mark ? (double)match->mark : NAN;
}

/* NULL for a latent that is neither in dispute nor solved as anyone's. */
const char *latent_standing(const whorl_stored_latent *latent);

/* A whole number stays whole, as it is in most files. */
json_t *measure_to_json(double value);

json_t *minutia_to_json(whorl_minutia minutia);
json_t *corners_to_json(const whorl_region *region);
json_t *found_marks_to_json(const whorl_found_marks *marks);
json_t *positions_to_json(const whorl_positions *positions);
json_t *orientation_to_json(const whorl_orientation *orientation);
json_t *latent_run_to_json(const whorl_latent_run *run);

/* [{"probe": minutia, "print": minutia}, ...] */
json_t *pairs_to_json(const whorl_match *match, const whorl_template *probe_features,
                      const whorl_template *print_features);

const char *verdict_name(whorl_verdict verdict);

#endif
