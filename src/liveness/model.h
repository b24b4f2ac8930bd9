/* A trained classifier: the scaling of its features, and an SVM with a Gaussian kernel. */
#ifndef WH_LIVENESS_MODEL_H
#define WH_LIVENESS_MODEL_H

#include "liveness/clip.h"

enum {
    WH_MAX_SUPPORTS = WHORL_LIVENESS_MAX_CLIPS
};

typedef struct wh_support {
    float weight; /* positive for live */
    uint16_t counts[WH_MAX_FEATURES];
} wh_support;

/* Arrays of features are indexed as a window's counts are, and used within the recipe's range. */
struct whorl_liveness_model {
    whorl_liveness_recipe recipe;
    float gamma, bias;
    float span; /* the largest distance between supports; beyond it the model knows nothing */
    uint16_t lowest[WH_MAX_FEATURES], highest[WH_MAX_FEATURES]; /* scaled to -1 and 1 */
    float scales[WH_MAX_FEATURES]; /* of one count; 0 if the feature never varied */
    size_t support_count;
    wh_support supports[];
};

/* Zeroed, but for its recipe and count. */
whorl_status wh_model_new(whorl_liveness_recipe recipe, size_t support_count,
                          whorl_liveness_model **model, whorl_error *error);

/* Fills in `scales` from the lowest and highest counts. */
void wh_model_set_scales(whorl_liveness_model *model);

/* The square of the distance between two windows' scaled features. */
float wh_model_distance(const whorl_liveness_model *model, const uint16_t *a, const uint16_t *b);

#endif
