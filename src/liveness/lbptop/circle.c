/* Bilinear weights are irrational, and rounding each one would break ties at random. But each is a
 * whole-number combination of 1, cos a, sin a and (sin 2a) / 2. Only those sines are rounded, so
 * whatever cancels in the true sum cancels here too, and a tie gives exactly zero. Every other sum
 * of 8-bit samples lies further from zero than the rounding can carry it, as the tests show. */
#include "liveness/lbptop/circle.h"

enum {
    TURN = 48, /* steps of 7.5 degrees, which hold the angles of 16 points and of 24 */
    HALF = TURN / 2,
    QUARTER = TURN / 4,
    EIGHTH = TURN / 8,
};

/* The first quarter's sines, in units of which SINES[QUARTER] makes 1. All are even. */
static const int64_t LONG_SINES[QUARTER + 1] = {
    [0] = 0x00000000000000, [2] = 0x10907DC1930690,  [3] = 0x187DE2A6AEA962,
    [4] = 0x20000000000000, [6] = 0x2D413CCCFE779A,  [8] = 0x376CF5D0B09954,
    [9] = 0x3B20D79E651A8C, [10] = 0x3DD1BA8E917E2A, [12] = 0x40000000000000,
};

/* On a diagonal, twice the sum is A + B sqrt 2 with |B| at most 10,200. 19601 / 13860 is a
 * convergent of sqrt 2 with a larger denominator than that, so it gives every such sum its sign. */
static const int64_t SHORT_SINES[QUARTER + 1] = {[EIGHTH] = 19601, [QUARTER] = 27720};

/* One of a plane's two coordinates: radius * sin(angle) along an axis. */
typedef struct coordinate {
    wh_lbp_offset axis;
    int radius, angle;
} coordinate;

static int64_t sine(const int64_t *sines, int angle)
{
    const int turned = (angle % TURN + TURN) % TURN;
    const int within = turned % HALF;
    const int64_t size = sines[within <= QUARTER ? within : HALF - within];
    return turned < HALF ? size : -size;
}

/* The floor of the coordinate plus `halves` / 2. */
static int floor_of(coordinate along, int halves)
{
    const int64_t one = LONG_SINES[QUARTER];
    const int64_t lifted =
        along.radius * (sine(LONG_SINES, along.angle) + one) + halves * (one / 2);
    return (int)(lifted / one) - along.radius;
}

static void weigh(const int64_t *sines, coordinate a, coordinate b, int64_t weights[WH_LBP_CORNERS])
{
    const int64_t one = sines[QUARTER];
    const int64_t whole_a = floor_of(a, 0), whole_b = floor_of(b, 0);
    const int64_t at_a = a.radius * sine(sines, a.angle), at_b = b.radius * sine(sines, b.angle);
    /* 2 sin a sin b = cos(a - b) - cos(a + b) */
    const int64_t sine_product =
        (sine(sines, a.angle - b.angle + QUARTER) - sine(sines, a.angle + b.angle + QUARTER)) / 2;
    const int64_t u = at_a - whole_a * one, v = at_b - whole_b * one;
    const int64_t uv = sine_product * a.radius * b.radius - whole_b * at_a - whole_a * v;
    weights[0] = one - u - v + uv;
    weights[1] = v - uv;
    weights[2] = u - uv;
    weights[3] = uv;
}

static wh_lbp_offset offset_at(coordinate a, int steps_a, coordinate b, int steps_b)
{
    return (wh_lbp_offset){a.axis.x * steps_a + b.axis.x * steps_b,
                           a.axis.y * steps_a + b.axis.y * steps_b,
                           a.axis.t * steps_a + b.axis.t * steps_b};
}

static wh_lbp_neighbour nearest(coordinate a, coordinate b)
{
    const wh_lbp_offset pixel = offset_at(a, floor_of(a, 1), b, floor_of(b, 1));
    return (wh_lbp_neighbour){.reach = WH_LBP_ON_PIXEL,
                              .corners = {pixel, pixel, pixel, pixel},
                              .weights = {LONG_SINES[QUARTER]}};
}

/* The coordinates are at right angles, so off the axes both lie inside their radius. */
static wh_lbp_neighbour bilinear(coordinate a, coordinate b)
{
    if (a.angle % QUARTER == 0)
        return nearest(a, b);
    wh_lbp_neighbour neighbour = {.reach = WH_LBP_OBLIQUE};
    for (int i = 0; i < WH_LBP_CORNERS; i++)
        neighbour.corners[i] = offset_at(a, floor_of(a, 0) + i / 2, b, floor_of(b, 0) + i % 2);
    weigh(LONG_SINES, a, b, neighbour.weights);
    if (a.angle % EIGHTH == 0) {
        int64_t weights[WH_LBP_CORNERS];
        weigh(SHORT_SINES, a, b, weights);
        neighbour.reach = WH_LBP_DIAGONAL;
        for (int i = 0; i < WH_LBP_CORNERS; i++)
            neighbour.short_weights[i] = (int16_t)weights[i];
    }
    return neighbour;
}

void wh_lbp_circle_lay(const whorl_lbptop_options *options, whorl_lbp_plane plane,
                       wh_lbp_circle *circle)
{
    circle->points = options->points[plane];
    for (int p = 0; p < circle->points; p++) {
        const int angle = p * TURN / circle->points;
        const int cosine = angle + QUARTER, minus_sine = angle + HALF;
        const coordinate x = {{.x = 1}, options->radius_x, cosine};
        const coordinate y = {{.y = 1}, options->radius_y, minus_sine};
        const coordinate t = {{.t = 1}, options->radius_t, plane == WHORL_LBP_XT ? angle : cosine};
        const coordinate a = plane == WHORL_LBP_YT ? y : x, b = plane == WHORL_LBP_XY ? y : t;
        circle->neighbours[p] =
            options->sampling == WHORL_LBP_NEAREST ? nearest(a, b) : bilinear(a, b);
    }
}
