/* Combining false-match rates. A score is -10 log10 of one, in steps of 1 / WH_SCORE_STEPS. */
#ifndef WH_MATCH_FMR_H
#define WH_MATCH_FMR_H

#include <stddef.h>

double wh_fmr_of_score(int score);

/* The chance that at least one of `tries` independent tries succeeds. */
double wh_fmr_of_any(double chance, size_t tries);

/* What a score is worth if it is the best of `tries`. */
int wh_score_best_of(int score, size_t tries);

/* What `count` independent scores that add up to `sum` are worth together: Fisher's method. */
int wh_score_jointly(int sum, size_t count);

#endif
