/* Keeping the colour and depth of a file beside its grey image, for callers that ask for them. */
#ifndef WH_IMAGE_ORIGINAL_H
#define WH_IMAGE_ORIGINAL_H

#include "image/grey.h"
#include "image/image.h"

/* Makes room in `image->original`, unless the file is plain 8-bit grey. Alpha is not kept. */
whorl_status wh_image_keep(whorl_image *image, bool colour, whorl_depth depth, whorl_error *error);

/* wh_image_copy, with any original too. */
whorl_status wh_image_copy_whole(const whorl_image *image, whorl_image **copy, whorl_error *error);

/* Stores pixel number `at`, given as for wh_flatten, in the original if there is one and otherwise
 * as grey. */
static inline void wh_image_put(whorl_image *image, size_t at, const uint8_t *pixel, int channels)
{
    uint8_t *kept = image->original.samples;
    if (!kept)
        image->pixels[at] = wh_flatten(pixel, channels);
    for (int i = 0; kept && i < image->original.channels; i++)
        kept[at * image->original.channels + i] =
            channels % 2 ? pixel[i] : wh_over_white(pixel[i], pixel[channels - 1]);
}

/* The same for an original of 16 bits. */
static inline void wh_image_put_deep(whorl_image *image, size_t at, const uint16_t *pixel,
                                     int channels)
{
    const uint32_t white = UINT16_MAX;
    const uint32_t alpha = channels % 2 ? white : pixel[channels - 1];
    uint16_t *kept = (uint16_t *)image->original.samples + at * image->original.channels;
    for (int i = 0; i < image->original.channels; i++)
        kept[i] = (uint16_t)(white - ((white - pixel[i]) * alpha + white / 2) / white);
}

/* Stores sample number `at` of an original of 16 bits, in a file whose white is `white`. */
static inline void wh_image_put_scaled(whorl_image *image, size_t at, uint32_t sample,
                                       uint32_t white)
{
    ((uint16_t *)image->original.samples)[at] =
        (uint16_t)(sample < white ? (sample * UINT16_MAX + white / 2) / white : UINT16_MAX);
}

/* The original if there is one, and otherwise the grey pixels; borrowed from the image. */
whorl_raster wh_image_samples(const whorl_image *image);

#endif
