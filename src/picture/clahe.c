#include "picture/clahe.h"

#include <stdlib.h>

enum {
    BINS = 256
};

/* What the lower edge of each bin becomes. Within a bin it is a line, so 16 bits stay apart. */
typedef struct tone_curve {
    float edges[BINS + 1];
} tone_curve;

typedef struct tiling {
    wh_plane *plane;
    int columns, rows;
    float limit;
    float lowest, bins_per_unit; /* the bins span only the values in use */
} tiling;

static float place_of(const tiling *tiles, float value)
{
    return (value - tiles->lowest) * tiles->bins_per_unit;
}

static void make_curve(const tiling *tiles, int column, int row, tone_curve *curve)
{
    const wh_plane *plane = tiles->plane;
    const int left = column * plane->width / tiles->columns;
    const int right = (column + 1) * plane->width / tiles->columns;
    const int top = row * plane->height / tiles->rows;
    const int bottom = (row + 1) * plane->height / tiles->rows;
    uint32_t counts[BINS] = {0};
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            counts[wh_min((int)place_of(tiles, wh_plane_row(plane, y)[x]), BINS - 1)]++;
    const float area = (float)((right - left) * (bottom - top));
    float kept = curve->edges[0] = 0;
    for (int bin = 0; bin < BINS; bin++)
        curve->edges[bin + 1] = kept += wh_minf((float)counts[bin] / area, tiles->limit / BINS);
    for (int bin = 1; bin <= BINS; bin++)
        curve->edges[bin] += (1 - kept) * (float)bin / BINS;
}

static float blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

static float follow(const tone_curve *curve, float place)
{
    const int bin = wh_min((int)place, BINS - 1);
    return blend(curve->edges[bin], curve->edges[bin + 1], place - (float)bin);
}

/* A pixel's place along a line of tiles, counted from the first one's centre. */
static float among_centres(int at, int length, int count)
{
    return wh_clampf(((float)at + 0.5f) * (float)count / (float)length - 0.5f, 0, (float)count - 1);
}

static void equalise_row(const tiling *tiles, const tone_curve *upper, const tone_curve *lower,
                         float down, float *values)
{
    for (int x = 0; x < tiles->plane->width; x++) {
        const float across = among_centres(x, tiles->plane->width, tiles->columns);
        const int left = (int)across, right = wh_min(left + 1, tiles->columns - 1);
        const float place = place_of(tiles, values[x]), share = across - (float)left;
        values[x] =
            blend(blend(follow(&upper[left], place), follow(&upper[right], place), share),
                  blend(follow(&lower[left], place), follow(&lower[right], place), share), down);
    }
}

/* `curves` holds two rows of tiles. A row's curves are made before any of its pixels changes. */
static whorl_status equalise(const tiling *tiles, tone_curve *curves,
                             const whorl_progress *progress, whorl_error *error)
{
    const wh_plane *plane = tiles->plane;
    const size_t columns = (size_t)tiles->columns;
    for (int y = 0, made = 0; y < plane->height; y++) {
        const float down = among_centres(y, plane->height, tiles->rows);
        const int upper = (int)down, lower = wh_min(upper + 1, tiles->rows - 1);
        for (; made <= lower; made++) {
            WH_TRY(wh_progress(progress, (uint64_t)made, (uint64_t)tiles->rows, error));
            for (int column = 0; column < tiles->columns; column++)
                make_curve(tiles, column, made, &curves[made % 2 * columns + (size_t)column]);
        }
        equalise_row(tiles, &curves[upper % 2 * columns], &curves[lower % 2 * columns],
                     down - (float)upper, wh_plane_row(plane, y));
    }
    return WHORL_OK;
}

whorl_status wh_clahe(wh_plane *plane, int tile_side, float limit, const whorl_progress *progress,
                      whorl_error *error)
{
    float lowest = 1, highest = 0;
    for (size_t i = 0; i < wh_plane_area(plane); i++) {
        lowest = wh_minf(lowest, plane->values[i]);
        highest = wh_maxf(highest, plane->values[i]);
    }
    if (highest <= lowest)
        return WHORL_OK;
    const tiling tiles = {.plane = plane,
                          .columns = wh_max(plane->width / tile_side, 1),
                          .rows = wh_max(plane->height / tile_side, 1),
                          .limit = limit,
                          .lowest = lowest,
                          .bins_per_unit = BINS / (highest - lowest)};
    tone_curve *curves = calloc(2 * (size_t)tiles.columns, sizeof *curves);
    const whorl_status status =
        curves ? equalise(&tiles, curves, progress, error) : wh_fail_memory(error);
    free(curves);
    return status;
}
