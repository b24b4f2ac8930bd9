/* From colour and transparency to grey. Every value runs from 0 to 255. */
#ifndef WH_IMAGE_GREY_H
#define WH_IMAGE_GREY_H

#include <stdint.h>

enum {
    WH_WHITE = 255
};

/* The luma of ITU-R BT.601, which is also what a colour JPEG stores. */
static inline uint8_t wh_grey(unsigned red, unsigned green, unsigned blue)
{
    return (uint8_t)((299 * red + 587 * green + 114 * blue + 500) / 1000);
}

/* The product of two shares of 255. */
static inline uint8_t wh_shard(unsigned a, unsigned b)
{
    return (uint8_t)((a * b + WH_WHITE / 2) / WH_WHITE);
}

static inline uint8_t wh_over_white(unsigned grey, unsigned alpha)
{
    return WH_WHITE - wh_shard(WH_WHITE - grey, alpha);
}

/* A pixel of grey or of red, green and blue, with alpha after it if `channels` is even. */
static inline uint8_t wh_flatten(const uint8_t *pixel, int channels)
{
    const uint8_t grey = channels < 3 ? pixel[0] : wh_grey(pixel[0], pixel[1], pixel[2]);
    return channels % 2 ? grey : wh_over_white(grey, pixel[channels - 1]);
}

#endif
