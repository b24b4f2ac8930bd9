/* Convolution on a GPU. */
#ifndef WH_FILTER_CUDA_CONVOLVE_H
#define WH_FILTER_CUDA_CONVOLVE_H

#include "filter/convolve.h"
#include "gpu/stream.h"

WHORL_BEGIN

/* Queues a job whose samples are on the GPU. Its sides are at most WHORL_KERNEL_MAX_SIDE. */
whorl_status wh_convolve_resident(const wh_convolution *job, void *stream, whorl_error *error);

/* Does a job whose samples are on the host. */
whorl_status wh_convolve_staged(const wh_convolution *job, int threads, wh_gpu_stream *stream,
                                whorl_error *error);

/* Whether the job is done sooner there.
 * Counts the transfers, and starting the GPU unless it is `started`. Asks the GPU nothing, since
 * that alone takes longer than most jobs. */
bool wh_gpu_is_faster(const wh_convolution *job, unsigned features, int threads, bool started);

/* Copies rows between two rasters of one shape and depth on the host, with threads. */
void wh_copy_rows(const whorl_raster *from, const whorl_raster *to, int threads);

WHORL_END

#endif
