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

static inline float wh_angle_radians(int angle)
{
    return (float)angle * (2 * WH_PI / WH_TURN);
}

static inline uint8_t wh_angle_from_radians(float radians)
{
    return (uint8_t)wh_round(radians * (WH_TURN / (2 * WH_PI)));
}

/* The direction of a step on screen. */
static inline uint8_t wh_angle_of(float dx, float dy)
{
    return wh_angle_from_radians(atan2f(-dy, dx));
}

/* The shorter turn from `from` to `to`: -128 to 127. */
static inline int wh_angle_turn(int from, int to)
{
    return (int8_t)(uint8_t)(to - from);
}

static inline int wh_angle_gap(int a, int b)
{
    return abs(wh_angle_turn(a, b));
}

/* What a direction in degrees becomes when the two axes are scaled unequally. */
static inline double wh_stretch_direction(double degrees, double scale_x, double scale_y)
{
    if (scale_x == scale_y)
        return fmod(degrees, 360);
    const double radians = degrees * M_PI / 180;
    return atan2(sin(radians) * scale_y, cos(radians) * scale_x) * 180 / M_PI;
}

#endif
