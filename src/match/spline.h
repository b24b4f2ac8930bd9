/* A smoothing thin-plate spline from the probe to the print, grown one knot at a time.
 *
 * It is solved as a Gaussian process whose covariance is the thin-plate kernel. That gives the same
 * map as the usual linear system, and also how unsure the map is at each point: the tolerance for
 * the next pair, tight among the knots and wide beyond them. */
#ifndef WH_MATCH_SPLINE_H
#define WH_MATCH_SPLINE_H

#include "base/bump.h"
#include "template/frame.h"

enum {
    WH_MAX_KNOTS = 64,
    WH_SPLINE_CORNERS = 3,
};

/* The points of the probe that a spline moves, with the terms that depend on them alone. */
typedef struct wh_spline_points {
    int count;
    wh_point centre;
    float *x, *y; /* from the centre, in the kernel's unit */
    float *share[WH_SPLINE_CORNERS];
    float *pull[WH_SPLINE_CORNERS];
    float *variance;
} wh_spline_points;

WH_DEVICE_FN void wh_spline_points_lay_out(wh_spline_points *points, int frame_count,
                                           wh_bump *bump);

/* Once `centre` is set. Point `number` becomes the frame's origin, and point frame_count + number a
 * short step along it, which shows how the spline turns it. */
WH_DEVICE_FN void wh_spline_points_place(wh_spline_points *points, int number,
                                         const wh_frame *frame);

/* A turn and a shift: what has some coordinates in `from` goes to the same ones in `to`. */
typedef struct wh_rigid {
    wh_frame from, to;
} wh_rigid;

typedef struct wh_knot {
    int point;
    float scale;       /* one over the deviation that was expected there */
    wh_point surprise; /* how far the target lay from the expectation, in those deviations */
} wh_knot;

typedef struct wh_spline {
    wh_rigid rigid;
    float slack; /* times the usual variances */
    wh_knot *knots;
    const wh_spline_points *points;
    float *x, *y;    /* where each point lands in the print */
    float *variance; /* of either coordinate, in square pixels */
    float *factors;  /* a row per knot of the covariance's Cholesky factor */
    int knot_count;
} wh_spline;

WH_DEVICE_FN void wh_spline_lay_out(wh_spline *spline, const wh_spline_points *points,
                                    wh_bump *bump);

/* Drops every knot. `slack` is 1 for skin that bends as usual. */
WH_DEVICE_FN void wh_spline_restart(wh_spline *spline, const wh_rigid *rigid, float slack);

/* Learns that `point` lands on `target`, give or take `noise` square pixels. Only a frame's origin
 * can be a knot, once. Knots past WH_MAX_KNOTS would add little, and are ignored. */
WH_DEVICE_FN void wh_spline_pin(wh_spline *spline, int point, wh_point target, float noise);

/* Where other points, laid out around the same centre, land. */
WH_DEVICE_FN void wh_spline_carry(const wh_spline *spline, const wh_spline_points *others, float *x,
                                  float *y);

WH_INLINE wh_point wh_spline_at(const wh_spline *spline, int point)
{
    return (wh_point){spline->x[point], spline->y[point]};
}

#endif
