#include "match/spline.h"

#include <string.h>

static const float UNIT = 100; /* pixels to the kernel's unit of length */

/* What is expected of skin before any knot is known, as variances in square pixels. */
static const float SHIFT_VARIANCE = 100;
static const float STRETCH_VARIANCE = 20; /* one unit from the centre */
static const float BENDING_VARIANCE = 5;

/* The thin-plate kernel is a covariance only once the affine part is taken out, which is done by
 * holding it still at the corners of this triangle. */
static const wh_point CORNERS[WH_SPLINE_CORNERS] = {
    {1, 0}, {-0.5f, 0.8660254f}, {-0.5f, -0.8660254f}};

enum {
    POINT_ARRAYS = 3 + 2 * WH_SPLINE_CORNERS,
    SPLINE_ARRAYS = 3 + WH_MAX_KNOTS,
};

/* r^2 ln r. The logarithm is written out so that loops over it become vector code. */
static inline float thin_plate(float distance_squared)
{
    const int32_t root_half = 0x3F3504F3;
    const int mantissa_bits = 23;
    int32_t bits;
    memcpy(&bits, &distance_squared, sizeof bits);
    const int32_t exponent = (bits - root_half) >> mantissa_bits;
    bits -= exponent * (1 << mantissa_bits);
    float mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);
    const float t = (mantissa - 1) / (mantissa + 1);
    const float half_log = t * (1 + t * t * (1 / 3.0f + t * t * (1 / 5.0f)));
    return distance_squared * (half_log + (float)exponent * (float)(M_LN2 / 2));
}

static inline float covariance(const wh_spline_points *points, int a, int b)
{
    const wh_point at_a = {points->x[a], points->y[a]};
    const wh_point at_b = {points->x[b], points->y[b]};
    float bending = thin_plate(wh_distance_squared(at_a, at_b));
    for (int corner = 0; corner < WH_SPLINE_CORNERS; corner++)
        bending -= points->share[corner][a] * points->pull[corner][b] +
                   points->share[corner][b] * points->pull[corner][a];
    return SHIFT_VARIANCE + STRETCH_VARIANCE * (at_a.x * at_b.x + at_a.y * at_b.y) +
           BENDING_VARIANCE * bending;
}

static void place_point(wh_spline_points *points, int i, wh_point position)
{
    const wh_point at = {(position.x - points->centre.x) / UNIT,
                         (position.y - points->centre.y) / UNIT};
    const float between_corners = thin_plate(wh_distance_squared(CORNERS[0], CORNERS[1]));
    points->x[i] = at.x;
    points->y[i] = at.y;
    for (int corner = 0; corner < WH_SPLINE_CORNERS; corner++) {
        const float share = (1 + 2 * (at.x * CORNERS[corner].x + at.y * CORNERS[corner].y)) / 3;
        points->share[corner][i] = share;
        points->pull[corner][i] = thin_plate(wh_distance_squared(at, CORNERS[corner])) -
                                  (1 - share) * between_corners / 2;
    }
    points->variance[i] = covariance(points, i, i);
}

bool wh_spline_points_init(wh_spline_points *points, const wh_point *positions, int count)
{
    *points = (wh_spline_points){.count = count};
    points->x = malloc(POINT_ARRAYS * (size_t)count * sizeof(float));
    if (!points->x)
        return false;
    points->y = points->x + count;
    points->variance = points->y + count;
    float *next = points->variance;
    for (int corner = 0; corner < WH_SPLINE_CORNERS; corner++) {
        points->share[corner] = next += count;
        points->pull[corner] = next += count;
    }
    for (int i = 0; i < count; i++) {
        points->centre.x += positions[i].x / (float)count;
        points->centre.y += positions[i].y / (float)count;
    }
    for (int i = 0; i < count; i++)
        place_point(points, i, positions[i]);
    return true;
}

void wh_spline_points_release(wh_spline_points *points)
{
    free(points->x);
    *points = (wh_spline_points){0};
}

bool wh_spline_init(wh_spline *spline, const wh_spline_points *points)
{
    *spline = (wh_spline){.points = points};
    spline->x = malloc(SPLINE_ARRAYS * (size_t)points->count * sizeof(float));
    if (!spline->x)
        return false;
    spline->y = spline->x + points->count;
    spline->variance = spline->y + points->count;
    spline->factors = spline->variance + points->count;
    return true;
}

void wh_spline_release(wh_spline *spline)
{
    free(spline->x);
    *spline = (wh_spline){0};
}

void wh_spline_restart(wh_spline *spline, const wh_rigid *rigid)
{
    const wh_spline_points *points = spline->points;
    for (int i = 0; i < points->count; i++) {
        const wh_point position = {points->centre.x + points->x[i] * UNIT,
                                   points->centre.y + points->y[i] * UNIT};
        const wh_point landed = wh_frame_leave(&rigid->to, wh_frame_enter(&rigid->from, position));
        spline->x[i] = landed.x;
        spline->y[i] = landed.y;
        spline->variance[i] = points->variance[i];
    }
    spline->knot_count = 0;
}

void wh_spline_pin(wh_spline *spline, int point, wh_point target, float noise)
{
    if (spline->knot_count == WH_MAX_KNOTS)
        return;
    const wh_spline_points points = *spline->points;
    const int count = points.count;
    float *restrict factor = spline->factors + (ptrdiff_t)spline->knot_count++ * count;
#pragma omp simd
    for (int i = 0; i < count; i++)
        factor[i] = covariance(&points, i, point);
    for (const float *earlier = spline->factors; earlier < factor; earlier += count) {
        const float explained = earlier[point];
#pragma omp simd
        for (int i = 0; i < count; i++)
            factor[i] -= earlier[i] * explained;
    }

    const float scale = 1 / sqrtf(spline->variance[point] + noise);
    const float surprise_x = (target.x - spline->x[point]) * scale;
    const float surprise_y = (target.y - spline->y[point]) * scale;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        factor[i] *= scale;
        spline->x[i] += factor[i] * surprise_x;
        spline->y[i] += factor[i] * surprise_y;
        spline->variance[i] = wh_maxf(spline->variance[i] - factor[i] * factor[i], 0);
    }
}
