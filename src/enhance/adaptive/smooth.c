#include "enhance/adaptive/stages.h"

#include "enhance/adaptive/smooth_common.h"

static whorl_status add_context(const wh_ridges *ridges, wh_plane *flow, whorl_error *error)
{
    wh_plane context;
    WH_TRY(wh_plane_copy(flow, &context, error));
    const whorl_status status = wh_plane_blur(&context, wh_cells(ridges, CONTEXT_RADIUS), error);
    for (size_t i = 0; i < wh_plane_area(flow); i++)
        flow->values[i] =
            with_context(flow->values[i], context.values[i], ridges->clarity.values[i]);
    wh_plane_free(&context);
    return status;
}

/* The periods arrive multiplied by the clarity. */
static whorl_status spread_period(wh_ridges *ridges, whorl_error *error)
{
    const int radius = wh_cells(ridges, PERIOD_RADIUS);
    WH_TRY(wh_plane_blur(&ridges->period, radius, error));
    wh_plane weight;
    WH_TRY(wh_plane_copy(&ridges->clarity, &weight, error));
    const whorl_status status = wh_plane_blur(&weight, radius, error);
    for (size_t i = 0; i < wh_plane_area(&weight); i++)
        ridges->period.values[i] =
            mean_period(ridges->period.values[i], weight.values[i], ridges->typical_period);
    wh_plane_free(&weight);
    return status;
}

whorl_status wh_smooth_waves(const wh_wave *waves, int threads, wh_ridges *ridges,
                             whorl_error *error)
{
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int row = 0; row < ridges->mask.height; row++)
        for (int column = 0; column < ridges->mask.width; column++)
            smooth_cell(waves, ridges, column, row);
    WH_TRY(add_context(ridges, &ridges->flow_cos, error));
    WH_TRY(add_context(ridges, &ridges->flow_sin, error));
    return spread_period(ridges, error);
}
