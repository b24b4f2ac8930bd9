/* Written by train/fit_score.py. In order: no maps, the print's, the probe's, both. */
#ifndef WH_MATCH_FITTED_H
#define WH_MATCH_FITTED_H

#include "match/score.h"

/* clang-format off */
static const float WH_FITTED_WEIGHTS[WH_SCORE_MODELS][WH_SCORE_TERMS] = {
    {
        [WH_ONE] = -4.7274f,
        [WH_SMALLER_SIZE] = -1.9919f,
        [WH_LARGER_SIZE] = -1.6055f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 3.7200f,
        [WH_SURE_PAIRS] = 0.0058f,
        [WH_MEAN_PAIR_ODDS] = 7.9309f,
        [WH_ISOLATED_PAIRS] = 0.4173f,
        [WH_TYPE_ODDS] = 0.4082f,
        [WH_PROBE_MISSES] = -0.5824f,
        [WH_PRINT_MISSES] = -0.2341f,
        [WH_OVERHANG] = -1.1351f,
        [WH_PAIRED_SHARE] = 6.6259f,
    },
    {
        [WH_ONE] = -1.8695f,
        [WH_SMALLER_SIZE] = -2.5921f,
        [WH_LARGER_SIZE] = -1.1136f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 3.0070f,
        [WH_SURE_PAIRS] = 0.2789f,
        [WH_MEAN_PAIR_ODDS] = 7.9490f,
        [WH_ISOLATED_PAIRS] = 0.2010f,
        [WH_TYPE_ODDS] = 0.5373f,
        [WH_PROBE_MISSES] = -0.6533f,
        [WH_PRINT_MISSES] = -0.2278f,
        [WH_OVERHANG] = -0.8599f,
        [WH_PAIRED_SHARE] = 2.8509f,
    },
    {
        [WH_ONE] = 0.0965f,
        [WH_SMALLER_SIZE] = -1.9938f,
        [WH_LARGER_SIZE] = -3.0171f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 0.9357f,
        [WH_SURE_PAIRS] = 0.4366f,
        [WH_MEAN_PAIR_ODDS] = 7.2028f,
        [WH_ISOLATED_PAIRS] = 0.6261f,
        [WH_TYPE_ODDS] = 0.0013f,
        [WH_PROBE_MISSES] = -0.4145f,
        [WH_PRINT_MISSES] = -0.0416f,
        [WH_CLEAR_MISSES] = -0.2943f,
        [WH_OVERHANG] = -2.0152f,
        [WH_PAIRED_SHARE] = 12.4540f,
    },
    {
        [WH_ONE] = -2.8469f,
        [WH_SMALLER_SIZE] = -3.3759f,
        [WH_LARGER_SIZE] = -1.1447f,
        [WH_EXCESS_SIZE] = -1.0000f,
        [WH_ROOT_PAIRS] = 0.7942f,
        [WH_PAIR_ODDS] = 0.0139f,
        [WH_MEAN_PAIR_ODDS] = 3.0665f,
        [WH_TYPE_ODDS] = 0.2333f,
        [WH_PROBE_MISSES] = -0.1578f,
        [WH_PRINT_MISSES] = -0.0507f,
        [WH_CLEAR_MISSES] = -0.1349f,
        [WH_OVERHANG] = -0.0113f,
        [WH_PAIRED_SHARE] = 9.5818f,
        [WH_NEAR_COHERENCE] = 14.7186f,
        [WH_FAR_COHERENCE] = 0.3925f,
        [WH_COHERENT_PAIRS] = 1.4949f,
    },
};
/* clang-format on */

#endif
