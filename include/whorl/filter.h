/* Combinations of filters: w1 (k1 * A) + w2 (k2 * A) + ... + g A, in one pass over A.
 *
 * Every processor and device, with any number of threads, gives the same values. */
#ifndef WHORL_FILTER_H
#define WHORL_FILTER_H

#include "whorl/gpus.h"
#include "whorl/raster.h"

WHORL_BEGIN

#define WHORL_KERNEL_MAX_SIDE 31

/* Both sides are odd. It is applied as a true convolution: turned by half a circle. */
typedef struct whorl_kernel {
    int width, height;
    double weights[WHORL_KERNEL_MAX_SIDE * WHORL_KERNEL_MAX_SIDE]; /* rows without padding */
} whorl_kernel;

/* Such as "identity", "sobel-x", "box:5" or "gaussian:1.5"; docs/guide/integrator/filters.md lists
 * them. WHORL_ERR_NOT_FOUND if no kernel has the name before the colon. */
whorl_status whorl_kernel_named(const char *name, whorl_kernel *kernel, whorl_error *error);

/* Adds `weight` times `term` to `sum`, centre on centre. Start from a zeroed `sum`. */
whorl_status whorl_kernel_add(whorl_kernel *sum, double weight, const whorl_kernel *term,
                              whorl_error *error);

/* What lies beyond the edge of a row a b c d. */
typedef enum whorl_border {
    WHORL_BORDER_MIRROR = 0, /* c b | a b c d | c b */
    WHORL_BORDER_REFLECT,    /* b a | a b c d | d c */
    WHORL_BORDER_NEAREST,    /* a a | a b c d | d d */
    WHORL_BORDER_WRAP,       /* c d | a b c d | a b */
    WHORL_BORDER_ZERO,       /* 0 0 | a b c d | 0 0 */
} whorl_border;

typedef struct whorl_filter_options {
    whorl_border border;
    whorl_device device;
    int threads;     /* 0 uses every core */
    whorl_gpus gpus; /* whorl_filter_apply takes the first */
    uint64_t spare[5];
} whorl_filter_options;

/* A kernel made ready. It keeps its memory on the GPU from one image to the next, so threads that
 * filter at once need one each. */
typedef struct whorl_filter whorl_filter;

whorl_status whorl_filter_create(const whorl_kernel *kernel, const whorl_filter_options *options,
                                 whorl_filter **filter, whorl_error *error);
void whorl_filter_free(whorl_filter *filter);

/* Filters each channel of `source` into `target`, which has its size and channels and does not
 * overlap it. Whole samples are rounded and clamped. Between 8 and 16 bits white stays white;
 * to and from floats the numbers stay as they are. */
whorl_status whorl_filter_apply(whorl_filter *filter, const whorl_raster *source,
                                const whorl_raster *target, whorl_error *error);

/* The same for samples in a GPU's memory. The work is queued on `stream`, a cudaStream_t or
 * NULL, and not waited for. Rows that start at multiples of 8 samples are the fastest. */
whorl_status whorl_filter_apply_cuda(const whorl_filter *filter, const whorl_raster *source,
                                     const whorl_raster *target, void *stream, whorl_error *error);

typedef struct whorl_filter_info {
    int parts;           /* of a kernel split into row and column passes; 0 if it is used whole */
    int products;        /* multiplications for each sample */
    whorl_device device; /* where whorl_filter_apply last ran */
    WHORL_SPARE;
} whorl_filter_info;

whorl_filter_info whorl_filter_describe(const whorl_filter *filter);

WHORL_END

#endif
