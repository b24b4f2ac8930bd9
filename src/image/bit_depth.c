#include "image/bit_depth.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"
#include "image/grey.h"

enum {
    LEVELS = UINT16_MAX + 1,
    BANDS = 1024,
    /* A band of levels with this many samples is in full use. Stray pixels make up only a part of
     * one, and the smallest mark fills many. */
    FULL_BAND = 32,
};

typedef struct tone_curve {
    uint32_t counts[LEVELS];
    uint8_t greys[LEVELS];
    unsigned white;
} tone_curve;

unsigned wh_white_above(unsigned highest)
{
    unsigned white = UINT8_MAX;
    while (white < highest)
        white = 4 * white + 3; /* two bits more */
    return white;
}

static unsigned white_of(const uint32_t *counts)
{
    unsigned highest = UINT16_MAX;
    while (highest > 0 && counts[highest] == 0)
        highest--;
    return wh_white_above(highest);
}

/* Says whether all the levels in use stay apart. */
static bool scale_evenly(tone_curve *curve)
{
    bool apart = true;
    int last = -1;
    for (unsigned level = 0; level <= curve->white; level++) {
        curve->greys[level] = (uint8_t)((level * WH_WHITE + curve->white / 2) / curve->white);
        apart &= !curve->counts[level] || curve->greys[level] != last;
        last = curve->counts[level] ? curve->greys[level] : last;
    }
    return apart;
}

/* Shares the greys among the bands in use, so that neither an offset nor a black ruler beside a
 * faint mark takes them. An image that uses half of its range has no need of it. */
static void spread_over_used(tone_curve *curve, size_t samples)
{
    const unsigned width = (curve->white + 1) / BANDS;
    const double full = fmin(FULL_BAND, ceil((double)samples / (4 * BANDS)));
    double use[BANDS] = {0}, total = 0;
    for (unsigned level = 0; level <= curve->white; level++)
        use[level / width] = fmin(use[level / width] + curve->counts[level] / full, 1);
    for (int band = 0; band < BANDS; band++)
        total += use[band];
    double below = 0;
    for (unsigned level = 0; 2 * total < BANDS && level <= curve->white; level++) {
        curve->greys[level] = (uint8_t)lround(WH_WHITE * below / total);
        below += use[level / width] / width;
    }
}

whorl_status wh_image_reduce_depth(whorl_image *image, bool from_white, whorl_error *error)
{
    const uint16_t *samples = image->original.samples;
    if (!samples || image->original.depth != WHORL_DEPTH_16)
        return WHORL_OK;
    tone_curve *curve = calloc(1, sizeof *curve);
    if (!curve)
        return wh_fail_memory(error);
    const int channels = image->original.channels;
    const size_t count = wh_image_area(image) * (size_t)channels;
    const unsigned flip = from_white ? UINT16_MAX : 0;
    for (size_t i = 0; i < count; i++)
        curve->counts[samples[i] ^ flip]++;
    curve->white = white_of(curve->counts);
    if (!scale_evenly(curve))
        spread_over_used(curve, count);

    for (size_t at = 0; at < wh_image_area(image); at++) {
        uint8_t pixel[3] = {0};
        for (int i = 0; i < channels; i++)
            pixel[i] = (uint8_t)(curve->greys[*samples++ ^ flip] ^ flip);
        image->pixels[at] = wh_flatten(pixel, channels);
    }
    free(curve);
    whorl_raster_free(&image->original);
    return WHORL_OK;
}
