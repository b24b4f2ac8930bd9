#include "image/narrow.h"

#include "image/grey.h"

void wh_image_narrow(whorl_image *image, bool from_white)
{
    const uint16_t *samples = image->original.samples;
    if (!samples || image->original.depth != WHORL_DEPTH_16)
        return;
    const int channels = image->original.channels;
    const unsigned flip = from_white ? UINT16_MAX : 0;
    unsigned used = 0;
    for (size_t i = 0; i < wh_image_area(image) * (size_t)channels; i++)
        used |= samples[i] ^ flip;
    unsigned range = UINT8_MAX;
    while (range < used)
        range = 4 * range + 3; /* two bits more */

    for (size_t at = 0; at < wh_image_area(image); at++) {
        uint8_t pixel[3] = {0};
        for (int i = 0; i < channels; i++)
            pixel[i] = (uint8_t)((((*samples++ ^ flip) * WH_WHITE + range / 2) / range) ^ flip);
        image->pixels[at] = wh_flatten(pixel, channels);
    }
    whorl_raster_free(&image->original);
}
