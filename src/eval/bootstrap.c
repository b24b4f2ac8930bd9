/* The subsets bootstrap. A round draws the fingers with replacement; a mated pair then counts as
 * often as its finger was drawn, and an unmated pair by the product for its two fingers. */
#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"
#include "eval/det.h"

enum {
    ROUNDS = 1000,
    TAIL = ROUNDS / 40, /* 2.5% at each end */
};

enum figure {
    EER,
    FMR100,
    FMR1000,
    ZERO_FMR,
    FIGURES,
};

typedef struct pair {
    double score;
    uint32_t first, second; /* fingers */
} pair;

typedef struct finger {
    double prints, draws;
} finger;

typedef struct resampler {
    pair *pairs; /* by falling score */
    size_t pair_count;
    finger *fingers;
    int finger_count;
    whorl_det_point *points;
    double figures[FIGURES][ROUNDS];
} resampler;

typedef struct totals {
    double mated, unmated;
} totals;

static int by_falling_score(const void *a, const void *b)
{
    return WH_ORDER(((const pair *)b)->score, ((const pair *)a)->score);
}

static int by_value(const void *a, const void *b)
{
    return WH_ORDER(*(const double *)a, *(const double *)b);
}

static void arrange(resampler *set, const whorl_trial *trials, const uint32_t *fingers,
                    size_t count)
{
    for (size_t later = 0; later < count; later++) {
        set->fingers[fingers[later]].prints++;
        set->finger_count = wh_max(set->finger_count, (int)fingers[later] + 1);
        for (size_t earlier = 0; earlier < later; earlier++)
            set->pairs[set->pair_count++] =
                (pair){trials++->score, fingers[earlier], fingers[later]};
    }
    qsort(set->pairs, set->pair_count, sizeof(pair), by_falling_score);
}

static totals count_pairs(const resampler *set)
{
    totals all = {0};
    double prints_before = 0;
    for (const finger *each = set->fingers; each < set->fingers + set->finger_count; each++) {
        all.mated += each->draws * each->prints * (each->prints - 1) / 2;
        all.unmated += each->draws * each->prints * prints_before;
        prints_before += each->draws * each->prints;
    }
    return all;
}

static void set_draws(resampler *set, double draws)
{
    for (int i = 0; i < set->finger_count; i++)
        set->fingers[i].draws = draws;
}

static bool has_both_kinds(totals all)
{
    return all.mated > 0 && all.unmated > 0;
}

static totals draw_fingers(resampler *set, wh_random *random)
{
    totals all;
    do {
        set_draws(set, 0);
        for (int i = 0; i < set->finger_count; i++)
            set->fingers[wh_random_below(random, set->finger_count)].draws++;
        all = count_pairs(set);
    } while (!has_both_kinds(all));
    return all;
}

/* Only as far as the figures need, which leaves out most of the unmated pairs. */
static whorl_det trace(const resampler *set, totals all)
{
    whorl_det_point *point = set->points;
    *point = (whorl_det_point){.threshold = INFINITY, .fmr = 0, .fnmr = 1};
    totals accepted = {0};
    const pair *each = set->pairs;
    const pair *end = each + set->pair_count;
    while (each < end && (point->fnmr > point->fmr || point->fmr <= WH_LOOSEST_FMR)) {
        const double threshold = each->score;
        do {
            const double draws = set->fingers[each->first].draws;
            if (each->first == each->second)
                accepted.mated += draws;
            else
                accepted.unmated += draws * set->fingers[each->second].draws;
        } while (++each < end && each->score == threshold);
        *++point = (whorl_det_point){threshold, accepted.unmated / all.unmated,
                                     (all.mated - accepted.mated) / all.mated};
    }
    return (whorl_det){.points = set->points, .point_count = (size_t)(point - set->points) + 1};
}

static whorl_interval middle_of(double *values)
{
    qsort(values, ROUNDS, sizeof *values, by_value);
    return (whorl_interval){values[TAIL], values[ROUNDS - 1 - TAIL]};
}

static whorl_status resample(resampler *set, uint64_t seed, whorl_det_intervals *intervals,
                             whorl_error *error)
{
    set_draws(set, 1);
    if (!has_both_kinds(count_pairs(set)))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "intervals need both mated and unmated pairs");
    for (int round = 0; round < ROUNDS; round++) {
        wh_random random = wh_random_stream(seed, (uint64_t)round);
        whorl_det det = trace(set, draw_fingers(set, &random));
        wh_det_summarise(&det);
        set->figures[EER][round] = det.eer;
        set->figures[FMR100][round] = det.fmr100;
        set->figures[FMR1000][round] = det.fmr1000;
        set->figures[ZERO_FMR][round] = det.zero_fmr;
    }
    *intervals = (whorl_det_intervals){
        .eer = middle_of(set->figures[EER]),
        .fmr100 = middle_of(set->figures[FMR100]),
        .fmr1000 = middle_of(set->figures[FMR1000]),
        .zero_fmr = middle_of(set->figures[ZERO_FMR]),
    };
    return WHORL_OK;
}

whorl_status whorl_det_bootstrap(const whorl_trial *trials, const uint32_t *fingers, size_t count,
                                 uint64_t seed, whorl_det_intervals *intervals, whorl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (fingers[i] >= count)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "print %zu: its finger's number is too high",
                           i + 1);
    const size_t room = count * (count - 1) / 2 + 1;
    resampler set = {
        .pairs = calloc(room, sizeof(pair)),
        .fingers = calloc(count + 1, sizeof(finger)),
        .points = calloc(room, sizeof(whorl_det_point)),
    };
    whorl_status status = set.pairs && set.fingers && set.points ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK) {
        arrange(&set, trials, fingers, count);
        status = resample(&set, seed, intervals, error);
    }
    free(set.pairs);
    free(set.fingers);
    free(set.points);
    return status;
}
