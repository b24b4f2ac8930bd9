/* The full matcher on the CPU. */
#ifndef WH_MATCH_MATCHER_H
#define WH_MATCH_MATCHER_H

#include "match/comparison.h"

WHORL_BEGIN

/* The bytes that wh_comparison_lay_out takes for a print of this many minutiae. */
size_t wh_match_scratch_size(const whorl_probe *probe, int minutia_count);

/* Only the score, in steps of 1 / WH_SCORE_STEPS. */
whorl_status wh_match_score(const whorl_probe *probe, const whorl_template *print, int *score,
                            whorl_error *error);

/* The evidence for every alignment that was tried: what the score is fitted to. */
whorl_status wh_match_alignments(const whorl_probe *probe, const whorl_template *print,
                                 wh_alignments *tried, whorl_error *error);

WHORL_END

#endif
