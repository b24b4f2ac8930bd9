/* A minutia's own frame, in which its surroundings look the same however the print lies. */
#ifndef WH_MATCH_FRAME_H
#define WH_MATCH_FRAME_H

#include "template/template.h"

typedef struct wh_point {
    float x, y;
} wh_point;

/* x runs along the minutia's direction, and y to its right on screen. */
typedef struct wh_frame {
    wh_point origin;
    float cos, sin;
} wh_frame;

static inline wh_point wh_position(const wh_minutia *minutia)
{
    return (wh_point){minutia->x, minutia->y};
}

static inline float wh_distance_squared(wh_point a, wh_point b)
{
    return wh_square(a.x - b.x) + wh_square(a.y - b.y);
}

static inline wh_frame wh_frame_at(wh_point origin, float radians)
{
    return (wh_frame){origin, cosf(radians), sinf(radians)};
}

static inline wh_frame wh_frame_of(const wh_minutia *minutia)
{
    return wh_frame_at(wh_position(minutia), wh_angle_radians(minutia->angle));
}

static inline wh_point wh_frame_enter(const wh_frame *frame, wh_point point)
{
    const float dx = point.x - frame->origin.x;
    const float dy = point.y - frame->origin.y;
    return (wh_point){dx * frame->cos - dy * frame->sin, dx * frame->sin + dy * frame->cos};
}

static inline wh_point wh_frame_leave(const wh_frame *frame, wh_point local)
{
    return (wh_point){frame->origin.x + local.x * frame->cos + local.y * frame->sin,
                      frame->origin.y - local.x * frame->sin + local.y * frame->cos};
}

#endif
