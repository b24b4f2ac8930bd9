/* Convolution on a CUDA card. */
#ifndef WH_FILTER_CUDA_CONVOLVE_H
#define WH_FILTER_CUDA_CONVOLVE_H

#include "filter/convolve.h"

WHORL_BEGIN

/* Queues a job whose samples are on the card. Its sides are at most WHORL_KERNEL_MAX_SIDE. */
whorl_status wh_convolve_resident(const wh_convolution *job, void *stream, whorl_error *error);

/* What carrying images to the card and back needs, kept from one to the next. */
typedef struct wh_ferry wh_ferry;

/* Does a job whose samples are on the host. `*ferry` starts as NULL, and may be set even by a
 * failure. */
whorl_status wh_convolve_ferried(const wh_convolution *job, int threads, wh_ferry **ferry,
                                 whorl_error *error);
void wh_ferry_free(wh_ferry *ferry);

/* Copies rows between two rasters of one shape and depth on the host, with threads. */
void wh_copy_rows(const whorl_raster *from, const whorl_raster *to, int threads);

WHORL_END

#endif
