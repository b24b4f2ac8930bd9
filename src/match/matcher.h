/* The full matcher, which gives every final score. */
#ifndef WH_MATCH_MATCHER_H
#define WH_MATCH_MATCHER_H

#include "match/evidence.h"

/* Only the score, in steps of 1 / WH_SCORE_STEPS. */
whorl_status wh_match_score(const whorl_probe *probe, const whorl_template *print, int *score,
                            whorl_error *error);

typedef struct wh_alignments {
    wh_evidence evidence[WH_MAX_SEEDS];
    int count;
} wh_alignments;

/* The evidence for every alignment that was tried: what the score is fitted to. */
whorl_status wh_match_alignments(const whorl_probe *probe, const whorl_template *print,
                                 wh_alignments *alignments, whorl_error *error);

#endif
