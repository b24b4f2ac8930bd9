#include "enhance/filter.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "enhance/filter_dual.h"

typedef struct kernel {
    bool used;
    int count;
    const wh_ridge_tap *taps;
} kernel;

typedef struct bank {
    wh_kernel_shape shape;
    int margin;      /* the farthest that a kernel reaches */
    wh_plane padded; /* the source, within that margin of zeros */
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
            taps[count++] = (wh_ridge_tap){y * filters->padded.width + x, wave};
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

static whorl_status pad(const wh_plane *source, bank *filters, whorl_error *error)
{
    const int extra = 2 * filters->margin + BLOCK;
    WH_TRY(wh_plane_new(source->width + extra, source->height + extra, &filters->padded, error));
    for (int y = 0; y < source->height; y++)
        memcpy(wh_plane_row(&filters->padded, y + filters->margin) + filters->margin,
               wh_plane_row(source, y), (size_t)source->width * sizeof(float));
    return WHORL_OK;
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

static void filter_row(const bank *filters, int row, const wh_plane *response)
{
    const wh_enhance_loops *loops = wh_enhance_loops_for(wh_cpu_features());
    const int top = row * BLOCK;
    const int height = wh_min(BLOCK, response->height - top);
    const float *source = wh_plane_row(&filters->padded, top + filters->margin) + filters->margin;
    memset(wh_plane_row(response, top), 0,
           (size_t)height * (size_t)response->width * sizeof(float));
    for (int column = 0, left = 0; column < filters->columns; column++, left += BLOCK) {
        const kernel *chosen = filters->chosen[row * filters->columns + column];
        if (!chosen)
            continue;
        float block[BLOCK][BLOCK];
        loops->filter(chosen->taps, chosen->count, source + left, filters->padded.width, block);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < BLOCK && left + x < response->width; x++)
                wh_plane_row(response, top + y)[left + x] = block[y][x];
    }
}

whorl_status wh_filter(const wh_plane *source, wh_kernel_shape shape, int threads,
                       wh_ridges *ridges, whorl_error *error)
{
    const float longest = bank_period(ridges->typical_period, PERIODS - 1);
    const float diagonal = (float)M_SQRT1_2;
    bank filters = {.shape = shape,
                    .margin = kernel_radius(shape, longest, diagonal, diagonal) + 1,
                    .columns = (source->width + BLOCK - 1) / BLOCK,
                    .rows = (source->height + BLOCK - 1) / BLOCK};
    whorl_status status = pad(source, &filters, error);
    if (status == WHORL_OK)
        status = choose_kernels(&filters, ridges, error);
    if (status == WHORL_OK)
        status = make_kernels(&filters, ridges->typical_period, error);
    if (status == WHORL_OK) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int row = 0; row < filters.rows; row++)
            filter_row(&filters, row, &ridges->response);
    }
    wh_plane_free(&filters.padded);
    free(filters.chosen);
    free(filters.taps);
    return status;
}
