/* Convolution on a GPU. */
#ifndef WH_FILTER_CUDA_CONVOLVE_H
#define WH_FILTER_CUDA_CONVOLVE_H

#include "filter/convolve.h"

WHORL_BEGIN

/* Queues a job whose samples are on the GPU. Its sides are at most WHORL_KERNEL_MAX_SIDE. */
whorl_status wh_convolve_resident(const wh_convolution *job, void *stream, whorl_error *error);

/* What carrying images to the GPU and back needs, kept from one to the next. */
typedef struct wh_staging_buffers wh_staging_buffers;

/* Does a job whose samples are on the host. `*ferry` starts as NULL, and may be set even by a
 * failure. */
whorl_status wh_convolve_staged(const wh_convolution *job, int threads,
                                wh_staging_buffers **staging, whorl_error *error);
void wh_staging_buffers_free(wh_staging_buffers *staging);

/* Copies rows between two rasters of one shape and depth on the host, with threads. */
void wh_copy_rows(const whorl_raster *from, const whorl_raster *to, int threads);

WHORL_END

#endif
