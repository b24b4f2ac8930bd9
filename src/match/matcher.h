/* The full matcher, which gives every final score. */
#ifndef WH_MATCH_MATCHER_H
#define WH_MATCH_MATCHER_H

#include "match/probe.h"

/* Only the score, in steps of 1 / WH_SCORE_STEPS. */
whorl_status wh_match_score(const whorl_probe *probe, const whorl_template *print, int *score,
                            whorl_error *error);

#endif
