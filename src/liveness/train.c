/* Fitting a model with libsvm. Nothing is tuned: the cost and the kernel's width are libsvm's
 * defaults, and the threshold is 0. */
#include <libsvm/svm.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"
#include "liveness/model.h"

enum {
    WINDOWS_PER_CLIP = 32, /* neighbouring windows add little but time */
    SPAN_SAMPLE = 512,     /* supports, among which the span is measured */
    KERNEL_CACHE_MB = 256,
    ATTACK_LABEL = -1,
    LIVE_LABEL = 1,
};

static const double COST = 1;
static const double TOLERANCE = 1e-3;

typedef struct training_set {
    whorl_liveness_recipe recipe;
    wh_feature_range used;
    const wh_time_window *windows[WH_MAX_SUPPORTS];
    double labels[WH_MAX_SUPPORTS];
    struct svm_node *rows[WH_MAX_SUPPORTS];
    int count, live_count;
} training_set;

static void say_nothing(const char *text)
{
    (void)text;
}

/* At most `quota` of the clip's usable windows, evenly spread. */
static void take_windows(training_set *set, const whorl_liveness_sample *sample, int quota)
{
    whorl_liveness_verdict verdict;
    if (!whorl_face_clip_suits(sample->clip, set->recipe, &verdict))
        return;
    int credit = 0;
    for (int i = 0; i < sample->clip->window_count; i++) {
        const wh_time_window *window = &sample->clip->windows[i];
        credit += wh_window_suits(window, set->recipe) ? wh_min(quota, verdict.windows) : 0;
        if (credit < verdict.windows)
            continue;
        credit -= verdict.windows;
        set->windows[set->count] = window;
        set->labels[set->count++] = sample->live ? LIVE_LABEL : ATTACK_LABEL;
        set->live_count += sample->live;
    }
}

static void find_ranges(const training_set *set, whorl_liveness_model *model)
{
    memcpy(model->lowest, set->windows[0]->counts, sizeof model->lowest);
    for (int i = 0; i < set->count; i++) {
        for (int k = 0; k < WH_MAX_FEATURES; k++) {
            model->lowest[k] = (uint16_t)wh_min(model->lowest[k], set->windows[i]->counts[k]);
            model->highest[k] = (uint16_t)wh_max(model->highest[k], set->windows[i]->counts[k]);
        }
    }
}

static void scale_rows(training_set *set, const whorl_liveness_model *model, struct svm_node *nodes)
{
    for (int i = 0; i < set->count; i++) {
        set->rows[i] = nodes;
        for (int k = set->used.first; k < set->used.first + set->used.count; k++) {
            const double above = set->windows[i]->counts[k] - model->lowest[k];
            *nodes++ = (struct svm_node){k + 1, above * model->scales[k] - 1};
        }
        *nodes++ = (struct svm_node){.index = -1};
    }
}

/* libsvm's scores are positive for whichever label it lists first. */
static void keep_supports(const training_set *set, const struct svm_model *machine,
                          whorl_liveness_model *model)
{
    const double sign = machine->label[0];
    model->bias = (float)(-sign * machine->rho[0]);
    model->support_count = (size_t)machine->l;
    for (int i = 0; i < machine->l; i++) {
        wh_support *support = &model->supports[i];
        support->weight = (float)(sign * machine->sv_coef[0][i]);
        memcpy(support->counts, set->windows[machine->sv_indices[i] - 1]->counts,
               sizeof support->counts);
    }
}

static void measure_span(whorl_liveness_model *model)
{
    const size_t step = model->support_count / SPAN_SAMPLE + 1;
    for (size_t b = 0; b < model->support_count; b += step)
        for (size_t a = 0; a < b; a += step)
            model->span = wh_maxf(model->span, wh_model_distance(model, model->supports[a].counts,
                                                                 model->supports[b].counts));
}

static whorl_status fit(training_set *set, whorl_liveness_model *model, whorl_error *error)
{
    struct svm_node *nodes =
        malloc((size_t)set->count * (size_t)(set->used.count + 1) * sizeof *nodes);
    if (!nodes)
        return wh_fail_memory(error);
    find_ranges(set, model);
    wh_model_set_scales(model);
    scale_rows(set, model, nodes);
    model->gamma = 1 / (float)set->used.count;

    /* The two classes weigh the same, however many windows each has. */
    int labels[] = {LIVE_LABEL, ATTACK_LABEL};
    double weights[] = {0.5 * set->count / set->live_count,
                        0.5 * set->count / (set->count - set->live_count)};
    const struct svm_parameter parameters = {.svm_type = C_SVC,
                                             .kernel_type = RBF,
                                             .gamma = model->gamma,
                                             .cache_size = KERNEL_CACHE_MB,
                                             .eps = TOLERANCE,
                                             .C = COST,
                                             .nr_weight = WH_COUNT(labels),
                                             .weight_label = labels,
                                             .weight = weights,
                                             .shrinking = 1};
    const struct svm_problem problem = {set->count, set->labels, set->rows};
    svm_set_print_string_function(say_nothing);
    struct svm_model *machine = svm_train(&problem, &parameters);
    keep_supports(set, machine, model);
    measure_span(model);
    svm_free_and_destroy_model(&machine);
    free(nodes);
    return WHORL_OK;
}

static whorl_status train_on(training_set *set, const whorl_liveness_sample *samples, size_t count,
                             whorl_liveness_model **model, whorl_error *error)
{
    for (size_t i = 0; i < count; i++)
        take_windows(set, &samples[i], wh_min(WINDOWS_PER_CLIP, WH_MAX_SUPPORTS / (int)count));
    if (set->live_count == 0 || set->live_count == set->count)
        return wh_fail(error, WHORL_ERR_POOR, "there is no usable %s clip to train on",
                       set->live_count == 0 ? "live" : "attack");
    WH_TRY(wh_model_new(set->recipe, (size_t)set->count, model, error));
    return fit(set, *model, error);
}

whorl_status whorl_liveness_train(const whorl_liveness_sample *samples, size_t count,
                                  whorl_liveness_recipe recipe, whorl_liveness_model **model,
                                  whorl_error *error)
{
    *model = NULL;
    if ((unsigned)recipe > WHORL_RECIPE_ALL)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no liveness recipe %d", (int)recipe);
    if (count > WHORL_LIVENESS_MAX_CLIPS)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu clips are past the limit of %d", count,
                       WHORL_LIVENESS_MAX_CLIPS);
    training_set *set = calloc(1, sizeof *set);
    if (!set)
        return wh_fail_memory(error);
    set->recipe = whorl_liveness_choose_recipe(samples, count, recipe);
    set->used = wh_recipe_features(set->recipe);
    const whorl_status status = train_on(set, samples, count, model, error);
    free(set);
    if (status != WHORL_OK) {
        whorl_liveness_model_free(*model);
        *model = NULL;
    }
    return status;
}
