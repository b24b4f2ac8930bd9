/* Where each tensor of one pass lies in a single block of memory. A tensor's place is used again
 * once the last layer that reads it has run. */
#ifndef WH_NN_LAYOUT_H
#define WH_NN_LAYOUT_H

#include "nn/network.h"
#include "nn/tensor.h"

WHORL_BEGIN

typedef struct wh_layout {
    int width, height; /* of the input */
    size_t size;       /* in floats, like the offsets */
    size_t offsets[WH_MAX_LAYERS + 1];
} wh_layout;

void wh_lay_out(const wh_network *network, int width, int height, wh_layout *layout);

/* Tensor `number` within `memory`, which may be a GPU's. WH_NO_TENSOR gives an empty one. */
wh_tensor wh_layout_tensor(const wh_network *network, const wh_layout *layout, int number,
                           float *memory);

WHORL_END

#endif
