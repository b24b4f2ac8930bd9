/* From a pairing to a score, and from a score to its false-match rate. */
#ifndef WH_MATCH_SCORE_H
#define WH_MATCH_SCORE_H

#include "match/pairing.h"

enum {
    WH_SCORE_STEPS = 100 /* to one point of the score that users see */
};

int wh_score_pairing(const wh_pairing *pairing);
double wh_false_match_rate(int score);

#endif
