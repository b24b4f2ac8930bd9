/* The host's part in convolving on a GPU: copying rows, and judging whether it pays. */
#include "filter/cuda/convolve.h"

#include <math.h>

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

/* From `make bench-gpu` on an H200 and its host, rounded in the processor's favour. Rates are
 * products or bytes a second. */
static const double CORE_RATE_PLAIN = 1e9;
static const double CORE_RATE_VECTOR = 45e9;
static const double GPU_RATE = 2e12;
static const double COPY_RATE_PER_THREAD = 5e9;
static const double COPY_RATE = 20e9;
static const double CALL_SECONDS = 100e-6;
static const double START_SECONDS = 0.6;

bool wh_gpu_is_faster(const wh_convolution *job, unsigned features, int threads, bool started)
{
    const double rows = job->source->height;
    const double products = rows * (double)wh_row_samples(job->source) * wh_taps_count(job->taps);
    const double bytes = rows * (double)(wh_row_bytes(job->source) + wh_row_bytes(job->target));
    const int cores = wh_convolve_threads(job, threads);
    const double on_gpu = (started ? 0 : START_SECONDS) + CALL_SECONDS + products / GPU_RATE +
                          bytes / fmin(cores * COPY_RATE_PER_THREAD, COPY_RATE);
    return on_gpu < products / (cores * (features ? CORE_RATE_VECTOR : CORE_RATE_PLAIN));
}
