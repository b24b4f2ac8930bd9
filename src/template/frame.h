/* A minutia's own frame, in which its surroundings look the same however the print lies. */
#ifndef WH_TEMPLATE_FRAME_H
#define WH_TEMPLATE_FRAME_H

#include "template/template.h"

typedef struct wh_point {
    float x, y;
} wh_point;

/* x runs along the minutia's direction, and y to its right on screen. */
typedef struct wh_frame {
    wh_point origin;
    float cos, sin;
} wh_frame;

WH_INLINE wh_point wh_position(const wh_minutia *minutia)
{
    return (wh_point){(float)minutia->x, (float)minutia->y};
}

/* A wild alignment can throw a point beyond the range of an int, where devices disagree. */
WH_INLINE int wh_pixel(float coordinate)
{
    return wh_round(wh_clampf(coordinate, -1, 2 * WH_MAX_COORDINATE));
}

WH_INLINE float wh_distance_squared(wh_point a, wh_point b)
{
    return wh_square(a.x - b.x) + wh_square(a.y - b.y);
}

WH_INLINE wh_frame wh_frame_at(wh_point origin, int angle)
{
    return (wh_frame){origin, wh_angle_cos(angle), wh_angle_sin(angle)};
}

WH_INLINE wh_frame wh_frame_of(const wh_minutia *minutia)
{
    return wh_frame_at(wh_position(minutia), minutia->angle);
}

WH_INLINE wh_point wh_frame_enter(const wh_frame *frame, wh_point point)
{
    const float dx = point.x - frame->origin.x;
    const float dy = point.y - frame->origin.y;
    return (wh_point){dx * frame->cos - dy * frame->sin, dx * frame->sin + dy * frame->cos};
}

WH_INLINE wh_point wh_frame_leave(const wh_frame *frame, wh_point local)
{
    return (wh_point){frame->origin.x + local.x * frame->cos + local.y * frame->sin,
                      frame->origin.y - local.x * frame->sin + local.y * frame->cos};
}

#endif
