#include <math.h>

#include "base/numeric.h"
#include "match/pair_order.h"
#include "os/parallel.h"
#include "whorl/eval.h"

static whorl_status score_pair(const whorl_probe *probe, const whorl_template *print,
                               whorl_trial *trial, double *fmr, whorl_error *error)
{
    trial->score = -INFINITY;
    *fmr = NAN;
    if (!probe || !print)
        return WHORL_OK;
    whorl_match *match;
    WH_TRY(whorl_compare(probe, print, &match, error));
    trial->score = match->score;
    *fmr = match->fmr;
    whorl_match_free(match);
    return WHORL_OK;
}

typedef struct all_pairs {
    const whorl_template *const *prints;
    size_t count;
    const whorl_probe_options *options;
    const whorl_progress *progress;
    whorl_trial *trials;
    double *fmrs;
    uint64_t done;
    bool cancelled;
} all_pairs;

/* A pose describes the earlier print. */
static bool is_probe(const all_pairs *all, size_t print, size_t other)
{
    const whorl_probe_options *pose = all->options;
    const bool posed = pose && (pose->mirrored || pose->orientation != 0);
    const whorl_template *a = all->prints[print], *b = all->prints[other];
    const int order = a && b && !posed ? wh_pair_order(a, b) : 0;
    return order ? order < 0 : print < other;
}

/* Every pair whose probe is print `first`. */
static whorl_status score_probe(void *user, size_t first, whorl_error *error)
{
    all_pairs *all = user;
    whorl_probe *probe = NULL;
    if (all->prints[first])
        WH_TRY(whorl_probe_create(all->prints[first], all->options, &probe, error));
    whorl_status status = WHORL_OK;
    size_t scored = 0;
    for (size_t other = 0; other < all->count && status == WHORL_OK; other++) {
        if (!is_probe(all, first, other))
            continue;
        const size_t earlier = wh_min_size(first, other), later = first + other - earlier;
        const size_t pair = later * (later - 1) / 2 + earlier;
        double unwanted;
        status = score_pair(probe, all->prints[other], &all->trials[pair],
                            all->fmrs ? &all->fmrs[pair] : &unwanted, error);
        scored++;
    }
    whorl_probe_free(probe);
#pragma omp critical(wh_score_pairs)
    if (status == WHORL_OK && !all->cancelled) {
        all->done += scored;
        status = wh_progress(all->progress, all->done, all->count * (all->count - 1) / 2, error);
        all->cancelled = status != WHORL_OK;
    }
    return status;
}

whorl_status whorl_score_pairs(const whorl_template *const *prints, size_t count,
                               const whorl_probe_options *options, int threads,
                               const whorl_progress *progress, whorl_trial *trials, double *fmrs,
                               whorl_error *error)
{
    all_pairs all = {prints, count, options, progress, trials, fmrs, .done = 0};
    return wh_parallel_for(count, threads, score_probe, &all, error);
}
