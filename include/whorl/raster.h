/* Images with their colour and depth kept, and matrices of numbers: what filters work on. */
#ifndef WHORL_RASTER_H
#define WHORL_RASTER_H

#include "whorl/common.h"

WHORL_BEGIN

#define WHORL_MAX_CHANNELS 4

typedef enum whorl_depth {
    WHORL_DEPTH_8,     /* uint8_t; white is 255 */
    WHORL_DEPTH_16,    /* uint16_t; white is 65535 */
    WHORL_DEPTH_FLOAT, /* finite floats, in any units */
} whorl_depth;

/* Fill one in to describe memory of your own. A side is at most WHORL_IMAGE_MAX_SIDE. */
typedef struct whorl_raster {
    void *samples; /* from the top left, with a pixel's channels side by side */
    size_t stride; /* bytes from one row to the next */
    int width, height;
    int channels; /* in files 1 for grey, or 3 for red, green and blue */
    whorl_depth depth;
    double ppi_x, ppi_y; /* 0 if unknown */
    WHORL_SPARE;
} whorl_raster;

/* Zeros in the size, channels and resolution of `model`, whose samples and stride are ignored. */
whorl_status whorl_raster_create(const whorl_raster *model, whorl_depth depth, whorl_raster *raster,
                                 whorl_error *error);

/* For a raster that the library made; an empty one is left by any call that fails. */
void whorl_raster_free(whorl_raster *raster);

WHORL_END

#endif
