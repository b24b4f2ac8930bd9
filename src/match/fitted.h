/* Written by train/fit_score.py. In order: no maps, the print's, the probe's, both. */
#ifndef WH_MATCH_FITTED_H
#define WH_MATCH_FITTED_H

#include "match/score.h"

/* clang-format off */
static const wh_score_model WH_FITTED_MODELS[WH_SCORE_MODELS] = {
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.5097f,
            [WH_PAIRS] = 0.7232f,
            [WH_SURE_PAIRS] = 0.8329f,
            [WH_ISOLATED_PAIRS] = 1.4657f,
            [WH_PAIR_SIMILARITY] = 1.5850f,
            [WH_TYPE_CLASHES] = -0.1978f,
            [WH_PROBE_MISSES] = -0.1187f,
            [WH_PRINT_MISSES] = -0.5197f,
            [WH_OVERHANG] = -1.3578f,
        },
        .middle = {7.5807f, -0.1406f, 0.4102f},
        .log_scale = {-0.9993f, 0.5292f, 0.2283f},
    },
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.4829f,
            [WH_PAIRS] = 0.6381f,
            [WH_SURE_PAIRS] = 0.6345f,
            [WH_ISOLATED_PAIRS] = 1.3787f,
            [WH_PAIR_SIMILARITY] = 1.5709f,
            [WH_TYPE_CLASHES] = -0.3410f,
            [WH_PROBE_MISSES] = -0.3365f,
            [WH_PRINT_MISSES] = -0.4949f,
            [WH_CROSSING_MINUTIAE] = -0.5338f,
            [WH_OVERHANG] = -2.0485f,
        },
        .middle = {4.8438f, -1.2641f, 0.6874f},
        .log_scale = {-0.1216f, 0.2891f, 0.1082f},
    },
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.4840f,
            [WH_PAIRS] = 0.8113f,
            [WH_SURE_PAIRS] = 1.6775f,
            [WH_ISOLATED_PAIRS] = 0.7999f,
            [WH_PAIR_SIMILARITY] = 1.8859f,
            [WH_TYPE_CLASHES] = -0.3572f,
            [WH_PROBE_MISSES] = -0.0924f,
            [WH_PRINT_MISSES] = -0.1966f,
            [WH_CROSSING_MINUTIAE] = -0.6523f,
            [WH_OVERHANG] = -1.3947f,
        },
        .middle = {8.2367f, -0.3936f, 0.0207f},
        .log_scale = {-1.3091f, 0.5780f, 0.3486f},
    },
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.2064f,
            [WH_PAIRS] = 0.4211f,
            [WH_SURE_PAIRS] = 0.5214f,
            [WH_ISOLATED_PAIRS] = 0.4236f,
            [WH_PAIR_SIMILARITY] = 1.1574f,
            [WH_PROBE_MISSES] = -0.2822f,
            [WH_PRINT_MISSES] = -0.3342f,
            [WH_CROSSING_MINUTIAE] = -0.1177f,
            [WH_OVERHANG] = -0.6814f,
            [WH_SHARED_AREA] = -0.0091f,
            [WH_FLOW_FIT] = 0.0051f,
            [WH_FLOW_CLASH] = -0.0405f,
            [WH_PERIOD_FIT] = 0.0427f,
            [WH_PHASE_FIT] = 0.0377f,
            [WH_NEAR_COHERENCE] = 0.1187f,
        },
        .middle = {5.1997f, -1.0285f, 0.0840f},
        .log_scale = {-0.6186f, 0.5232f, 0.2057f},
    },
};
/* clang-format on */

#endif
