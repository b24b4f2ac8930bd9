/* The twin of wh_ridge_picture. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/pictures_common.h"

namespace wh_enhance
{
namespace
{

__device__ void draw_pixel(image_state &work, int i)
{
    if (work.picture)
        work.picture[i] = ridge_grey(value(work, RESPONSE, i));
}

} // namespace

void ridge_picture(const batch &all)
{
    each_pixel<draw_pixel>(all);
}

} // namespace wh_enhance
