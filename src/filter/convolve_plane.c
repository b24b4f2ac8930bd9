#include "filter/convolve.h"

#include "base/cpu.h"
#include "base/error.h"
#include "filter/kernel.h"

whorl_status wh_convolve_separable(const wh_plane_pass *pass, const float *row, int width,
                                   const float *column, int height, whorl_error *error)
{
    WH_TRY(wh_kernel_check_sides(width, height, WH_MAX_LINE, error));
    wh_taps taps = {.width = width, .height = height, .parts = 1};
    for (int x = 0; x < width; x++)
        taps.weights[x] = row[width - 1 - x];
    for (int y = 0; y < height; y++)
        taps.weights[width + y] = column[height - 1 - y];

    const whorl_raster source = {.samples = (void *)pass->in,
                                 .stride = (size_t)pass->width * sizeof(float),
                                 .width = pass->width,
                                 .height = pass->height,
                                 .channels = 1,
                                 .depth = WHORL_DEPTH_FLOAT};
    whorl_raster target = source;
    target.samples = pass->out;
    const wh_convolution job = {&source, &target, &taps, pass->border};
    return wh_convolve_raster(&job, wh_cpu_features(), pass->threads, error);
}
