/* From evidence to a score. A score is -10 log10 of the estimated false-match rate, so that
 * comparisons of every kind and size can be ranked together. */
#ifndef WH_MATCH_SCORE_H
#define WH_MATCH_SCORE_H

#include "match/evidence.h"

enum {
    WH_SCORE_STEPS = 100, /* to one point of the score that users see */
    WH_SCORE_MODELS = 4,  /* for either print with or without a map */
};

/* A constant, and what a unit of either print's size adds to it. */
typedef struct wh_by_size {
    float base, per_probe, per_print;
} wh_by_size;

typedef struct wh_score_model {
    float weights[WH_CLUES];
    /* Strangers' weights of evidence have a logistic tail: here is its middle and its log scale. */
    wh_by_size middle, log_scale;
} wh_score_model;

WHORL_BEGIN

const wh_score_model *wh_score_model_for(bool probe_has_map, bool print_has_map);

/* On a logarithmic scale. */
float wh_print_size(const whorl_template *features);

/* The score of a weight of evidence. */
int wh_calibrate(const wh_score_model *model, float weight, float probe_size, float print_size);

double wh_false_match_rate(int score);

WHORL_END

#endif
