#include "synth/finger.h"

#include <stdlib.h>

#include "base/error.h"
#include "synth/noise.h"

/* All in pixels. */
static const float NARROWEST = 165; /* half the finger's width */
static const float WIDEST = 196;
static const float FINEST_PERIOD = 8.3f;
static const float COARSEST_PERIOD = 10.1f;
static const float PORE_CELL = 6; /* a cell holds one pore, which shows if it is on a ridge */
static const float PORE_RADIUS = 1.9f;

static wh_crease random_crease(wh_random *random)
{
    /* Most creases run across the finger. */
    const float tilt = 0.45f * wh_random_normal(random);
    wh_crease crease = {.direction = {cosf(tilt), sinf(tilt)}};
    crease.middle.x = wh_random_between(random, 0.1f, 0.9f) * WH_MASTER_WIDTH;
    crease.middle.y = wh_random_between(random, 0.2f, 0.9f) * WH_MASTER_HEIGHT;
    crease.half_length = wh_random_between(random, 25, 110);
    crease.half_width = wh_random_between(random, 1.5f, 3);
    return crease;
}

static void choose_size(whorl_synth_finger *finger, wh_random *random)
{
    finger->unit = wh_random_between(random, NARROWEST, WIDEST);
    finger->period = wh_random_between(random, FINEST_PERIOD, COARSEST_PERIOD);
}

/* With a pattern, the flow and size come from the seed alone. */
static whorl_status create(uint64_t seed, const whorl_pattern *pattern, uint64_t finger,
                           whorl_synth_finger **result, whorl_error *error)
{
    *result = NULL;
    if (pattern && (unsigned)*pattern > WHORL_PATTERN_WHORL)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "no such pattern of ridges");
    whorl_synth_finger *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    wh_random random = wh_random_stream(seed, ~finger);
    made->identity = wh_random_bits(&random);
    if (pattern) {
        wh_random shared = wh_random_stream(~seed, *pattern);
        made->flow = wh_finger_flow_of_pattern(*pattern, &shared);
        choose_size(made, &shared);
    } else {
        made->flow = wh_finger_flow_random(&random);
        choose_size(made, &random);
    }
    made->crease_count = wh_random_below(&random, WH_MAX_CREASES + 1);
    for (int i = 0; i < made->crease_count; i++)
        made->creases[i] = random_crease(&random);

    const whorl_status status = wh_finger_grow(made, &random, error);
    if (status == WHORL_OK)
        *result = made;
    else
        free(made);
    return status;
}

whorl_status whorl_synth_finger_create(uint64_t seed, uint64_t finger, whorl_synth_finger **result,
                                       whorl_error *error)
{
    return create(seed, NULL, finger, result, error);
}

whorl_status whorl_synth_look_alike_create(uint64_t seed, whorl_pattern pattern, uint64_t finger,
                                           whorl_synth_finger **result, whorl_error *error)
{
    return create(seed, &pattern, finger, result, error);
}

void whorl_synth_finger_free(whorl_synth_finger *finger)
{
    free(finger);
}

/* The two depths run from 0 to 1. */
static float crease_depth(const wh_crease *crease, wh_xy point)
{
    const wh_xy offset = {point.x - crease->middle.x, point.y - crease->middle.y};
    const float along = offset.x * crease->direction.x + offset.y * crease->direction.y;
    const float across = offset.y * crease->direction.x - offset.x * crease->direction.y;
    return wh_maxf(0, 1 - wh_square(along / crease->half_length) -
                          wh_square(across / crease->half_width));
}

static float pore_depth(uint64_t identity, wh_xy point)
{
    const int column = (int)(point.x / PORE_CELL);
    const int row = (int)(point.y / PORE_CELL);
    wh_random random = wh_noise_cell(identity, column, row);
    const float x = wh_random_between(&random, PORE_RADIUS, PORE_CELL - PORE_RADIUS);
    const float y = wh_random_between(&random, PORE_RADIUS, PORE_CELL - PORE_RADIUS);
    const float distance = wh_square(point.x - (float)column * PORE_CELL - x) +
                           wh_square(point.y - (float)row * PORE_CELL - y);
    return wh_maxf(0, 1 - distance / wh_square(PORE_RADIUS)) * wh_random_between(&random, 0, 1);
}

float wh_finger_skin(const whorl_synth_finger *finger, wh_xy point)
{
    if (point.x < 0 || point.y < 0 || point.x >= WH_MASTER_WIDTH - 1 ||
        point.y >= WH_MASTER_HEIGHT - 1)
        return -1;
    const int x = (int)point.x;
    const int y = (int)point.y;
    float rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] =
            wh_blend(finger->relief[y + i][x], finger->relief[y + i][x + 1], point.x - (float)x);
    const float relief = wh_blend(rows[0], rows[1], point.y - (float)y);

    float depth = 0.8f * wh_ease(0.6f, 0.9f, relief) * pore_depth(finger->identity, point);
    for (int i = 0; i < finger->crease_count; i++)
        depth = wh_maxf(depth, crease_depth(&finger->creases[i], point));
    return wh_blend(relief, -1, depth);
}
