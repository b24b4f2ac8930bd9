/* Written by train/fit_score.py. In order: no maps, the print's, the probe's, both. */
#ifndef WH_MATCH_FITTED_H
#define WH_MATCH_FITTED_H

#include "match/score.h"

/* clang-format off */
static const float WH_FITTED_WEIGHTS[WH_SCORE_MODELS][WH_SCORE_TERMS] = {
    {
        [WH_ONE] = -0.0846f,
        [WH_SMALLER_SIZE] = -2.6069f,
        [WH_LARGER_SIZE] = -0.9937f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 2.5069f,
        [WH_SURE_PAIRS] = 0.0379f,
        [WH_PAIR_ODDS] = 0.0807f,
        [WH_MEAN_PAIR_ODDS] = 5.5390f,
        [WH_ISOLATED_PAIRS] = 0.3823f,
        [WH_TYPE_ODDS] = 0.0715f,
        [WH_PROBE_MISSES] = -0.6450f,
        [WH_CLEAR_MISSES] = -0.4864f,
        [WH_OVERHANG] = -0.5797f,
        [WH_PAIRED_SHARE] = 3.7154f,
    },
    {
        [WH_ONE] = 1.2337f,
        [WH_SMALLER_SIZE] = -3.3385f,
        [WH_LARGER_SIZE] = -1.3263f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 2.6891f,
        [WH_SURE_PAIRS] = 0.0816f,
        [WH_PAIR_ODDS] = 0.1055f,
        [WH_MEAN_PAIR_ODDS] = 6.5642f,
        [WH_ISOLATED_PAIRS] = 0.3946f,
        [WH_TYPE_ODDS] = 0.1778f,
        [WH_PROBE_MISSES] = -0.7701f,
        [WH_CLEAR_MISSES] = -0.5163f,
        [WH_OVERHANG] = -0.1891f,
        [WH_PAIRED_SHARE] = 2.6920f,
    },
    {
        [WH_ONE] = 5.3691f,
        [WH_SMALLER_SIZE] = -2.4755f,
        [WH_LARGER_SIZE] = -1.6847f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 0.0951f,
        [WH_SURE_PAIRS] = 0.6719f,
        [WH_PAIR_ODDS] = 0.0470f,
        [WH_MEAN_PAIR_ODDS] = 5.3113f,
        [WH_ISOLATED_PAIRS] = 0.2897f,
        [WH_PROBE_MISSES] = -0.1907f,
        [WH_CLEAR_MISSES] = -1.2481f,
        [WH_OVERHANG] = -0.1215f,
        [WH_PAIRED_SHARE] = 5.3483f,
    },
    {
        [WH_ONE] = -2.5985f,
        [WH_SMALLER_SIZE] = -3.3704f,
        [WH_LARGER_SIZE] = -1.5347f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 0.8810f,
        [WH_SURE_PAIRS] = 0.2318f,
        [WH_PAIR_ODDS] = 0.0391f,
        [WH_MEAN_PAIR_ODDS] = 2.4651f,
        [WH_TYPE_ODDS] = 0.4452f,
        [WH_PROBE_MISSES] = -0.1252f,
        [WH_CLEAR_MISSES] = -0.4982f,
        [WH_PAIRED_SHARE] = 11.5841f,
        [WH_COHERENT_SHARE] = 15.1360f,
    },
};
/* clang-format on */

#endif
