/* Ridges grow outward from scattered seeds under a Gabor filter that follows the flow. Minutiae
 * form by themselves where patches meet out of step. The growing is done at half resolution, where
 * a round costs a tenth as much; the last rounds, at full resolution, smooth the result. */
#include <stdlib.h>

#include "base/error.h"
#include "synth/finger.h"
#include "synth/noise.h"

enum {
    DIRECTIONS = 36,
    PERIODS = 8,
    RADIUS = 8, /* of a filter at full resolution */
    LANES = 4,  /* filter rows are padded with zeros to a multiple of this */
    FILTER_ROWS = 2 * RADIUS + 1,
    FILTER_COLUMNS = 2 * RADIUS + LANES,
    BORDER = RADIUS + LANES,
    STRIDE = WH_MASTER_WIDTH + 2 * BORDER,
    OFF_FINGER = DIRECTIONS * PERIODS,
    COARSE = 2, /* master pixels to a side of a pixel while growing */
    GROWING_ROUNDS = 16,
    SEEDS = 420,
};

static const float SHORTEST_PERIOD = 7.5f;
static const float LONGEST_PERIOD = 11;
static const float ENVELOPE = 0.40f;       /* a filter's standard deviation, in periods */
static const float GROWING_GAIN = 3;       /* above 1, so that faint ridges spread and saturate */
static const float POLISHING_GAIN = 0.85f; /* turns a saturated wave into a sinusoid near 1 */
static const float GROWN_OUTLINE = 1.15f;  /* past the edge, so that the edge leaves no trace */

typedef float plane[WH_MASTER_HEIGHT + 2 * BORDER][STRIDE];
typedef float filter[FILTER_ROWS][FILTER_COLUMNS];

typedef struct growth {
    int width, height, radius;
    filter bank[DIRECTIONS * PERIODS];
    uint16_t choice[WH_MASTER_HEIGHT][WH_MASTER_WIDTH]; /* each pixel's filter, or OFF_FINGER */
    plane planes[2];
    int current;
} growth;

static float *pixel(growth *g, int which, int x, int y)
{
    return &g->planes[which][y + BORDER][x + BORDER];
}

/* Passes its own wave unchanged, and nothing of a constant. */
static void design_filter(filter taps, int radius, float direction, float period)
{
    filter window = {{0}};
    float window_sum = 0;
    float wave_sum = 0;
    float energy = 0;
    for (int y = 0; y < FILTER_ROWS; y++) {
        for (int x = 0; x < FILTER_COLUMNS; x++) {
            const wh_xy offset = {(float)(x - radius) / period, (float)(y - radius) / period};
            if (x <= 2 * radius && y <= 2 * radius)
                window[y][x] =
                    expf(-(wh_square(offset.x) + wh_square(offset.y)) / (2 * wh_square(ENVELOPE)));
            taps[y][x] =
                cosf(2 * WH_PI * (offset.x * sinf(direction) + offset.y * cosf(direction)));
            window_sum += window[y][x];
            wave_sum += window[y][x] * taps[y][x];
            energy += window[y][x] * wh_square(taps[y][x]);
        }
    }
    for (int y = 0; y < FILTER_ROWS; y++)
        for (int x = 0; x < FILTER_COLUMNS; x++)
            taps[y][x] = window[y][x] * (taps[y][x] - wave_sum / window_sum) / energy;
}

static int choose_filter(const whorl_synth_finger *finger, wh_xy point)
{
    const wh_xy place = wh_finger_place(finger, point);
    if (wh_finger_outline(place) > GROWN_OUTLINE)
        return OFF_FINGER;
    /* Ridges are finest at the tip and coarsest by the joint. */
    const float period =
        finger->period - 0.6f * place.y + 0.7f * wh_noise(finger->identity, point, 70);
    const float coarseness = (period - SHORTEST_PERIOD) / (LONGEST_PERIOD - SHORTEST_PERIOD);
    const float direction = wh_finger_flow_direction(&finger->flow, place) + WH_PI +
                            0.1f * wh_noise(finger->identity, point, 36);
    return wh_round(direction * DIRECTIONS / WH_PI) % DIRECTIONS * PERIODS +
           wh_clamp(wh_round(coarseness * (PERIODS - 1)), 0, PERIODS - 1);
}

static void set_scale(growth *g, const whorl_synth_finger *finger, int scale)
{
    g->width = WH_MASTER_WIDTH / scale;
    g->height = WH_MASTER_HEIGHT / scale;
    g->radius = RADIUS / scale;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int period = 0; period < PERIODS; period++)
            design_filter(g->bank[direction * PERIODS + period], g->radius,
                          (float)direction * WH_PI / DIRECTIONS,
                          wh_blend(SHORTEST_PERIOD, LONGEST_PERIOD, (float)period / (PERIODS - 1)) /
                              (float)scale);
    for (int y = 0; y < g->height; y++)
        for (int x = 0; x < g->width; x++)
            g->choice[y][x] =
                (uint16_t)choose_filter(finger, (wh_xy){(float)(x * scale), (float)(y * scale)});
}

/* Separate sums for each lane let the compiler use vectors without reordering additions. */
static float respond(growth *g, int x, int y)
{
    if (g->choice[y][x] == OFF_FINGER)
        return 0;
    float sums[LANES] = {0};
    for (int row = 0; row <= 2 * g->radius; row++) {
        const float *taps = g->bank[g->choice[y][x]][row];
        const float *values = pixel(g, g->current, x - g->radius, y - g->radius + row);
        for (int column = 0; column <= 2 * g->radius; column += LANES)
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                sums[lane] += taps[column + lane] * values[column + lane];
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static void filter_once(growth *g, float gain)
{
    for (int y = 0; y < g->height; y++)
        for (int x = 0; x < g->width; x++)
            *pixel(g, !g->current, x, y) = wh_clampf(gain * respond(g, x, y), -1, 1);
    g->current = !g->current;
}

static void scatter_seeds(growth *g, wh_random *random)
{
    for (int i = 0; i < SEEDS; i++) {
        const int x = wh_random_below(random, g->width);
        const int y = wh_random_below(random, g->height);
        *pixel(g, g->current, x, y) = i % 2 ? 1 : -1;
    }
}

static void enlarge(growth *g)
{
    for (int y = 0; y < WH_MASTER_HEIGHT; y++)
        for (int x = 0; x < WH_MASTER_WIDTH; x++)
            *pixel(g, !g->current, x, y) = *pixel(g, g->current, x / COARSE, y / COARSE);
    g->current = !g->current;
}

whorl_status wh_finger_grow(whorl_synth_finger *finger, wh_random *random, whorl_error *error)
{
    growth *g = calloc(1, sizeof *g);
    if (!g)
        return wh_fail_memory(error);

    set_scale(g, finger, COARSE);
    scatter_seeds(g, random);
    for (int round = 0; round < GROWING_ROUNDS; round++)
        filter_once(g, GROWING_GAIN);

    enlarge(g);
    set_scale(g, finger, 1);
    filter_once(g, GROWING_GAIN);
    filter_once(g, GROWING_GAIN);
    filter_once(g, POLISHING_GAIN);

    for (int y = 0; y < WH_MASTER_HEIGHT; y++)
        for (int x = 0; x < WH_MASTER_WIDTH; x++)
            finger->relief[y][x] = *pixel(g, g->current, x, y);
    free(g);
    return WHORL_OK;
}
