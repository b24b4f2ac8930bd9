#include "enhance/filter.h"

#include <stdlib.h>
#include <string.h>

#include "enhance/filter_dual.h"

/* Kernels are symmetric about their centre, so a tap stands for two pixels. */
typedef struct tap {
    int offset;
    float weight;
} tap;

typedef struct kernel {
    int count;
    const tap *taps;
} kernel;

typedef struct bank {
    wh_kernel_shape shape;
    int margin;      /* the farthest that a kernel reaches */
    wh_plane padded; /* the source, within that margin of zeros */
    tap *taps;
    kernel kernels[PERIODS][DIRECTIONS];
} bank;

/* Writes the taps of one half plane, and returns their count. `envelopes` is scratch. */
static int make_kernel(const bank *filters, float period, float direction, tap *taps,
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
            taps[count++] = (tap){y * filters->padded.width + x, wave};
        }
    }
    for (int i = 0; i < count; i++)
        taps[i].weight = tap_weight(&sums, envelopes[i], taps[i].weight);
    return count;
}

static whorl_status make_kernels(bank *filters, float typical_period, whorl_error *error)
{
    const size_t most = (size_t)(filters->margin + 1) * (size_t)(2 * filters->margin + 1);
    tap *next = filters->taps = malloc(most * PERIODS * DIRECTIONS * sizeof *next);
    float *envelopes = malloc(most * sizeof *envelopes);
    const bool ready = next && envelopes;
    for (int period = 0; ready && period < PERIODS; period++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const int count = make_kernel(filters, bank_period(typical_period, period),
                                          WH_PI * (float)direction / DIRECTIONS, next, envelopes);
            filters->kernels[period][direction] = (kernel){count, next};
            next += count;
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

static const kernel *choose_kernel(const bank *filters, const wh_ridges *ridges, int left, int top)
{
    const kernel_choice choice = kernel_for(ridges, left, top);
    return &filters->kernels[choice.period][choice.direction];
}

static void convolve(const kernel *chosen, const float *corner, ptrdiff_t stride,
                     float result[BLOCK][BLOCK])
{
    float sums[BLOCK][BLOCK] = {{0}};
    for (int i = 0; i < chosen->count; i++) {
        const tap next = chosen->taps[i];
        for (int y = 0; y < BLOCK; y++) {
            const float *ahead = corner + y * stride + next.offset;
            const float *behind = corner + y * stride - next.offset;
#pragma omp simd
            for (int x = 0; x < BLOCK; x++)
                sums[y][x] += next.weight * (ahead[x] + behind[x]);
        }
    }
    memcpy(result, sums, sizeof sums);
}

static void filter_block(const bank *filters, wh_ridges *ridges, int left, int top)
{
    wh_plane *response = &ridges->response;
    float block[BLOCK][BLOCK] = {{0}};
    if (wh_on_print(ridges, left, top))
        convolve(choose_kernel(filters, ridges, left, top),
                 wh_plane_row(&filters->padded, top + filters->margin) + left + filters->margin,
                 filters->padded.width, block);
    for (int y = 0; y < wh_min(BLOCK, response->height - top); y++)
        for (int x = 0; x < wh_min(BLOCK, response->width - left); x++)
            wh_plane_row(response, top + y)[left + x] = block[y][x];
}

whorl_status wh_filter(const wh_plane *source, wh_kernel_shape shape, int threads,
                       wh_ridges *ridges, whorl_error *error)
{
    const float longest = bank_period(ridges->typical_period, PERIODS - 1);
    const float diagonal = (float)M_SQRT1_2;
    bank filters = {.shape = shape,
                    .margin = kernel_radius(shape, longest, diagonal, diagonal) + 1};
    whorl_status status = pad(source, &filters, error);
    if (status == WHORL_OK)
        status = make_kernels(&filters, ridges->typical_period, error);
    if (status == WHORL_OK) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int top = 0; top < source->height; top += BLOCK)
            for (int left = 0; left < source->width; left += BLOCK)
                filter_block(&filters, ridges, left, top);
    }
    wh_plane_free(&filters.padded);
    free(filters.taps);
    return status;
}
