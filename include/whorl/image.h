/* Eight-bit grey images. */
#ifndef WHORL_IMAGE_H
#define WHORL_IMAGE_H

#include "whorl/common.h"

WHORL_BEGIN

#define WHORL_IMAGE_MAX_SIDE 16000
#define WHORL_MIN_PPI 100
#define WHORL_MAX_PPI 5000

typedef struct whorl_image whorl_image;

/* Copies `height` rows of `width` pixels that lie `stride` bytes apart; 0 is black. */
whorl_status whorl_image_create(const uint8_t *pixels, int width, int height, size_t stride,
                                double ppi, whorl_image **image, whorl_error *error);
void whorl_image_free(whorl_image *image);

/* A copy, scaled so that its longer side has `side` pixels. Its resolution is scaled with it, and
 * so may leave the range in which prints are enhanced and extracted. */
whorl_status whorl_image_fit(const whorl_image *image, int side, whorl_image **result,
                             whorl_error *error);

int whorl_image_width(const whorl_image *image);
int whorl_image_height(const whorl_image *image);
double whorl_image_ppi_x(const whorl_image *image);
double whorl_image_ppi_y(const whorl_image *image);

/* Rows follow one another without padding. */
const uint8_t *whorl_image_pixels(const whorl_image *image);

WHORL_END

#endif
