/* Judging a clip. */
#include "liveness/model.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"

/* No two training windows differ by more than this in a feature's square, as all lie in [-1, 1]. */
static const float WIDEST_SQUARE = 4;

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

static double score_window(const whorl_liveness_model *model, const float *scales,
                           const wh_window *window, bool *familiar)
{
    const wh_feature_range used = wh_recipe_features(model->recipe);
    double score = model->bias;
    *familiar = false;
    for (size_t i = 0; i < model->support_count; i++) {
        const wh_support *support = &model->supports[i];
        float distance = 0;
        for (int k = used.first; k < used.first + used.count; k++)
            distance += wh_square((float)(window->counts[k] - support->counts[k]) * scales[k]);
        score += support->weight * exp(-(double)model->gamma * distance);
        *familiar |= distance <= WIDEST_SQUARE * (float)used.count;
    }
    return score;
}

whorl_liveness_verdict whorl_liveness_judge(const whorl_liveness_model *model,
                                            const whorl_face_clip *clip)
{
    whorl_liveness_verdict verdict;
    if (!whorl_face_clip_suits(clip, model->recipe, &verdict))
        return verdict;
    float scales[WH_MAX_FEATURES];
    for (int k = 0; k < WH_MAX_FEATURES; k++)
        scales[k] = wh_model_scale(model, k);

    double sum = 0;
    int strange = 0;
    for (int i = 0; i < clip->window_count; i++) {
        bool familiar = true;
        if (wh_window_suits(&clip->windows[i], model->recipe))
            sum += score_window(model, scales, &clip->windows[i], &familiar);
        strange += !familiar;
    }
    /* Far from every support the score is the bias alone, whose sign is an accident. */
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
