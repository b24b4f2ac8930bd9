/* The chance of pairing by accident is measured on the template itself: lay each minutia on each of
 * its neighbours, and count how many of the others then find partners. */
#include "match/descriptors/distinctness.h"

#include <stdlib.h>

#include "match/keys.h"

enum {
    NEIGHBOURS = 10,
    MAX_TURN = WH_TURN / 8,
};
static const float REACH = 300; /* pixels */
static const float TOLERANCE = 8;
static const float TOLERANCE_PER_PIXEL = 0.12f; /* from the minutia, as skin stretches */

/* Shares that find partners, round a minutia and its neighbours. Skin seldom passes the first. */
static const float NATURAL_SHARE = 0.33f;
static const float WORTHLESS_SHARE = 0.53f;
static const float SHARE_DOUBT = 10; /* trials that found none */

/* Standard deviations across a row, in pixels. On one line, a partner need agree in only one way.
 */
static const float ROW_BREADTH = 3;
static const float NATURAL_BREADTH = 7;

typedef struct trials {
    int made, partnered;
} trials;

typedef struct neighbourhood {
    uint16_t neighbours[NEIGHBOURS];
    int count;
    float radius; /* within which there are no others */
    trials tried;
} neighbourhood;

static void find_neighbours(const wh_descriptors *descriptors, int number, neighbourhood *around)
{
    const wh_point centre = wh_position(&descriptors->minutiae[number]);
    uint64_t nearest[NEIGHBOURS];
    memset(nearest, UINT8_MAX, sizeof nearest);
    const wh_band band = wh_spatial_index_band(&descriptors->spatial_index, centre.y, REACH);
    for (const wh_spatial_key *key = band.first; key < band.end; key++) {
        const float distance = wh_distance_squared(wh_spatial_key_position(*key), centre);
        if (wh_spatial_key_number(*key) != number && distance < wh_square(REACH))
            wh_keep_least(
                nearest, NEIGHBOURS,
                wh_pair_key(wh_float_bits(distance), number, wh_spatial_key_number(*key)));
    }
    for (; around->count < NEIGHBOURS && nearest[around->count] != UINT64_MAX; around->count++)
        around->neighbours[around->count] = wh_key_pair(nearest[around->count]).print;
    around->radius = around->count < NEIGHBOURS
                         ? REACH
                         : sqrtf(wh_bits_float(wh_key_rank(nearest[NEIGHBOURS - 1])));
}

/* Whether one of the neighbours, other than `number` itself, could pass for such a minutia. */
static bool has_partner(const wh_descriptors *descriptors, const neighbourhood *around, int number,
                        wh_point at, int angle, float tolerance)
{
    for (int i = 0; i < around->count; i++) {
        const wh_minutia *other = &descriptors->minutiae[around->neighbours[i]];
        if (around->neighbours[i] != number && wh_angle_gap(angle, other->angle) <= MAX_TURN &&
            wh_distance_squared(wh_position(other), at) <= wh_square(tolerance))
            return true;
    }
    return false;
}

static trials lay_on(const wh_descriptors *descriptors, const neighbourhood *all, int from, int to,
                     int turn)
{
    const wh_frame before = wh_frame_at(wh_position(&descriptors->minutiae[from]), 0);
    const wh_frame after = wh_frame_at(wh_position(&descriptors->minutiae[to]), turn);
    trials tried = {0, 0};
    for (int i = 0; i < all[from].count; i++) {
        const int number = all[from].neighbours[i];
        const wh_minutia *moved = &descriptors->minutiae[number];
        const wh_point at = wh_frame_leave(&after, wh_frame_enter(&before, wh_position(moved)));
        const float distance = sqrtf(wh_distance_squared(at, after.origin));
        const float tolerance = TOLERANCE + TOLERANCE_PER_PIXEL * distance;
        const bool found =
            has_partner(descriptors, &all[to], number, at, moved->angle + turn, tolerance);
        tried.partnered += found;
        tried.made += found || (distance <= all[to].radius &&
                                wh_hull_depth(descriptors->hull, at) > -TOLERANCE / 2);
    }
    return tried;
}

static void add_trials(trials *sum, trials more)
{
    sum->made += more.made;
    sum->partnered += more.partnered;
}

/* A grid repeats when it is shifted, and a ring when it is turned. */
static void try_neighbours(const wh_descriptors *descriptors, neighbourhood *all, int number)
{
    trials shifted = {0, 0};
    trials turned = {0, 0};
    for (int i = 0; i < all[number].count; i++) {
        const int other = all[number].neighbours[i];
        const int turn = descriptors->minutiae[other].angle - descriptors->minutiae[number].angle;
        add_trials(&shifted, lay_on(descriptors, all, number, other, 0));
        add_trials(&turned, lay_on(descriptors, all, number, other, turn));
    }
    all[number].tried = turned.partnered > shifted.partnered ? turned : shifted;
}

/* The standard deviation of the minutiae along their minor axis. */
static float breadth_of(const wh_descriptors *descriptors)
{
    const double count = descriptors->count;
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < descriptors->count; i++) {
        const wh_minutia *each = &descriptors->minutiae[i];
        x += each->x / count;
        y += each->y / count;
        xx += each->x * each->x / count;
        yy += each->y * each->y / count;
        xy += each->x * each->y / count;
    }
    const double across = xx - x * x, down = yy - y * y, skew = xy - x * y;
    const double gap = sqrt((across - down) * (across - down) + 4 * skew * skew);
    return (float)sqrt(fmax(across + down - gap, 0) / 2);
}

bool wh_rate_distinctness(const wh_descriptors *descriptors, float *distinctness)
{
    neighbourhood *all = calloc((size_t)descriptors->count, sizeof *all);
    if (!all)
        return false;
    for (int i = 0; i < descriptors->count; i++)
        find_neighbours(descriptors, i, &all[i]);
    for (int i = 0; i < descriptors->count; i++)
        try_neighbours(descriptors, all, i);
    const float most =
        wh_clampf((breadth_of(descriptors) - ROW_BREADTH) / (NATURAL_BREADTH - ROW_BREADTH), 0, 1);
    for (int i = 0; i < descriptors->count; i++) {
        trials pooled = all[i].tried;
        for (int k = 0; k < all[i].count; k++)
            add_trials(&pooled, all[all[i].neighbours[k]].tried);
        const float share = (float)pooled.partnered / ((float)pooled.made + SHARE_DOUBT);
        distinctness[i] =
            wh_clampf((WORTHLESS_SHARE - share) / (WORTHLESS_SHARE - NATURAL_SHARE), 0, most);
    }
    free(all);
    return true;
}
