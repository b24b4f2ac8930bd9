/* The twin of clarity.c. */
#include "enhance/adaptive/clarity_common.h"
#include "enhance/adaptive/cuda/batch.cuh"

namespace wh_enhance
{
namespace
{

constexpr plane SHARED = GRID_A;
constexpr plane OF_DETAIL = GRID_B;
constexpr plane OF_RESPONSE = GRID_C;

__device__ void sum_products(image_state &work, int cell)
{
    const int step = work.ridges.step;
    const int left = cell % work.ridges.mask.width * step;
    const int top = cell / work.ridges.mask.width * step;
    const int bottom = value(work, MASK, cell) > 0 ? min(top + step, work.height()) : top;
    float shared = 0, of_detail = 0, of_response = 0;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < min(left + step, work.width()); x++) {
            const float detail = value(work, DETAIL, y * work.width() + x);
            const float response = value(work, RESPONSE, y * work.width() + x);
            shared += detail * response;
            of_detail += detail * detail;
            of_response += response * response;
        }
    }
    value(work, SHARED, cell) = shared;
    value(work, OF_DETAIL, cell) = of_detail;
    value(work, OF_RESPONSE, cell) = of_response;
}

__device__ void correlate(image_state &work, int i)
{
    value(work, CLARITY, i) =
        value(work, MASK, i) *
        clarity_of(value(work, SHARED, i), value(work, OF_DETAIL, i), value(work, OF_RESPONSE, i));
}

} // namespace

void measure_clarity(const batch &all)
{
    each_cell<sum_products>(all);
    blur(all, SHARED, SHARED, {RADIUS});
    blur(all, OF_DETAIL, OF_DETAIL, {RADIUS});
    blur(all, OF_RESPONSE, OF_RESPONSE, {RADIUS});
    each_cell<correlate>(all);
}

} // namespace wh_enhance
