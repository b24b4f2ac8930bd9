/* The inner loops of a convolution. Every version gives the same bits. */
#ifndef WH_NN_KERNELS_H
#define WH_NN_KERNELS_H

#include "nn/network.h"

enum {
    WH_BLOCK_PIXELS = 6 /* by WH_CHANNEL_GROUP sums: twelve of AVX2's sixteen registers */
};

typedef struct wh_nn_kernels {
    /* A panel is `rows` rows of WH_CHANNEL_GROUP floats. Makes one from finite little-endian
     * halves, whose rows are `stride` bytes apart. */
    void (*unpack)(const uint8_t *halves, size_t stride, int rows, float *panel);

    /* Multiplies WH_BLOCK_PIXELS patches of `depth` values by a panel of `depth` rows of weights
     * and one of biases. Each sum starts from its bias and takes a fused multiply-add per row. */
    void (*multiply)(const float *patches, int depth, const float *panel,
                     float sums[WH_BLOCK_PIXELS][WH_CHANNEL_GROUP]);
} wh_nn_kernels;

wh_nn_kernels wh_nn_kernels_for(unsigned cpu_features);

void wh_nn_kernels_avx2(wh_nn_kernels *kernels);

#endif
