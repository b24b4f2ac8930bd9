/* A small convolutional network, as its file describes it (docs/internals/extraction.md). */
#ifndef WH_NN_NETWORK_H
#define WH_NN_NETWORK_H

#include "base/error.h"

enum {
    WH_MAX_LAYERS = 64,
    WH_MAX_CHANNELS = 256,
    WH_MAX_SHRINK = 64,
    WH_CHANNEL_GROUP = 16, /* a layer makes a multiple of this many channels */
    WH_NO_TENSOR = 0xFFFF,
    WH_OUTPUTS = 2, /* the last tensors */
};

/* Tensor 0 is the input, and layer i makes tensor i + 1 = relu?(bias + conv(source) + added). */
typedef struct wh_layer {
    int kernel, stride;
    int inputs, outputs; /* channels */
    int source, added;   /* tensors; one of half the size is added by repeating its pixels */
    bool relu;
    size_t weights; /* offset in the file, of halves [ky][kx][input][output] and then the biases */
} wh_layer;

typedef struct wh_tensor_kind {
    int channels;
    int shrink; /* input pixels to a side of one of its own */
} wh_tensor_kind;

/* It borrows the file's bytes, and holds nothing to free. */
typedef struct wh_network {
    const uint8_t *bytes;
    size_t size;
    int layer_count;
    int granule; /* the greatest shrink, of which the input's sides must be multiples */
    wh_layer layers[WH_MAX_LAYERS];
    wh_tensor_kind tensors[WH_MAX_LAYERS + 1];
} wh_network;

whorl_status wh_network_read(const uint8_t *bytes, size_t size, wh_network *network,
                             whorl_error *error);

/* How many products make up one sum. */
static inline int wh_layer_depth(const wh_layer *layer)
{
    return layer->kernel * layer->kernel * layer->inputs;
}

static inline int wh_output_tensor(const wh_network *network, int output)
{
    return network->layer_count + 1 - WH_OUTPUTS + output;
}

#endif
