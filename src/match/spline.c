#include "match/spline.h"

#include <string.h>

static const float UNIT = 100; /* pixels to the kernel's unit of length */

/* Long enough to be moved by the spline's trend rather than by one knot. */
static const float DIRECTION_STEP = 16;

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

static inline float covariance(const wh_spline_points *points, int a,
                               const wh_spline_points *others, int b)
{
    const wh_point at_a = {points->x[a], points->y[a]};
    const wh_point at_b = {others->x[b], others->y[b]};
    float bending = thin_plate(wh_distance_squared(at_a, at_b));
    for (int corner = 0; corner < WH_SPLINE_CORNERS; corner++)
        bending -= points->share[corner][a] * others->pull[corner][b] +
                   others->share[corner][b] * points->pull[corner][a];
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
    points->variance[i] = covariance(points, i, points, i);
}

bool wh_spline_points_init(wh_spline_points *points, const wh_frame *frames, int frame_count,
                           wh_point centre)
{
    const int count = 2 * frame_count;
    *points = (wh_spline_points){.count = count, .centre = centre};
    points->x = malloc((POINT_ARRAYS * (size_t)count + 1) * sizeof(float));
    if (!points->x)
        return false;
    points->y = points->x + count;
    points->variance = points->y + count;
    float *next = points->variance;
    for (int corner = 0; corner < WH_SPLINE_CORNERS; corner++) {
        points->share[corner] = next += count;
        points->pull[corner] = next += count;
    }
    for (int i = 0; i < frame_count; i++) {
        place_point(points, i, frames[i].origin);
        place_point(points, frame_count + i,
                    wh_frame_leave(&frames[i], (wh_point){DIRECTION_STEP, 0}));
    }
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

static void move_rigidly(const wh_rigid *rigid, const wh_spline_points *points, float *x, float *y)
{
    for (int i = 0; i < points->count; i++) {
        const wh_point position = {points->centre.x + points->x[i] * UNIT,
                                   points->centre.y + points->y[i] * UNIT};
        const wh_point landed = wh_frame_leave(&rigid->to, wh_frame_enter(&rigid->from, position));
        x[i] = landed.x;
        y[i] = landed.y;
    }
}

void wh_spline_restart(wh_spline *spline, const wh_rigid *rigid)
{
    spline->rigid = *rigid;
    spline->knot_count = 0;
    move_rigidly(rigid, spline->points, spline->x, spline->y);
    memcpy(spline->variance, spline->points->variance,
           (size_t)spline->points->count * sizeof(float));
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
        factor[i] = covariance(&points, i, &points, point);
    for (const float *earlier = spline->factors; earlier < factor; earlier += count) {
        const float explained = earlier[point];
#pragma omp simd
        for (int i = 0; i < count; i++)
            factor[i] -= earlier[i] * explained;
    }

    const float scale = 1 / sqrtf(spline->variance[point] + noise);
    const float surprise_x = (target.x - spline->x[point]) * scale;
    const float surprise_y = (target.y - spline->y[point]) * scale;
    spline->knots[spline->knot_count - 1] = (wh_knot){point, scale, {surprise_x, surprise_y}};
#pragma omp simd
    for (int i = 0; i < count; i++) {
        factor[i] *= scale;
        spline->x[i] += factor[i] * surprise_x;
        spline->y[i] += factor[i] * surprise_y;
        spline->variance[i] = wh_maxf(spline->variance[i] - factor[i] * factor[i], 0);
    }
}

void wh_spline_carry(const wh_spline *spline, const wh_spline_points *others, float *x, float *y)
{
    const wh_spline_points from = *spline->points;
    const wh_spline_points to = *others;
    move_rigidly(&spline->rigid, others, x, y);

    /* Substituting backwards through the factor gives each knot's weight. */
    wh_point weights[WH_MAX_KNOTS];
    for (int k = spline->knot_count - 1; k >= 0; k--) {
        const wh_knot *knot = &spline->knots[k];
        wh_point weight = knot->surprise;
        for (int later = k + 1; later < spline->knot_count; later++) {
            const float shared =
                spline->factors[(ptrdiff_t)k * from.count + spline->knots[later].point];
            weight.x -= shared * weights[later].x;
            weight.y -= shared * weights[later].y;
        }
        weight = weights[k] = (wh_point){weight.x * knot->scale, weight.y * knot->scale};
#pragma omp simd
        for (int i = 0; i < to.count; i++) {
            const float influence = covariance(&to, i, &from, knot->point);
            x[i] += influence * weight.x;
            y[i] += influence * weight.y;
        }
    }
}
