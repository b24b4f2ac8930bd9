/* What goes into a network, and what comes out. */
#ifndef WH_NN_TENSOR_H
#define WH_NN_TENSOR_H

#include <stdlib.h>

#include "base/error.h"

/* An input's values are from -WH_INPUT_LIMIT to WH_INPUT_LIMIT. Any beyond count as the limit. */
enum {
    WH_INPUT_LIMIT = 63
};

/* Images of one size. */
typedef struct wh_batch {
    int count, width, height, channels;
    const int8_t *values; /* [image][y][x][channel] */
} wh_batch;

/* In the output for a batch, each image lies below the one before. */
typedef struct wh_tensor {
    int width, height, channels;
    float *values; /* [y][x][channel] */
} wh_tensor;

static inline size_t wh_batch_image_size(const wh_batch *batch)
{
    return (size_t)batch->width * (size_t)batch->height * (size_t)batch->channels;
}

static inline size_t wh_tensor_size(const wh_tensor *tensor)
{
    return (size_t)tensor->width * (size_t)tensor->height * (size_t)tensor->channels;
}

static inline float *wh_tensor_at(const wh_tensor *tensor, int x, int y)
{
    const size_t pixel = (size_t)y * (size_t)tensor->width + (size_t)x;
    return tensor->values + pixel * (size_t)tensor->channels;
}

/* Gives values, not yet set, to a tensor that has its shape. */
static inline whorl_status wh_tensor_allocate(wh_tensor *tensor, whorl_error *error)
{
    tensor->values = (float *)malloc(wh_tensor_size(tensor) * sizeof(float));
    return tensor->values ? WHORL_OK : wh_fail_memory(error);
}

static inline void wh_tensor_free(wh_tensor *tensor)
{
    free(tensor->values);
    tensor->values = NULL;
}

#endif
