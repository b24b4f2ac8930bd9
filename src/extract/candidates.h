/* Possible minutiae: the tips of ridges, which are endings, and of valleys, which are forks. */
#ifndef WH_EXTRACT_CANDIDATES_H
#define WH_EXTRACT_CANDIDATES_H

#include "extract/skeleton.h"
#include "whorl/template.h"

typedef enum wh_witness {
    WH_BY_SKELETON,
    WH_BY_HEAT,
    WH_BY_BOTH,
} wh_witness;

typedef struct wh_candidate {
    float x, y;
    float direction; /* radians, back along the ridge or valley */
    float period;
    float length;    /* in periods, of the line behind the tip, as far as it was followed */
    float agreement; /* cosine between that line and the flow */
    whorl_minutia_type type;
    wh_witness witness;
    float quality; /* 0 to 1; 0 marks a false one */
} wh_candidate;

typedef struct wh_candidates {
    wh_candidate *items; /* for the caller to free */
    size_t count, capacity;
} wh_candidates;

whorl_status wh_add_candidate(wh_candidates *list, const wh_candidate *tip, whorl_error *error);

/* Appends the skeleton's tips, except those of spurs and specks and those at the print's edge. */
whorl_status wh_find_candidates(const wh_ridges *ridges, const wh_skeleton *skeleton,
                                wh_candidates *candidates, whorl_error *error);

/* Whether the circle of this radius lies on the print. */
bool wh_is_inland(const wh_ridges *ridges, float x, float y, float radius);

#endif
