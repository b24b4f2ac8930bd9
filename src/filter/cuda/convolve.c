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

#ifndef WHORL_HAS_CUDA
whorl_status wh_convolve_resident(const wh_convolution *job, void *stream, whorl_error *error)
{
    (void)job, (void)stream;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}

whorl_status wh_convolve_staged(const wh_convolution *job, int threads,
                                wh_staging_buffers **staging, whorl_error *error)
{
    (void)job, (void)threads, (void)staging;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}

void wh_staging_buffers_free(wh_staging_buffers *staging)
{
    (void)staging;
}
#endif
