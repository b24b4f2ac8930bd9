#include "enhance/adaptive/stages.h"

#include <kiss_fftr.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numeric.h"
#include "enhance/adaptive/period_common.h"

typedef struct analysis {
    kiss_fftr_cfg across;
    kiss_fft_cfg down;
    float tile[TILE][TILE];
    kiss_fft_cpx columns[RINGS][TILE];
    double rings[RINGS];
} analysis;

/* The 3 x 3 medians of `count` pixels, from the three rows that start above left of the first. */
static void median_row(const uint8_t *top, size_t stride, int count, float *out)
{
    uint8_t low[TILE + 2] = {0};
    uint8_t mid[TILE + 2] = {0};
    uint8_t high[TILE + 2] = {0};
    const uint8_t *centre = top + stride;
    const uint8_t *bottom = centre + stride;
    for (int x = 0; x < count + 2; x++) {
        low[x] = least(least(top[x], centre[x]), bottom[x]);
        mid[x] = middle(top[x], centre[x], bottom[x]);
        high[x] = most(most(top[x], centre[x]), bottom[x]);
    }
    for (int x = 0; x < count; x++)
        out[x] = middle(most(most(low[x], low[x + 1]), low[x + 2]),
                        middle(mid[x], mid[x + 1], mid[x + 2]),
                        least(least(high[x], high[x + 1]), high[x + 2]));
}

/* Fills the tile with medians less their mean, padded with zeros. */
static void load_tile(analysis *work, const uint8_t *corner, size_t stride, int width, int height)
{
    double sum = 0;
    for (int y = 0; y < height; y++) {
        median_row(corner + (size_t)y * stride, stride, width, work->tile[y]);
        int row_sum = 0;
        for (int x = 0; x < width; x++)
            row_sum += (int)work->tile[y][x];
        sum += row_sum;
    }
    const float mean = (float)(sum / (width * height));
    for (int y = 0; y < height; y++)
        for (int x = 0; x < TILE; x++)
            work->tile[y][x] = x < width ? work->tile[y][x] - mean : 0;
}

/* Only the first `height` rows of the tile are not zero. */
static void add_spectrum(analysis *work, int height)
{
    kiss_fft_cpx line[TILE];
    memset(work->columns, 0, sizeof work->columns);
    for (int y = 0; y < height; y++) {
        kiss_fftr(work->across, work->tile[y], line);
        for (int u = 0; u < RINGS; u++)
            work->columns[u][y] = line[u];
    }
    for (int u = 0; u < RINGS; u++) {
        kiss_fft(work->down, work->columns[u], line);
        for (int v = 1 - RINGS; v < RINGS; v++) {
            const int ring = wh_round(sqrtf((float)(u * u + v * v)));
            const kiss_fft_cpx bin = line[(v + TILE) % TILE];
            if (ring < RINGS)
                work->rings[ring] += bin.r * bin.r + bin.i * bin.i;
        }
    }
}

static void add_tiles(analysis *work, const whorl_image *image)
{
    const int width = image->width - 2; /* the outermost pixels have no median */
    const int height = image->height - 2;
    const int columns = (width + TILE - 1) / TILE;
    const int rows = (height + TILE - 1) / TILE;
    const size_t stride = (size_t)image->width;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const int left = cut(width, column, columns);
            const int top = cut(height, row, rows);
            const int part = cut(height, row + 1, rows) - top;
            load_tile(work, image->pixels + (size_t)top * stride + left, stride,
                      cut(width, column + 1, columns) - left, part);
            add_spectrum(work, part);
        }
    }
}

whorl_status wh_global_period(const whorl_image *image, float *period, whorl_error *error)
{
    analysis *work = calloc(1, sizeof *work);
    if (!work)
        return wh_fail_memory(error);
    work->across = kiss_fftr_alloc(TILE, 0, NULL, NULL);
    work->down = kiss_fft_alloc(TILE, 0, NULL, NULL);
    const bool ready = work->across && work->down;
    if (ready) {
        add_tiles(work, image);
        *period = peak_period(work->rings);
    }
    kiss_fftr_free(work->across);
    kiss_fft_free(work->down);
    free(work);
    return ready ? WHORL_OK : wh_fail_memory(error);
}
