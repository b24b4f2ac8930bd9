#include "enhance/filter.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 4, /* pixels to a side that share a kernel */
    DIRECTIONS = 32,
    PERIODS = 10,
    TYPICAL = 4, /* the number of the typical period among them */
};
static const float PERIOD_RATIO = 1.11f;

static const float MATCHED_TAPER = 0.25f; /* C */
static const float LONG_ACROSS = 0.28f;   /* standard deviations, in periods */
static const float LONG_ALONG = 0.42f;
static const float LONG_REACH = 2; /* standard deviations */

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

static float bank_period(float typical, int number)
{
    return typical * powf(PERIOD_RATIO, (float)(number - TYPICAL));
}

static int kernel_radius(wh_kernel_shape shape, float period, float cosine, float sine)
{
    if (shape == WH_KERNEL_MATCHED)
        return wh_round(period / (2 * wh_maxf(fabsf(cosine), fabsf(sine))));
    return (int)(LONG_REACH * LONG_ALONG * period);
}

/* What multiplies the wave at an offset given in periods; 0 leaves the tap out. */
static float envelope(wh_kernel_shape shape, float along, float across)
{
    if (shape == WH_KERNEL_MATCHED)
        return wh_maxf(0, cosf(2 * WH_PI * MATCHED_TAPER * along));
    const float squared = wh_square(along / LONG_ALONG) + wh_square(across / LONG_ACROSS);
    return squared > LONG_REACH * LONG_REACH ? 0 : expf(-squared / 2);
}

typedef struct kernel_sums {
    float envelope, wave, squared_wave; /* the last two weighted by the envelope */
} kernel_sums;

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
            const float along = ((float)x * cosine - (float)y * sine) / period;
            const float across = ((float)x * sine + (float)y * cosine) / period;
            const float weight = envelope(filters->shape, along, across) * (x || y ? 1 : 0.5f);
            if (weight <= 0)
                continue;
            const float wave = cosf(2 * WH_PI * across);
            sums.envelope += weight;
            sums.wave += weight * wave;
            sums.squared_wave += weight * wave * wave;
            envelopes[count] = weight;
            taps[count++] = (tap){y * filters->padded.width + x, wave};
        }
    }
    const float mean = sums.wave / sums.envelope;
    const float gain = 2 * (sums.squared_wave - mean * sums.wave);
    for (int i = 0; i < count; i++)
        taps[i].weight = (taps[i].weight - mean) * envelopes[i] / gain;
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
    const float x = (float)left + (BLOCK - 1) / 2.0f;
    const float y = (float)top + (BLOCK - 1) / 2.0f;
    const float ratio = wh_grid_sample(ridges, &ridges->period, x, y) / ridges->typical_period;
    const int period = wh_round(logf(ratio) / logf(PERIOD_RATIO)) + TYPICAL;
    const int direction = wh_round(wh_flow_at(ridges, x, y) / WH_PI * DIRECTIONS) + DIRECTIONS;
    return &filters->kernels[wh_clamp(period, 0, PERIODS - 1)][direction % DIRECTIONS];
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
