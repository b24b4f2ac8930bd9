#include "enhance/plane.h"

#include <stdlib.h>
#include <string.h>

#include "base/vectorised.h"
#include "filter/cuda/convolve.h"

whorl_status wh_plane_allocate(int width, int height, wh_plane *plane, whorl_error *error)
{
    *plane = (wh_plane){width, height, malloc((size_t)width * (size_t)height * sizeof(float))};
    return plane->values ? WHORL_OK : wh_fail_memory(error);
}

whorl_status wh_plane_new(int width, int height, wh_plane *plane, whorl_error *error)
{
    *plane = (wh_plane){width, height, calloc((size_t)width * (size_t)height, sizeof(float))};
    return plane->values ? WHORL_OK : wh_fail_memory(error);
}

whorl_status wh_plane_copy(const wh_plane *source, wh_plane *plane, whorl_error *error)
{
    WH_TRY(wh_plane_allocate(source->width, source->height, plane, error));
    memcpy(plane->values, source->values, wh_plane_area(source) * sizeof(float));
    return WHORL_OK;
}

whorl_status wh_plane_from_image(const whorl_image *image, wh_plane *plane, whorl_error *error)
{
    WH_TRY(wh_plane_allocate(image->width, image->height, plane, error));
    const size_t area = wh_plane_area(plane);
    for (size_t i = 0; i < area; i++)
        plane->values[i] = image->pixels[i];
    return WHORL_OK;
}

void wh_plane_free(wh_plane *plane)
{
    free(plane->values);
    plane->values = NULL;
}

enum {
    /* Beyond this, running means are quicker than convolution. */
    MAX_CONVOLVED_RADIUS = 10,
    /* They run down a strip of this many lines at once, which keeps them in vectors and in cache.
     */
    LANES = 16,
};

typedef struct strip_row {
    float lane[LANES];
} strip_row;

/* A running mean. Its sums are doubles because they would drift over a long line. */
static void box_mean(const strip_row *in, strip_row *out, int length, int radius)
{
    double sums[LANES] = {0};
    const double scale = 1.0 / (2 * radius + 1);
    for (int i = -radius; i <= radius; i++)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += in[wh_clamp(i, 0, length - 1)].lane[lane];
    for (int i = 0; i < length; i++) {
        const float *entering = in[wh_min(i + radius + 1, length - 1)].lane;
        const float *leaving = in[wh_max(i - radius, 0)].lane;
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            out[i].lane[lane] = (float)(sums[lane] * scale);
            sums[lane] += entering[lane] - leaving[lane];
        }
    }
}

/* Blurs `count` lines that start `across` apart, each of `length` values `along` apart. */
static inline void blur_lines(float *values, int count, size_t across, int length, size_t along,
                              int radius, strip_row *strip)
{
    for (int first = 0; first < count; first += LANES) {
        const size_t lanes = (size_t)wh_min(LANES, count - first);
        float *start = values + (size_t)first * across;
        for (size_t i = 0; i < (size_t)length; i++)
            for (size_t lane = 0; lane < lanes; lane++)
                strip[i].lane[lane] = start[i * along + lane * across];
        box_mean(strip, strip + length, length, radius);
        box_mean(strip + length, strip, length, radius);
        for (size_t i = 0; i < (size_t)length; i++)
            for (size_t lane = 0; lane < lanes; lane++)
                start[i * along + lane * across] = strip[i].lane[lane];
    }
}

/* Two means of a square, through the vector code that `whorl filter` uses. */
static whorl_status blur_by_convolving(wh_plane *plane, int radius, whorl_error *error)
{
    const int side = 2 * radius + 1;
    float box[2 * MAX_CONVOLVED_RADIUS + 1];
    for (int i = 0; i < side; i++)
        box[i] = 1 / (float)side;
    float *once = malloc(wh_plane_area(plane) * sizeof *once);
    if (!once)
        return wh_fail_memory(error);
    wh_plane_pass pass = {plane->values,        once, plane->width, plane->height,
                          WHORL_BORDER_NEAREST, 1};
    whorl_status status = wh_convolve_separable(&pass, box, side, box, side, error);
    pass.in = once;
    pass.out = plane->values;
    if (status == WHORL_OK)
        status = wh_convolve_separable(&pass, box, side, box, side, error);
    free(once);
    return status;
}

whorl_status wh_plane_blur_resident(const wh_plane *plane, int radius, float *spare, void *stream,
                                    whorl_error *error)
{
    const int side = 2 * radius + 1;
    wh_taps box = {.width = side, .height = side, .parts = 1};
    for (int i = 0; i < 2 * side; i++)
        box.weights[i] = 1 / (float)side;
    const whorl_raster own = {.samples = plane->values,
                              .stride = (size_t)plane->width * sizeof(float),
                              .width = plane->width,
                              .height = plane->height,
                              .channels = 1,
                              .depth = WHORL_DEPTH_FLOAT};
    whorl_raster once = own;
    once.samples = spare;
    WH_TRY(wh_convolve_resident(&(wh_convolution){&own, &once, &box, WHORL_BORDER_NEAREST}, stream,
                                error));
    return wh_convolve_resident(&(wh_convolution){&once, &own, &box, WHORL_BORDER_NEAREST}, stream,
                                error);
}

whorl_status wh_plane_blur(wh_plane *plane, int radius, whorl_error *error)
{
    if (radius <= MAX_CONVOLVED_RADIUS)
        return blur_by_convolving(plane, radius, error);
    strip_row *strip = calloc(2 * (size_t)wh_max(plane->width, plane->height), sizeof *strip);
    if (!strip)
        return wh_fail_memory(error);
    const size_t stride = (size_t)plane->width;
    blur_lines(plane->values, plane->width, 1, plane->height, stride, radius, strip);
    blur_lines(plane->values, plane->height, stride, plane->width, 1, radius, strip);
    free(strip);
    return WHORL_OK;
}

/* The least (sign 1) or greatest (sign -1) value within `radius` steps of (dx, dy). */
WH_VECTORISED static void extreme_along(const wh_plane *in, wh_plane *out, int dx, int dy,
                                        int radius, float sign)
{
    const int width = in->width;
    for (int y = 0; y < in->height; y++) {
        float *restrict least = wh_plane_row(out, y);
        for (int x = 0; x < width; x++)
            least[x] = INFINITY;
        for (int i = -radius; i <= radius; i++) {
            const float *row = wh_plane_row(in, wh_clamp(y + i * dy, 0, in->height - 1));
            const int shift = i * dx;
            for (int x = wh_max(-shift, 0), end = wh_min(width - shift, width); x < end; x++)
                least[x] = wh_minf(least[x], sign * row[x + shift]);
        }
        for (int x = 0; x < width; x++)
            least[x] *= sign;
    }
}

whorl_status wh_plane_open(wh_plane *plane, int radius, whorl_error *error)
{
    wh_plane half;
    WH_TRY(wh_plane_new(plane->width, plane->height, &half, error));
    extreme_along(plane, &half, 1, 0, radius, 1);
    extreme_along(&half, plane, 0, 1, radius, 1);
    extreme_along(plane, &half, 1, 0, radius, -1);
    extreme_along(&half, plane, 0, 1, radius, -1);
    wh_plane_free(&half);
    return WHORL_OK;
}
