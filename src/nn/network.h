/* A small convolutional network in 8-bit integers, as its file describes it
 * (docs/internals/inference.md). */
#ifndef WH_NN_NETWORK_H
#define WH_NN_NETWORK_H

#include "base/error.h"
#include "base/host_device.h"

WHORL_BEGIN

enum {
    WH_MAX_LAYERS = 64,
    WH_MAX_OUTPUTS = 2,
    WH_MAX_CHANNELS = 256,
    WH_MAX_SHRINK = 64,
    WH_NO_TENSOR = 0xFFFF,
};

/* A tensor holds levels from 0 to WH_TOP_LEVEL. Zero is level 0 after a ReLU, and otherwise
 * WH_MIDDLE_LEVEL. */
enum {
    WH_TOP_LEVEL = 127,
    WH_MIDDLE_LEVEL = 64,
};

/* Weights are stored as the kernels read them. A quad is four neighbouring levels under one row of
 * the kernel, and a chunk is four quads. The weights of a chunk, for one group of output channels,
 * lie as [quad][output][4]. */
enum {
    WH_CHANNEL_GROUP = 16,
    WH_QUAD = 4,
    WH_CHUNK = 16,
    WH_QUAD_WEIGHTS = WH_QUAD * WH_CHANNEL_GROUP,
    WH_CHUNK_WEIGHTS = WH_CHUNK * WH_CHANNEL_GROUP,
    /* AVX2 sums the first halves of a chunk's quads in 16 bits, and the second halves likewise. So
     * those eight weights of an output have no more than this of either sign. */
    WH_MAX_HALF_CHUNK = INT16_MAX / WH_TOP_LEVEL,
};

/* Tensor 0 is the input, and layer i makes tensor i + 1 from the 32-bit sums
 * bias + conv(source) + gain * added. A sum times its scale is an output, or is rounded to the
 * nearest level. */
typedef struct wh_layer {
    int kernel, stride;
    int inputs, outputs; /* channels */
    int source, added;   /* tensors; one of half the size is added by repeating its pixels */
    bool relu;
    const int8_t *weights;         /* [group][row of the kernel][chunk] */
    const int32_t *biases, *gains; /* these and the scales are one for each output */
    const float *scales;
} wh_layer;

typedef struct wh_tensor_kind {
    int channels;
    int shrink; /* input pixels to a side of one of its own */
    int zero;   /* the level that stands for it */
    int reach;  /* how many pixels beyond its edge some layer reads */
} wh_tensor_kind;

/* It borrows the file's bytes, and holds nothing to free. */
typedef struct wh_network {
    const uint8_t *bytes;
    size_t size;
    int layer_count;
    int output_count; /* the last tensors, which are floats */
    int granule;      /* the greatest shrink */
    wh_layer layers[WH_MAX_LAYERS];
    wh_tensor_kind tensors[WH_MAX_LAYERS + 1];
} wh_network;

/* The bytes are aligned as malloc aligns them, or better. */
whorl_status wh_network_read(const uint8_t *bytes, size_t size, wh_network *network,
                             whorl_error *error);

/* The same without looking at the weights, which takes longer than a pass on the GPU. It is for the
 * built-in files, which the tests check. */
whorl_status wh_network_read_trusted(const uint8_t *bytes, size_t size, wh_network *network,
                                     whorl_error *error);

WH_INLINE int wh_divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/* Under one row of the kernel. Zero weights fill the last. */
WH_INLINE int wh_row_chunks(const wh_layer *layer)
{
    return wh_divide_up(layer->kernel * layer->inputs, WH_CHUNK);
}

/* The bytes of one group's weights. */
WH_INLINE int wh_group_size(const wh_layer *layer)
{
    return layer->kernel * wh_row_chunks(layer) * WH_CHUNK_WEIGHTS;
}

static inline int wh_output_tensor(const wh_network *network, int output)
{
    return network->layer_count + 1 - network->output_count + output;
}

WHORL_END

#endif
