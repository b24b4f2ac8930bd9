/* Minutiae and their pairs as JSON, in their own images' pixels. NULL if out of memory. */
#ifndef COMMON_EVIDENCE_H
#define COMMON_EVIDENCE_H

#include <jansson.h>

#include "whorl/whorl.h"

extern const char *const MINUTIA_TYPE_NAMES[WHORL_MINUTIA_BIFURCATION + 1];

/* A whole number stays whole, as it is in most files. */
json_t *measure_to_json(double value);

json_t *minutia_to_json(whorl_minutia minutia);

/* [{"probe": minutia, "print": minutia}, ...] */
json_t *pairs_to_json(const whorl_match *match, const whorl_template *probe_features,
                      const whorl_template *print_features);

#endif
