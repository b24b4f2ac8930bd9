/* From evidence to a score. A score is -10 log10 of the estimated false-match rate, so that
 * comparisons of every kind and size can be ranked together. */
#ifndef WH_MATCH_SCORE_H
#define WH_MATCH_SCORE_H

#include "match/evidence.h"

enum {
    WH_SCORE_STEPS = 100, /* to one point of the score that users see */
    /* For either print with or without a map, and for both with embeddings. */
    WH_SCORE_MODELS = 5,
};

/* The weight of evidence: a look-alike non-mate reaches a large one, w, about once in e^w times. */
WH_INLINE float wh_weigh(const float weights[WH_SCORE_TERMS], const wh_evidence *evidence)
{
    /* However well all else agrees, four pairs stay short of one in ten thousand. */
    const float most_for_a_pair = 2.2f;
    float weight = 0;
    for (int term = 0; term < WH_SCORE_TERMS; term++)
        weight += weights[term] * evidence->amounts[term];
    return wh_minf(weight, most_for_a_pair * evidence->amounts[WH_PAIRS]);
}

WHORL_BEGIN

/* WH_SCORE_TERMS of them. */
const float *wh_term_weights(wh_content probe, wh_content print);

/* The score of a weight of evidence. */
int wh_calibrate(float weight);

double wh_false_match_rate(int score);

WHORL_END

#endif
