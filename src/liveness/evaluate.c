/* Cross-validation in which no person is on both sides of a fold. */
#include <stdlib.h>
#include <utf8proc.h>
#include <xxhash.h>

#include "base/error.h"
#include "base/numeric.h"
#include "liveness/clip.h"

typedef struct evaluation {
    const whorl_liveness_sample *samples;
    size_t count;
    uint64_t *people;                /* of each sample */
    size_t *folds;                   /* likewise */
    whorl_liveness_sample *training; /* room for them all */
    whorl_liveness_verdict *verdicts;
    whorl_liveness_errors *errors;
} evaluation;

/* The same however the name's case, spaces and accents are written. */
static uint64_t person_key(const whorl_liveness_sample *sample)
{
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)sample->person);
    uint64_t key = 0;
    for (const char *at = folded ? folded : sample->person; *at; at++)
        if ((unsigned char)*at > ' ')
            key = XXH64(at, 1, key);
    free(folded);
    return key;
}

static whorl_status check_class(const whorl_liveness_sample *samples, size_t count, bool live,
                                whorl_error *error)
{
    const whorl_liveness_sample *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (samples[i].live != live)
            continue;
        if (first && person_key(first) != person_key(&samples[i]))
            return WHORL_OK;
        first = &samples[i];
    }
    const char *kind = live ? "live" : "attack";
    if (!first)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "cannot keep people apart: no %s clip has a known person", kind);
    return wh_fail(error, WHORL_ERR_CONFLICT,
                   "cannot keep people apart: every %s clip is of '%s', and two people are needed",
                   kind, first->person);
}

whorl_status whorl_liveness_check_people(const whorl_liveness_sample *samples, size_t count,
                                         whorl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!samples[i].person || !samples[i].name)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "sample %zu lacks a person or a name", i);
    WH_TRY(check_class(samples, count, true, error));
    return check_class(samples, count, false, error);
}

static bool is_same_video(const whorl_face_clip *a, const whorl_face_clip *b)
{
    whorl_liveness_verdict verdict;
    return a->frames == b->frames &&
           memcmp(a->windows, b->windows, (size_t)a->window_count * sizeof(wh_time_window)) == 0 &&
           whorl_face_clip_suits(a, WHORL_RECIPE_MOTION, &verdict);
}

static whorl_status check_copies(const evaluation *test, whorl_error *error)
{
    const whorl_liveness_sample *samples = test->samples;
    for (size_t b = 0; b < test->count; b++)
        for (size_t a = 0; a < b; a++)
            if (test->people[a] != test->people[b] &&
                is_same_video(samples[a].clip, samples[b].clip))
                return wh_fail(error, WHORL_ERR_CONFLICT,
                               "cannot keep people apart: %s and %s are the same video",
                               samples[a].name, samples[b].name);
    return WHORL_OK;
}

/* Deals people out in turn, those with attacks first, so that no fold takes all of a class. */
static void deal_folds(const evaluation *test)
{
    for (size_t i = 0; i < test->count; i++)
        test->folds[i] = SIZE_MAX;
    for (int live = 0; live <= 1; live++) {
        for (size_t i = 0; i < test->count; i++) {
            if (test->samples[i].live != live || test->folds[i] != SIZE_MAX)
                continue;
            for (size_t other = 0; other < test->count; other++)
                if (test->people[i] == test->people[other])
                    test->folds[other] = test->errors->people % WHORL_LIVENESS_MAX_FOLDS;
            test->errors->people++;
        }
    }
    test->errors->folds = wh_min_size(test->errors->people, WHORL_LIVENESS_MAX_FOLDS);
}

static void tally(bool live, whorl_liveness_decision decision, whorl_liveness_errors *errors)
{
    whorl_liveness_tally *counts = live ? &errors->live : &errors->attacks;
    counts->unjudged += decision == WHORL_CANNOT_JUDGE;
    counts->judged += decision != WHORL_CANNOT_JUDGE;
    counts->wrong += decision == (live ? WHORL_ATTACK : WHORL_LIVE);
}

static whorl_status run_fold(const evaluation *test, size_t fold, whorl_error *error)
{
    size_t kept = 0;
    const char *left_out = "";
    for (size_t i = 0; i < test->count; i++) {
        if (test->folds[i] != fold)
            test->training[kept++] = test->samples[i];
        else
            left_out = test->samples[i].person;
    }
    whorl_liveness_model *model;
    whorl_error cause;
    if (whorl_liveness_train(test->training, kept, test->errors->recipe, &model, &cause) !=
        WHORL_OK)
        return cause.status != WHORL_ERR_POOR
                   ? wh_error_propagate(&cause, error)
                   : wh_fail(error, WHORL_ERR_CONFLICT,
                             "cannot keep people apart: with '%s' left out, %s", left_out,
                             cause.message);
    for (size_t i = 0; i < test->count; i++) {
        if (test->folds[i] == fold) {
            test->verdicts[i] = whorl_liveness_judge(model, test->samples[i].clip);
            tally(test->samples[i].live, test->verdicts[i].decision, test->errors);
        }
    }
    whorl_liveness_model_free(model);
    return WHORL_OK;
}

static double error_rate(whorl_liveness_tally counts)
{
    return counts.judged ? (double)counts.wrong / (double)counts.judged : NAN;
}

static whorl_status run_folds(const evaluation *test, const whorl_progress *progress,
                              whorl_error *error)
{
    whorl_liveness_errors *errors = test->errors;
    for (size_t i = 0; i < test->count; i++)
        test->people[i] = person_key(&test->samples[i]);
    WH_TRY(check_copies(test, error));
    deal_folds(test);
    for (size_t fold = 0; fold < errors->folds; fold++) {
        WH_TRY(run_fold(test, fold, error));
        WH_TRY(wh_progress(progress, fold + 1, errors->folds, error));
    }
    errors->apcer = error_rate(errors->attacks);
    errors->bpcer = error_rate(errors->live);
    errors->hter = (errors->apcer + errors->bpcer) / 2;
    return WHORL_OK;
}

whorl_status whorl_liveness_evaluate(const whorl_liveness_sample *samples, size_t count,
                                     whorl_liveness_recipe recipe, const whorl_progress *progress,
                                     whorl_liveness_verdict *verdicts,
                                     whorl_liveness_errors *errors, whorl_error *error)
{
    if (count > WHORL_LIVENESS_MAX_CLIPS)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu clips are past the limit of %d", count,
                       WHORL_LIVENESS_MAX_CLIPS);
    WH_TRY(whorl_liveness_check_people(samples, count, error));
    *errors =
        (whorl_liveness_errors){.recipe = whorl_liveness_choose_recipe(samples, count, recipe)};
    const evaluation test = {.samples = samples,
                             .count = count,
                             .people = calloc(count, sizeof *test.people),
                             .folds = calloc(count, sizeof *test.folds),
                             .training = calloc(count, sizeof *test.training),
                             .verdicts = verdicts,
                             .errors = errors};
    const whorl_status status = test.people && test.folds && test.training
                                    ? run_folds(&test, progress, error)
                                    : wh_fail_memory(error);
    free(test.people);
    free(test.folds);
    free(test.training);
    return status;
}
