#include "match/outline.h"

wh_outline wh_outline_of(const whorl_template *features)
{
    wh_outline outline;
    for (int side = 0; side < WH_OUTLINE_SIDES; side++) {
        const float radians = wh_angle_radians(side * WH_TURN / WH_OUTLINE_SIDES);
        outline.normal_x[side] = cosf(radians);
        outline.normal_y[side] = sinf(radians);
        outline.reach[side] = -INFINITY;
    }
    for (int i = 0; i < features->minutia_count; i++) {
        const wh_point at = wh_position(&features->minutiae[i]);
        for (int side = 0; side < WH_OUTLINE_SIDES; side++)
            outline.reach[side] = wh_maxf(outline.reach[side], outline.normal_x[side] * at.x +
                                                                   outline.normal_y[side] * at.y);
    }
    return outline;
}

wh_outline wh_outline_enter(const wh_outline *outline, const wh_frame *frame)
{
    wh_outline local;
    for (int side = 0; side < WH_OUTLINE_SIDES; side++) {
        const float x = outline->normal_x[side];
        const float y = outline->normal_y[side];
        local.normal_x[side] = x * frame->cos - y * frame->sin;
        local.normal_y[side] = x * frame->sin + y * frame->cos;
        local.reach[side] = outline->reach[side] - (x * frame->origin.x + y * frame->origin.y);
    }
    return local;
}

float wh_outline_depth(const wh_outline *outline, wh_point point)
{
    float depth = INFINITY;
    for (int side = 0; side < WH_OUTLINE_SIDES; side++)
        depth = wh_minf(depth, outline->reach[side] - (outline->normal_x[side] * point.x +
                                                       outline->normal_y[side] * point.y));
    return depth;
}
