#include "match/spline.h"

#include "gpu/warp.h"

static const float UNIT = 100; /* pixels to the kernel's unit of length */

/* Long enough to be moved by the spline's trend rather than by one knot. */
static const float DIRECTION_STEP = 16;

/* What is expected of skin before any knot is known, as variances in square pixels. */
static const float SHIFT_VARIANCE = 100;
static const float STRETCH_VARIANCE = 20; /* one unit from the centre */
static const float BENDING_VARIANCE = 5;

/* The thin-plate kernel is a covariance only once the affine part is taken out, which is done by
 * holding it still at the corners of this triangle. */
static WH_DEVICE_FN const wh_point CORNERS[WH_SPLINE_CORNERS] = {
    {1, 0}, {-0.5f, 0.8660254f}, {-0.5f, -0.8660254f}};

/* r^2 ln r */
WH_LOCAL float thin_plate(float distance_squared)
{
    return distance_squared * wh_log(distance_squared) / 2;
}

WH_LOCAL float covariance(const wh_spline_points *points, int a, const wh_spline_points *others,
                          int b)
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

WH_LOCAL void place_point(wh_spline_points *points, int i, wh_point position)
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

WH_DEVICE_FN void wh_spline_points_lay_out(wh_spline_points *points, int frame_count, wh_bump *bump)
{
    const int count = points->count = 2 * frame_count;
    points->x = WH_BUMP_ALLOC(bump, float, count);
    points->y = WH_BUMP_ALLOC(bump, float, count);
    points->variance = WH_BUMP_ALLOC(bump, float, count);
    for (int corner = 0; corner < WH_SPLINE_CORNERS; corner++) {
        points->share[corner] = WH_BUMP_ALLOC(bump, float, count);
        points->pull[corner] = WH_BUMP_ALLOC(bump, float, count);
    }
}

WH_DEVICE_FN void wh_spline_points_place(wh_spline_points *points, int number,
                                         const wh_frame *frame)
{
    place_point(points, number, frame->origin);
    place_point(points, points->count / 2 + number,
                wh_frame_leave(frame, (wh_point){DIRECTION_STEP, 0}));
}

WH_DEVICE_FN void wh_spline_lay_out(wh_spline *spline, const wh_spline_points *points,
                                    wh_bump *bump)
{
    spline->points = points;
    spline->knots = WH_BUMP_ALLOC(bump, wh_knot, WH_MAX_KNOTS);
    spline->x = WH_BUMP_ALLOC(bump, float, points->count);
    spline->y = WH_BUMP_ALLOC(bump, float, points->count);
    spline->variance = WH_BUMP_ALLOC(bump, float, points->count);
    spline->factors =
        WH_BUMP_ALLOC(bump, float, wh_min(points->count / 2, WH_MAX_KNOTS) * points->count);
}

WH_LOCAL void move_rigidly(const wh_rigid *rigid, const wh_spline_points *points, float *x,
                           float *y)
{
    WH_WARP_FOR (i, points->count) {
        const wh_point position = {points->centre.x + points->x[i] * UNIT,
                                   points->centre.y + points->y[i] * UNIT};
        const wh_point landed = wh_frame_leave(&rigid->to, wh_frame_enter(&rigid->from, position));
        x[i] = landed.x;
        y[i] = landed.y;
    }
}

WH_DEVICE_FN void wh_spline_restart(wh_spline *spline, const wh_rigid *rigid, float slack)
{
    spline->rigid = *rigid;
    spline->slack = slack;
    spline->knot_count = 0;
    wh_warp_sync();
    move_rigidly(rigid, spline->points, spline->x, spline->y);
    WH_WARP_FOR (i, spline->points->count)
        spline->variance[i] = slack * spline->points->variance[i];
    wh_warp_sync();
}

WH_DEVICE_FN void wh_spline_pin(wh_spline *spline, int point, wh_point target, float noise)
{
    if (spline->knot_count == WH_MAX_KNOTS)
        return;
    const wh_spline_points points = *spline->points;
    const int count = points.count;
    float *factor = spline->factors + (ptrdiff_t)spline->knot_count * count;
    WH_VECTOR_LOOP
    WH_WARP_FOR (i, count)
        factor[i] = spline->slack * covariance(&points, i, &points, point);
    for (const float *earlier = spline->factors; earlier < factor; earlier += count) {
        const float explained = earlier[point];
        WH_VECTOR_LOOP
        WH_WARP_FOR (i, count)
            factor[i] -= earlier[i] * explained;
    }

    const float scale = 1 / sqrtf(spline->variance[point] + noise);
    const wh_point surprise = {(target.x - spline->x[point]) * scale,
                               (target.y - spline->y[point]) * scale};
    wh_warp_sync();
    spline->knots[spline->knot_count++] = (wh_knot){point, scale, surprise};
    WH_VECTOR_LOOP
    WH_WARP_FOR (i, count) {
        factor[i] *= scale;
        spline->x[i] += factor[i] * surprise.x;
        spline->y[i] += factor[i] * surprise.y;
        spline->variance[i] = wh_maxf(spline->variance[i] - factor[i] * factor[i], 0);
    }
    wh_warp_sync();
}

WH_DEVICE_FN void wh_spline_carry(const wh_spline *spline, const wh_spline_points *others, float *x,
                                  float *y)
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
        WH_VECTOR_LOOP
        WH_WARP_FOR (i, to.count) {
            const float influence = spline->slack * covariance(&to, i, &from, knot->point);
            x[i] += influence * weight.x;
            y[i] += influence * weight.y;
        }
    }
    wh_warp_sync();
}
