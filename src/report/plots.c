/* The standard curves of accuracy. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "report/chart.h"
#include "whorl/eval.h"

enum {
    SUBTITLE_SIZE = 128
};

whorl_status whorl_plot_cmc(const double *rates, size_t rate_count, size_t probe_count,
                            const char *path, whorl_error *error)
{
    if (rate_count == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a curve needs at least one rank");
    /* The axis starts at the round number below the curve, which only rises. */
    const double lowest = fmax(0, 10 * ceil(10 * rates[0]) - 10);
    wh_chart chart = {
        .x = {.title = "Rank", .low = 1, .high = fmax(2, (double)rate_count)},
        .y = {.title = "Mates found (%)", .low = lowest, .high = 100},
    };
    char subtitle[SUBTITLE_SIZE];
    snprintf(subtitle, sizeof subtitle, "%.1f%% at rank 1; %zu probe%s", 100 * rates[0],
             probe_count, probe_count == 1 ? "" : "s");
    wh_chart_begin(&chart, "Cumulative match characteristic", subtitle);
    wh_chart_begin_curve(&chart);
    for (size_t i = 0; i < rate_count; i++)
        wh_chart_curve_to(&chart, (double)(i + 1), 100 * rates[i]);
    wh_chart_end_curve(&chart);
    wh_chart_mark(&chart, 1, 100 * rates[0]);
    return wh_chart_save(&chart, path, error);
}

whorl_status whorl_plot_det(const whorl_det *det, const char *path, whorl_error *error)
{
    /* Below one error in all the pairs, so that the edge stands for none. */
    const double lowest = 100 / pow(10, ceil(log10((double)(det->mated + det->unmated))));
    wh_chart chart = {
        .x = {.title = "False match rate (%)", .low = lowest, .high = 100, .logarithmic = true},
        .y = {.title = "False non-match rate (%)", .low = lowest, .high = 100, .logarithmic = true},
    };
    char subtitle[SUBTITLE_SIZE];
    snprintf(subtitle, sizeof subtitle, "EER %.2f%%; %zu mated and %zu unmated pairs",
             100 * det->eer, det->mated, det->unmated);
    wh_chart_begin(&chart, "Detection error trade-off", subtitle);
    wh_chart_diagonal(&chart);
    wh_chart_begin_curve(&chart);
    for (size_t i = 0; i < det->point_count; i++)
        wh_chart_curve_to(&chart, 100 * det->points[i].fmr, 100 * det->points[i].fnmr);
    wh_chart_end_curve(&chart);
    wh_chart_mark(&chart, 100 * det->eer, 100 * det->eer);
    return wh_chart_save(&chart, path, error);
}

static void draw_claim(wh_chart *chart, const whorl_claim *claim)
{
    wh_chart_begin_curve(chart);
    wh_chart_curve_to(chart, claim->fmr, claim->fmr * claim->interval.low);
    wh_chart_curve_to(chart, claim->fmr, claim->fmr * claim->interval.high);
    wh_chart_end_curve(chart);
    wh_chart_mark(chart, claim->fmr, claim->fmr * claim->ratio);
}

whorl_status whorl_plot_calibration(const whorl_calibration *calibration, const char *path,
                                    whorl_error *error)
{
    const whorl_claim *first = calibration->claims, *end = first + calibration->claim_count;
    /* Below one false match in all, so that the edge stands for none. */
    double lowest = pow(10, -ceil(log10((double)calibration->comparisons + 1)));
    double highest = 0.1;
    bool any_cut = false;
    for (const whorl_claim *claim = first; claim < end; claim++) {
        lowest = fmin(lowest, claim->fmr / 10);
        highest = claim->fmr * claim->interval.high > highest ? 1 : highest;
        any_cut |= claim->cut_short;
    }
    wh_chart chart = {.x = {"Claimed false-match rate", fmin(lowest, 1e-3), highest, true}};
    chart.y = chart.x;
    chart.y.title = "Observed false-match rate";
    char subtitle[SUBTITLE_SIZE];
    snprintf(subtitle, sizeof subtitle, "%" PRIu64 " non-mate comparisons; 95%% intervals%s",
             calibration->comparisons, any_cut ? "; counts cut short are left out" : "");
    wh_chart_begin(&chart, "Claimed and observed false matches", subtitle);
    wh_chart_diagonal(&chart);
    for (const whorl_claim *claim = first; claim < end; claim++)
        if (!claim->cut_short)
            draw_claim(&chart, claim);
    return wh_chart_save(&chart, path, error);
}
