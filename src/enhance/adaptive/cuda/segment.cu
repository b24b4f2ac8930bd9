/* The twin of segment.c. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/adaptive/segment_common.h"

namespace wh_enhance
{
namespace
{

constexpr plane BLURRED_CLARITY = GRID_A;
constexpr plane BLURRED_COS = GRID_B;
constexpr plane BLURRED_SIN = GRID_C;
constexpr plane SURE = BLURRED_CLARITY; /* which each cell reads before it writes this */

__device__ void judge_cell(image_state &work, int i)
{
    const segmenter cells = {.ridges = &work.ridges,
                             .flow_cos = plane_of(work, BLURRED_COS),
                             .flow_sin = plane_of(work, BLURRED_SIN),
                             .latent = work.latent};
    if (value(work, BLURRED_CLARITY, i) * credit(&cells, i) < MIN_CLARITY)
        value(work, MASK, i) = 0;
    value(work, SURE, i) = is_sure(&cells, i);
}

} // namespace

void segment(const batch &all)
{
    blur(all, CLARITY, BLURRED_CLARITY, {CLARITY_RADIUS});
    blur(all, FLOW_COS, BLURRED_COS, {STEADY_RADIUS});
    blur(all, FLOW_SIN, BLURRED_SIN, {STEADY_RADIUS});
    each_cell<judge_cell>(all);
    round_outline(all, OUTLINE_RADIUS);
    keep_prints(all, SURE, COMPONENT_RULE);
}

} // namespace wh_enhance
