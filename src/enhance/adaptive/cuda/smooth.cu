/* The twin of smooth.c. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/adaptive/smooth_common.h"

namespace wh_enhance
{
namespace
{

__device__ void take_trimmed_mean(image_state &work, int i)
{
    value(work, FLOW_COS, i) = value(work, FLOW_SIN, i) = 0;
    value(work, PERIOD, i) = value(work, CLARITY, i) = 0;
    const int columns = work.ridges.mask.width;
    smooth_cell(work.waves, &work.ridges, i % columns, i / columns);
}

__device__ void add_context(image_state &work, int i)
{
    const float clarity = value(work, CLARITY, i);
    value(work, FLOW_COS, i) =
        with_context(value(work, FLOW_COS, i), value(work, GRID_A, i), clarity);
    value(work, FLOW_SIN, i) =
        with_context(value(work, FLOW_SIN, i), value(work, GRID_B, i), clarity);
}

__device__ void spread_period(image_state &work, int i)
{
    value(work, PERIOD, i) =
        mean_period(value(work, PERIOD, i), value(work, GRID_A, i), work.ridges.typical_period);
}

} // namespace

void smooth_waves(const batch &all)
{
    each_cell<take_trimmed_mean>(all);
    blur(all, FLOW_COS, GRID_A, {CONTEXT_RADIUS});
    blur(all, FLOW_SIN, GRID_B, {CONTEXT_RADIUS});
    each_cell<add_context>(all);
    blur(all, PERIOD, PERIOD, {PERIOD_RADIUS});
    blur(all, CLARITY, GRID_A, {PERIOD_RADIUS});
    each_cell<spread_period>(all);
}

} // namespace wh_enhance
