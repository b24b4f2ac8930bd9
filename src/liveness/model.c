/* Judging a clip. */
#include "liveness/model.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"

whorl_status wh_model_new(whorl_liveness_recipe recipe, size_t support_count,
                          whorl_liveness_model **model, whorl_error *error)
{
    *model = calloc(1, sizeof **model + support_count * sizeof(wh_support));
    if (!*model)
        return wh_fail_memory(error);
    (*model)->recipe = recipe;
    (*model)->support_count = support_count;
    return WHORL_OK;
}

void whorl_liveness_model_free(whorl_liveness_model *model)
{
    free(model);
}

whorl_liveness_recipe whorl_liveness_model_recipe(const whorl_liveness_model *model)
{
    return model->recipe;
}

void wh_model_set_scales(whorl_liveness_model *model)
{
    for (int k = 0; k < WH_MAX_FEATURES; k++) {
        const int range = model->highest[k] - model->lowest[k];
        model->scales[k] = range > 0 ? 2 / (float)range : 0;
    }
}

float wh_model_distance(const whorl_liveness_model *model, const uint16_t *a, const uint16_t *b)
{
    const wh_feature_range used = wh_recipe_features(model->recipe);
    float sum = 0;
    for (int k = used.first; k < used.first + used.count; k++)
        sum += wh_square((float)(a[k] - b[k]) * model->scales[k]);
    return sum;
}

static double score_window(const whorl_liveness_model *model, const wh_time_window *window,
                           bool *familiar)
{
    double score = model->bias;
    *familiar = false;
    for (size_t i = 0; i < model->support_count; i++) {
        const wh_support *support = &model->supports[i];
        const float distance = wh_model_distance(model, window->counts, support->counts);
        score += support->weight * exp(-(double)model->gamma * distance);
        *familiar |= distance <= model->span;
    }
    return score;
}

whorl_liveness_verdict whorl_liveness_judge(const whorl_liveness_model *model,
                                            const whorl_face_clip *clip)
{
    whorl_liveness_verdict verdict;
    if (!whorl_face_clip_suits(clip, model->recipe, &verdict))
        return verdict;
    double sum = 0;
    int strange = 0;
    for (int i = 0; i < clip->window_count; i++) {
        bool familiar = true;
        if (wh_window_suits(&clip->windows[i], model->recipe))
            sum += score_window(model, &clip->windows[i], &familiar);
        strange += !familiar;
    }
    /* Far from every support, the score's sign is an accident. */
    if (sum > 0 && 2 * strange > verdict.windows) {
        snprintf(verdict.reason, sizeof verdict.reason,
                 "unlike any training clip in %d of %d time windows", strange, verdict.windows);
        verdict.windows = 0;
        return verdict;
    }
    verdict.score = sum / verdict.windows;
    verdict.decision = sum > 0 ? WHORL_LIVE : WHORL_ATTACK;
    return verdict;
}
