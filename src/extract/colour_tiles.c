#include "extract/colour_tiles.h"

#include <kiss_fftnd.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"
#include "extract/region.h"
#include "image/raster.h"

enum {
    SIDE = WH_TILE_SIDE,
    ENOUGH_TILES = 256,
    MOST_TILES = 4096,
};

static const double UNDAMPED_FROM = 4; /* cycles to a side */

typedef struct transformer {
    kiss_fftnd_cfg plan;
    float window[SIDE]; /* Hann's, with squares that add up to 1 */
    float gain[WH_TILE_BINS];
} transformer;

static transformer make_transformer(void)
{
    transformer made = {.plan = kiss_fftnd_alloc((const int[]){SIDE, SIDE}, 2, 0, NULL, NULL)};
    for (int at = 0; at < SIDE; at++)
        made.window[at] = (float)((1 - cos(2 * WH_PI * (at + 0.5) / SIDE)) / sqrt(1.5 * SIDE));
    for (int bin = 0; bin < WH_TILE_BINS; bin++)
        made.gain[bin] =
            (float)sqrt(fmin(hypot(wh_bin_across(bin), wh_bin_down(bin)) / UNDAMPED_FROM, 1));
    return made;
}

/* Leaves out the mean, and returns it. */
static float read_square(const whorl_raster *colour, int channel, int left, int top, int shrink,
                         float square[SIDE][SIDE])
{
    double total = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float sum = 0;
            for (int down = 0; down < shrink; down++)
                for (int across = 0; across < shrink; across++)
                    sum +=
                        wh_sample_get(wh_raster_row(colour, top + y * shrink + down), colour->depth,
                                      (size_t)(left + x * shrink + across) * WH_RGB + channel);
            square[y][x] = sum / (float)(shrink * shrink);
            total += square[y][x];
        }
    const float mean = (float)(total / (SIDE * SIDE));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            square[y][x] -= mean;
    return mean;
}

static void transform(const transformer *how, float square[SIDE][SIDE], float *real,
                      float *imaginary)
{
    kiss_fft_cpx samples[SIDE * SIDE], spectrum[SIDE * SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            samples[y * SIDE + x] =
                (kiss_fft_cpx){square[y][x] * how->window[y] * how->window[x], 0};
    kiss_fftnd(how->plan, samples, spectrum);
    for (int bin = 0; bin < WH_TILE_BINS; bin++) {
        const int at = (wh_bin_down(bin) + SIDE) % SIDE * SIDE + wh_bin_across(bin);
        real[bin] = spectrum[at].r * how->gain[bin];
        imaginary[bin] = spectrum[at].i * how->gain[bin];
    }
}

typedef struct extent {
    int first, length;
} extent;

static extent extent_of(const whorl_region *region, bool across, int side)
{
    double low = region->corner_count ? side : 0, high = region->corner_count ? 0 : side;
    for (size_t i = 0; i < region->corner_count; i++) {
        const double at = across ? region->corners[i].x : region->corners[i].y;
        low = fmin(low, at);
        high = fmax(high, at);
    }
    return (extent){(int)low, (int)high - (int)low};
}

whorl_status wh_colour_tiles_of(const whorl_raster *colour, const whorl_region *region, int shrink,
                                wh_colour_tiles *tiles, whorl_error *error)
{
    *tiles = (wh_colour_tiles){0};
    const extent across = extent_of(region, true, colour->width);
    const extent down = extent_of(region, false, colour->height);
    const int side = SIDE * shrink;
    if (across.length < side || down.length < side)
        return WHORL_OK;
    const double area = (double)across.length * down.length;
    const int step =
        (int)fmax(fmax(side / 2.0, fmin(side, sqrt(area / ENOUGH_TILES))), sqrt(area / MOST_TILES));
    const int columns = (across.length - side) / step + 1, rows = (down.length - side) / step + 1;
    tiles->items = calloc((size_t)columns * (size_t)rows, sizeof *tiles->items);
    const transformer how = make_transformer();
    if (!tiles->items || !how.plan) {
        free(tiles->items);
        tiles->items = NULL;
        kiss_fft_free(how.plan);
        return wh_fail_memory(error);
    }

    for (int i = 0; i < columns * rows; i++) {
        const int left = across.first + i % columns * step, top = down.first + i / columns * step;
        if (!wh_region_holds(region, left + side / 2.0, top + side / 2.0))
            continue;
        wh_colour_tile *tile = &tiles->items[tiles->count++];
        for (int channel = 0; channel < WH_RGB; channel++) {
            float square[SIDE][SIDE];
            tile->mean[channel] = read_square(colour, channel, left, top, shrink, square);
            transform(&how, square, tile->real[channel], tile->imaginary[channel]);
        }
    }
    kiss_fft_free(how.plan);
    return WHORL_OK;
}
