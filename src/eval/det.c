#include "eval/det.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"

static int by_falling_score(const void *a, const void *b)
{
    return WH_ORDER(((const whorl_trial *)b)->score, ((const whorl_trial *)a)->score);
}

/* A threshold can only fall between different scores. */
static bool ends_tie(const whorl_trial *trials, size_t count, size_t number)
{
    return number + 1 == count || trials[number + 1].score != trials[number].score;
}

static void trace(const whorl_trial *trials, size_t count, size_t mated, whorl_det_point *points)
{
    *points++ = (whorl_det_point){.threshold = INFINITY, .fmr = 0, .fnmr = 1};
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        matches += trials[i].mated;
        if (ends_tie(trials, count, i))
            *points++ = (whorl_det_point){
                .threshold = trials[i].score,
                .fmr = (double)(i + 1 - matches) / (double)(count - mated),
                .fnmr = (double)(mated - matches) / (double)mated,
            };
    }
}

/* The curve starts above the diagonal and ends below it, so it always crosses. */
static double equal_error_rate(const whorl_det_point *above)
{
    while (above[1].fnmr > above[1].fmr)
        above++;
    const whorl_det_point *below = above + 1;
    const double before = above->fnmr - above->fmr;
    const double after = below->fmr - below->fnmr;
    return above->fmr + (below->fmr - above->fmr) * before / (before + after);
}

whorl_det_point whorl_det_at(const whorl_det *det, double fmr)
{
    const whorl_det_point *point = det->points;
    const whorl_det_point *last = det->points + det->point_count - 1;
    while (point < last && point[1].fmr <= fmr && point[1].threshold > -INFINITY)
        point++;
    return *point;
}

void wh_det_summarise(whorl_det *det)
{
    det->eer = equal_error_rate(det->points);
    det->fmr100 = whorl_det_at(det, WH_LOOSEST_FMR).fnmr;
    det->fmr1000 = whorl_det_at(det, 0.001).fnmr;
    det->zero_fmr = whorl_det_at(det, 0).fnmr;
}

whorl_status whorl_det_create(whorl_trial *trials, size_t count, whorl_det **det,
                              whorl_error *error)
{
    *det = NULL;
    size_t mated = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(trials[i].score))
            return wh_fail(error, WHORL_ERR_ARGUMENT, "score %zu is not a number", i + 1);
        mated += trials[i].mated;
    }
    if (mated == 0 || mated == count)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "error rates need both mated and unmated pairs");

    qsort(trials, count, sizeof *trials, by_falling_score);
    size_t point_count = 1;
    for (size_t i = 0; i < count; i++)
        point_count += ends_tie(trials, count, i);
    *det = calloc(1, sizeof **det + point_count * sizeof(whorl_det_point));
    if (!*det)
        return wh_fail_memory(error);

    whorl_det_point *points = (whorl_det_point *)(*det + 1);
    trace(trials, count, mated, points);
    **det = (whorl_det){
        .mated = mated,
        .unmated = count - mated,
        .point_count = point_count,
        .points = points,
    };
    wh_det_summarise(*det);
    return WHORL_OK;
}

void whorl_det_free(whorl_det *det)
{
    free(det);
}
