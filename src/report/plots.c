/* The two standard curves of accuracy, in per cent. */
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
