/* The zero-pole model: as a complex number, twice the ridges' direction is the argument of a
 * rational function with a zero at each core and a pole at each delta. */
#include "synth/flow.h"

/* Roughly how often each pattern occurs in people, in thousandths. */
static const int PATTERN_SHARES[] = {
    [WHORL_PATTERN_ARCH] = 40,       [WHORL_PATTERN_TENTED_ARCH] = 30,
    [WHORL_PATTERN_LEFT_LOOP] = 330, [WHORL_PATTERN_RIGHT_LOOP] = 320,
    [WHORL_PATTERN_WHORL] = 280,
};

static const float QUIRK_SIZE = 0.09f;
static const float SPREAD_STEP = 0.01f;

static whorl_pattern random_pattern(wh_random *random)
{
    int pattern = 0;
    for (int draw = wh_random_below(random, 1000); draw >= PATTERN_SHARES[pattern]; pattern++)
        draw -= PATTERN_SHARES[pattern];
    return (whorl_pattern)pattern;
}

/* A place somewhere between the offsets `from` and `to` of `origin`. */
static wh_xy place_near(wh_random *random, wh_xy origin, wh_xy from, wh_xy to)
{
    origin.x += wh_random_between(random, from.x, to.x);
    origin.y += wh_random_between(random, from.y, to.y);
    return origin;
}

static void place_singular_points(wh_finger_flow *flow, wh_random *random)
{
    const wh_xy core = flow->cores[0] =
        place_near(random, (wh_xy){0, 0}, (wh_xy){-0.15f, -0.05f}, (wh_xy){0.15f, 0.3f});
    const float side = flow->pattern == WHORL_PATTERN_RIGHT_LOOP ? -1 : 1;
    switch (flow->pattern) {
    case WHORL_PATTERN_ARCH:
        break;
    case WHORL_PATTERN_TENTED_ARCH:
        flow->core_count = 1;
        flow->deltas[0] = place_near(random, core, (wh_xy){-0.04f, -0.5f}, (wh_xy){0.04f, -0.2f});
        break;
    case WHORL_PATTERN_LEFT_LOOP:
    case WHORL_PATTERN_RIGHT_LOOP:
        flow->core_count = 1;
        flow->deltas[0] =
            place_near(random, core, (wh_xy){0.25f * side, -0.95f}, (wh_xy){0.75f * side, -0.35f});
        break;
    case WHORL_PATTERN_WHORL:
        flow->core_count = 2;
        flow->cores[1] = place_near(random, core, (wh_xy){-0.16f, -0.35f}, (wh_xy){0.16f, -0.05f});
        flow->deltas[0] = place_near(random, core, (wh_xy){-0.85f, -0.9f}, (wh_xy){-0.45f, -0.5f});
        flow->deltas[1] = place_near(random, core, (wh_xy){0.45f, -0.9f}, (wh_xy){0.85f, -0.5f});
        break;
    }
}

wh_finger_flow wh_finger_flow_of_pattern(whorl_pattern pattern, wh_random *random)
{
    wh_finger_flow flow = {.pattern = pattern};
    place_singular_points(&flow, random);
    /* Each core already bends the ridges above it. */
    const float dome[] = {2.6f, 1.55f, 0.7f};
    flow.dome = dome[flow.core_count] * wh_random_between(random, 0.7f, 1.3f);
    flow.dome_width = wh_random_between(random, 0.5f, 0.9f);
    for (size_t i = 0; i < WH_COUNT(flow.quirks); i++)
        flow.quirks[i] = wh_random_between(random, -QUIRK_SIZE, QUIRK_SIZE);
    return flow;
}

wh_finger_flow wh_finger_flow_random(wh_random *random)
{
    return wh_finger_flow_of_pattern(random_pattern(random), random);
}

static wh_xy complex_product(wh_xy a, wh_xy b)
{
    return (wh_xy){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/* The slope that the ridges would have without cores and deltas: level at the joint. */
static float background_slope(const wh_finger_flow *flow, wh_xy place)
{
    const float x = place.x;
    const float y = place.y;
    const float *quirk = flow->quirks;
    const float rise = wh_clampf(0.6f + 0.6f * y, 0, 1);
    return -flow->dome * rise * x / (1 + wh_square(x / flow->dome_width)) + quirk[0] +
           x * (quirk[1] + quirk[2] * x + quirk[3] * y) + y * (quirk[4] + quirk[5] * y);
}

/* A vector of any length at twice the ridges' direction. */
static wh_xy doubled_direction(const wh_finger_flow *flow, wh_xy place)
{
    const wh_xy tilt = {1, background_slope(flow, place)};
    wh_xy doubled = complex_product(tilt, tilt);
    for (int i = 0; i < flow->core_count; i++) {
        const wh_xy zero = {place.x - flow->cores[i].x, place.y - flow->cores[i].y};
        const wh_xy pole = {place.x - flow->deltas[i].x, flow->deltas[i].y - place.y};
        doubled = complex_product(doubled, complex_product(zero, pole));
    }
    return doubled;
}

float wh_finger_flow_direction(const wh_finger_flow *flow, wh_xy place)
{
    const wh_xy doubled = doubled_direction(flow, place);
    return atan2f(doubled.y, doubled.x) / 2;
}

float wh_finger_flow_spread(const wh_finger_flow *flow, wh_xy place, float direction)
{
    const wh_xy beside = {place.x - SPREAD_STEP * sinf(direction),
                          place.y + SPREAD_STEP * cosf(direction)};
    const wh_xy here = doubled_direction(flow, place);
    const wh_xy turn = complex_product(doubled_direction(flow, beside), (wh_xy){here.x, -here.y});
    const float length = sqrtf(wh_square(turn.x) + wh_square(turn.y));
    return length > 0 ? turn.y / (length * 2 * SPREAD_STEP) : 0;
}

static float squared_distance(wh_xy a, wh_xy b)
{
    return wh_square(a.x - b.x) + wh_square(a.y - b.y);
}

float wh_finger_flow_clearance(const wh_finger_flow *flow, wh_xy place)
{
    float nearest = INFINITY;
    for (int i = 0; i < flow->core_count; i++)
        nearest = wh_minf(nearest, wh_minf(squared_distance(place, flow->cores[i]),
                                           squared_distance(place, flow->deltas[i])));
    return nearest;
}
