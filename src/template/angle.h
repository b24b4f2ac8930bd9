/* Directions as bytes: 256 steps to the turn, so that they wrap by themselves. They grow
 * counter-clockwise on screen, where y points down: the unit vector is (cos, -sin). */
#ifndef WH_TEMPLATE_ANGLE_H
#define WH_TEMPLATE_ANGLE_H

#include <stdint.h>
#include <stdlib.h>

#include "base/numeric.h"

enum {
    WH_TURN = 256,
    WH_HALF_TURN = WH_TURN / 2,
    WH_QUARTER_TURN = WH_TURN / 4,
};

WH_INLINE float wh_angle_radians(int angle)
{
    return (float)angle * (2 * WH_PI / WH_TURN);
}

WH_INLINE uint8_t wh_angle_from_radians(float radians)
{
    return (uint8_t)wh_round(radians * (WH_TURN / (2 * WH_PI)));
}

/* The direction of a step on screen. This, the cosine and the sine are polynomials, which unlike
 * libm's functions give the same bits on every device. */
WH_INLINE float wh_radians_of(float dx, float dy)
{
    const float across = fabsf(dx);
    const float up = fabsf(dy);
    const float t = wh_minf(across, up) / wh_maxf(wh_maxf(across, up), 1e-20f);
    const float t2 = t * t;
    float radians = t * (0.9992138f + t2 * (-0.3211750f + t2 * (0.1462645f - t2 * 0.0389865f)));
    radians = up > across ? WH_PI / 2 - radians : radians;
    radians = dx < 0 ? WH_PI - radians : radians;
    return dy > 0 ? -radians : radians;
}

WH_INLINE uint8_t wh_angle_of(float dx, float dy)
{
    return wh_angle_from_radians(wh_radians_of(dx, dy));
}

WH_INLINE float wh_angle_cos(int angle)
{
    const float x = wh_angle_radians(WH_QUARTER_TURN - abs((int8_t)(uint8_t)angle));
    const float x2 = x * x;
    return x * (0.9999966f + x2 * (-0.1666483f + x2 * (0.0083063f - x2 * 0.0001836f)));
}

WH_INLINE float wh_angle_sin(int angle)
{
    return wh_angle_cos(angle - WH_QUARTER_TURN);
}

/* The shorter turn from `from` to `to`: -128 to 127. */
WH_INLINE int wh_angle_turn(int from, int to)
{
    return (int8_t)(uint8_t)(to - from);
}

WH_INLINE int wh_angle_gap(int a, int b)
{
    return abs(wh_angle_turn(a, b));
}

/* What a direction in degrees becomes when the two axes are scaled unequally. */
static inline double wh_stretch_direction(double degrees, double scale_x, double scale_y)
{
    if (scale_x == scale_y)
        return fmod(degrees, 360);
    const double radians = degrees * WH_PI_DOUBLE / 180;
    return atan2(sin(radians) * scale_y, cos(radians) * scale_x) * 180 / WH_PI_DOUBLE;
}

#endif
