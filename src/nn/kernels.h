/* The inner loops of a convolution. Every version gives the same bits. */
#ifndef WH_NN_KERNELS_H
#define WH_NN_KERNELS_H

#include "nn/network.h"

enum {
    WH_BLOCK_PIXELS = 6, /* by a group of sums: twelve of AVX2's sixteen registers */
    WH_MAX_SPAN = 4,     /* groups: twenty-four of AVX-512's thirty-two */
};

/* Pixels that are made together. They may lie anywhere, and may be one and the same. */
typedef struct wh_block {
    const uint8_t *sources[WH_BLOCK_PIXELS]; /* the levels under the kernel's top left */
    const uint8_t *added[WH_BLOCK_PIXELS];   /* NULL if the layer adds nothing */
    uint8_t *results[WH_BLOCK_PIXELS];
} wh_block;

/* The part of a layer that makes `groups` groups of channels, from channel `first`. */
typedef struct wh_channel_span {
    const wh_layer *layer;
    ptrdiff_t pitch; /* from one row of the source to the next */
    int first, groups;
} wh_channel_span;

typedef struct wh_sums {
    _Alignas(64) int32_t of[WH_MAX_SPAN][WH_BLOCK_PIXELS][WH_CHANNEL_GROUP];
} wh_sums;

typedef struct wh_nn_kernels {
    int groups; /* the most that a span may have */

    /* bias + conv(source) + gain * added */
    void (*sum)(const wh_channel_span *span, const wh_block *block, wh_sums *sums);

    /* Scales the sums, and rounds them to levels, ties to even. */
    void (*requantise)(const wh_channel_span *span, const wh_sums *sums, const wh_block *block);
} wh_nn_kernels;

static inline const int8_t *wh_span_weights(const wh_channel_span *span)
{
    return span->layer->weights + span->first / WH_CHANNEL_GROUP * wh_group_size(span->layer);
}

wh_nn_kernels wh_nn_kernels_for(unsigned cpu_features);

wh_nn_kernels wh_nn_kernels_avx2(void);
wh_nn_kernels wh_nn_kernels_vnni(void);
wh_nn_kernels wh_nn_kernels_dotprod(void);

#endif
