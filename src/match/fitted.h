/* Written by train/fit_score.py. In order: no maps, the print's, the probe's, both. */
#ifndef WH_MATCH_FITTED_H
#define WH_MATCH_FITTED_H

#include "match/score.h"

/* clang-format off */
static const wh_score_model WH_FITTED_MODELS[WH_SCORE_MODELS] = {
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.3933f,
            [WH_PAIRS] = 0.2400f,
            [WH_SURE_PAIRS] = 1.0175f,
            [WH_ISOLATED_PAIRS] = 1.2148f,
            [WH_PAIR_SIMILARITY] = 0.8837f,
            [WH_PROBE_MISSES] = -0.2182f,
            [WH_PRINT_MISSES] = -0.2178f,
            [WH_OVERHANG] = -0.1624f,
        },
        .middle = {2.7961f, 0.4705f, 0.9680f},
        .log_scale = {-1.3869f, 0.4283f, 0.2563f},
    },
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.3790f,
            [WH_PAIRS] = 0.2017f,
            [WH_SURE_PAIRS] = 1.0076f,
            [WH_ISOLATED_PAIRS] = 1.2287f,
            [WH_PAIR_SIMILARITY] = 0.7758f,
            [WH_PROBE_MISSES] = -0.2104f,
            [WH_PRINT_MISSES] = -0.1814f,
            [WH_CROSSING_MINUTIAE] = -0.3281f,
            [WH_OVERHANG] = -0.5983f,
        },
        .middle = {2.9317f, -0.1297f, 0.7556f},
        .log_scale = {-1.0323f, 0.3392f, 0.2303f},
    },
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.3082f,
            [WH_PAIRS] = 0.1474f,
            [WH_SURE_PAIRS] = 1.0562f,
            [WH_ISOLATED_PAIRS] = 0.9960f,
            [WH_PAIR_SIMILARITY] = 1.0249f,
            [WH_PROBE_MISSES] = -0.1682f,
            [WH_PRINT_MISSES] = -0.3105f,
            [WH_CROSSING_MINUTIAE] = -0.3435f,
            [WH_OVERHANG] = -0.9689f,
        },
        .middle = {4.3590f, -0.7347f, 0.1988f},
        .log_scale = {-0.8090f, 0.3329f, 0.1667f},
    },
    {
        .weights = {
            [WH_PAIR_ODDS] = 0.1400f,
            [WH_PAIRS] = 0.1931f,
            [WH_SURE_PAIRS] = 0.6154f,
            [WH_ISOLATED_PAIRS] = 0.2335f,
            [WH_PAIR_SIMILARITY] = 0.6535f,
            [WH_TYPE_CLASHES] = -0.1133f,
            [WH_PROBE_MISSES] = -0.1616f,
            [WH_PRINT_MISSES] = -0.1819f,
            [WH_CROSSING_MINUTIAE] = -0.0719f,
            [WH_SHARED_AREA] = -0.0096f,
            [WH_FLOW_CLASH] = -0.0361f,
            [WH_PERIOD_FIT] = 0.0352f,
            [WH_PHASE_FIT] = 0.1008f,
            [WH_NEAR_COHERENCE] = 0.1202f,
            [WH_FAR_COHERENCE] = 0.0257f,
        },
        .middle = {5.0608f, -0.9883f, 0.0714f},
        .log_scale = {-0.8634f, 0.4934f, 0.1643f},
    },
};
/* clang-format on */

#endif
