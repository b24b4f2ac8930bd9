#include <math.h>

#include "base/cpu.h"
#include "base/error.h"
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

/* Print `first` against every later one. */
static whorl_status score_probe(const whorl_template *const *prints, size_t count, size_t first,
                                const whorl_probe_options *options, whorl_trial *trials,
                                double *fmrs, whorl_error *error)
{
    whorl_probe *probe = NULL;
    if (prints[first])
        WH_TRY(whorl_probe_create(prints[first], options, &probe, error));
    whorl_status status = WHORL_OK;
    for (size_t later = first + 1; later < count && status == WHORL_OK; later++) {
        const size_t pair = later * (later - 1) / 2 + first;
        double unwanted;
        status =
            score_pair(probe, prints[later], &trials[pair], fmrs ? &fmrs[pair] : &unwanted, error);
    }
    whorl_probe_free(probe);
    return status;
}

whorl_status whorl_score_pairs(const whorl_template *const *prints, size_t count,
                               const whorl_probe_options *options, int threads,
                               const whorl_progress *progress, whorl_trial *trials, double *fmrs,
                               whorl_error *error)
{
    _Atomic whorl_status status = WHORL_OK;
    uint64_t done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(threads))
    for (size_t first = 0; first < count; first++) {
        if (status != WHORL_OK)
            continue;
        whorl_error cause;
        const whorl_status scored =
            score_probe(prints, count, first, options, trials, fmrs, &cause);
#pragma omp critical(wh_score_pairs)
        if (status == WHORL_OK) {
            done += count - 1 - first;
            status = scored == WHORL_OK ? wh_report(progress, done, count * (count - 1) / 2, error)
                                        : wh_fail(error, scored, "%s", cause.message);
        }
    }
    return status;
}
