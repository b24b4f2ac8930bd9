#include "enhance/adaptive/stages.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "enhance/adaptive/filter_common.h"

enum {
    BAND = 12 * BLOCK /* rows that are filtered at a time, from a copy that stays in the cache */
};

typedef struct kernel {
    bool used;
    int count;
    const wh_ridge_tap *taps;
} kernel;

typedef struct bank {
    wh_kernel_shape shape;
    int margin; /* the farthest that a kernel reaches */
    int stride; /* of a band */
    wh_ridge_tap *taps;
    kernel kernels[PERIODS][DIRECTIONS];
    const kernel **chosen; /* for each block; NULL off the print */
    int columns, rows;     /* of blocks */
} bank;

/* Writes the taps of one half plane, and returns their count. `envelopes` is scratch. */
static int make_kernel(const bank *filters, float period, float direction, wh_ridge_tap *taps,
                       float *envelopes)
{
    const float cosine = cosf(direction);
    const float sine = sinf(direction);
    const int radius = kernel_radius(filters->shape, period, cosine, sine);
    kernel_sums sums = {0};
    int count = 0;
    for (int y = 0; y <= radius; y++) {
        for (int x = y ? -radius : 0; x <= radius; x++) {
            float across;
            const float weight = tap_envelope(filters->shape, period, cosine, sine, x, y, &across);
            if (weight <= 0)
                continue;
            const float wave = cosf(2 * WH_PI * across);
            add_tap(&sums, weight, wave);
            envelopes[count] = weight;
            taps[count++] = (wh_ridge_tap){y * filters->stride + 2 * x, wave};
        }
    }
    for (int i = 0; i < count; i++)
        taps[i].weight = tap_weight(&sums, envelopes[i], taps[i].weight);
    return count;
}

static whorl_status make_kernels(bank *filters, float typical_period, whorl_error *error)
{
    const size_t most = (size_t)(filters->margin + 1) * (size_t)(2 * filters->margin + 1);
    wh_ridge_tap *next = filters->taps = malloc(most * PERIODS * DIRECTIONS * sizeof *next);
    float *envelopes = malloc(most * sizeof *envelopes);
    const bool ready = next && envelopes;
    for (int period = 0; ready && period < PERIODS; period++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            kernel *made = &filters->kernels[period][direction];
            if (!made->used)
                continue;
            made->taps = next;
            made->count = make_kernel(filters, bank_period(typical_period, period),
                                      WH_PI * (float)direction / DIRECTIONS, next, envelopes);
            next += made->count;
        }
    }
    free(envelopes);
    return ready ? WHORL_OK : wh_fail_memory(error);
}

/* A print uses only a few of the periods, and the other kernels need not be made. */
static whorl_status choose_kernels(bank *filters, const wh_ridges *ridges, whorl_error *error)
{
    const kernel **next = filters->chosen =
        calloc((size_t)filters->columns * (size_t)filters->rows, sizeof(const kernel *));
    if (!next)
        return wh_fail_memory(error);
    for (int top = 0; top < filters->rows * BLOCK; top += BLOCK) {
        for (int left = 0; left < filters->columns * BLOCK; left += BLOCK, next++) {
            if (!wh_on_print(ridges, left, top))
                continue;
            const kernel_choice choice = kernel_for(ridges, left, top);
            filters->kernels[choice.period][choice.direction].used = true;
            *next = &filters->kernels[choice.period][choice.direction];
        }
    }
    return WHORL_OK;
}

/* Rows from `top` on and their margins, in pairs as the loops want them. `band` points at the first
 * pixel, and is zero beyond the source's sides. */
static void fill_band(const bank *filters, const wh_plane *source, int top, float *band)
{
    for (int y = top - filters->margin;
         y < wh_min(top + BAND, filters->rows * BLOCK) + filters->margin; y++) {
        float *pairs = band + (ptrdiff_t)(y - top) * filters->stride;
        const float *own = wh_plane_row(source, wh_clamp(y, 0, source->height - 1));
        const float *below = wh_plane_row(source, wh_clamp(y + 1, 0, source->height - 1));
        const float own_share = y >= 0 && y < source->height ? 1 : 0;
        const float below_share = y >= -1 && y < source->height - 1 ? 1 : 0;
        for (ptrdiff_t x = 0; x < source->width; x++) {
            pairs[2 * x] = own[x] * own_share;
            pairs[2 * x + 1] = below[x] * below_share;
        }
    }
}

static void filter_row(const bank *filters, const float *pairs, int top, const wh_plane *response)
{
    const wh_enhance_kernels *simd = wh_enhance_kernels_for(wh_cpu_features());
    const int height = wh_min(BLOCK, response->height - top);
    const kernel **chosen = filters->chosen + (ptrdiff_t)(top / BLOCK) * filters->columns;
    for (int left = 0; left < response->width; left += BLOCK, chosen++, pairs += WH_HALF_BLOCK) {
        if (!*chosen)
            continue;
        float block[2][WH_HALF_BLOCK];
        simd->filter((*chosen)->taps, (*chosen)->count, pairs,
                     pairs + (ptrdiff_t)2 * filters->stride, block);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < BLOCK && left + x < response->width; x++)
                wh_plane_row(response, top + y)[left + x] = block[y / 2][2 * x + y % 2];
    }
}

static whorl_status filter_bands(const bank *filters, const wh_plane *source, int threads,
                                 const wh_plane *response, whorl_error *error)
{
    bool failed = false;
#pragma omp parallel num_threads(threads) reduction(|| : failed)
    {
        float *buffer =
            calloc((size_t)(BAND + 2 * filters->margin) * (size_t)filters->stride, sizeof *buffer);
        failed = !buffer;
#pragma omp for schedule(dynamic)
        for (int top = 0; top < source->height; top += BAND) {
            if (!buffer)
                continue;
            float *band = buffer + (ptrdiff_t)filters->margin * (filters->stride + 2);
            fill_band(filters, source, top, band);
            for (int y = 0; y < wh_min(BAND, source->height - top); y += BLOCK)
                filter_row(filters, band + (ptrdiff_t)y * filters->stride, top + y, response);
        }
        free(buffer);
    }
    return failed ? wh_fail_memory(error) : WHORL_OK;
}

whorl_status wh_filter(const wh_plane *source, wh_kernel_shape shape, int threads,
                       wh_ridges *ridges, whorl_error *error)
{
    const float longest = bank_period(ridges->typical_period, PERIODS - 1);
    const float diagonal = (float)WH_SQRT_HALF;
    bank filters = {.shape = shape,
                    .margin = kernel_radius(shape, longest, diagonal, diagonal) + 1,
                    .columns = (source->width + BLOCK - 1) / BLOCK,
                    .rows = (source->height + BLOCK - 1) / BLOCK};
    filters.stride = 2 * (filters.columns * BLOCK + 2 * filters.margin);
    whorl_status status = choose_kernels(&filters, ridges, error);
    if (status == WHORL_OK)
        status = make_kernels(&filters, ridges->typical_period, error);
    wh_plane response = {0};
    if (status == WHORL_OK)
        status = wh_plane_new(source->width, source->height, &response, error);
    if (status == WHORL_OK)
        status = filter_bands(&filters, source, threads, &response, error);
    wh_plane_free(&ridges->response);
    ridges->response = response;
    free(filters.chosen);
    free(filters.taps);
    return status;
}
