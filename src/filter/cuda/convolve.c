/* The host's share of convolving on a GPU. */
#include "filter/cuda/convolve.h"

#include "base/cpu.h"
#include "base/numeric.h"
#include "image/raster.h"

enum {
    BYTES_PER_THREAD = 1 << 17
};

static int copying_threads(const whorl_raster *raster, int threads)
{
    const size_t size = wh_row_bytes(raster) * (size_t)raster->height;
    return (int)wh_min_size((size_t)wh_thread_count(threads), size / BYTES_PER_THREAD + 1);
}

void wh_copy_rows(const whorl_raster *from, const whorl_raster *to, int threads)
{
#pragma omp parallel for num_threads(copying_threads(from, threads))
    for (int y = 0; y < from->height; y++)
        memcpy(wh_raster_row(to, y), wh_raster_row(from, y), wh_row_bytes(from));
}
