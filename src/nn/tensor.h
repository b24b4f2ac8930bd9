/* A rectangle of pixels, each a run of channels. */
#ifndef WH_NN_TENSOR_H
#define WH_NN_TENSOR_H

#include <stdlib.h>

#include "base/error.h"

typedef struct wh_tensor {
    int width, height, channels;
    float *values; /* [y][x][channel] */
} wh_tensor;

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
