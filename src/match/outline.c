#include "match/outline.h"

#include "gpu/warp.h"

WH_DEVICE_FN void wh_outline_fill(wh_outline *outline, const whorl_template *features)
{
    WH_WARP_FOR (side, WH_OUTLINE_SIDES) {
        const wh_point normal = {wh_angle_cos(side * WH_TURN / WH_OUTLINE_SIDES),
                                 wh_angle_sin(side * WH_TURN / WH_OUTLINE_SIDES)};
        float reach = -INFINITY;
        for (int i = 0; i < features->minutia_count; i++) {
            const wh_point at = wh_position(&features->minutiae[i]);
            reach = wh_maxf(reach, normal.x * at.x + normal.y * at.y);
        }
        outline->normal_x[side] = normal.x;
        outline->normal_y[side] = normal.y;
        outline->reach[side] = reach;
    }
    wh_warp_sync();
}

WH_DEVICE_FN float wh_outline_depth(const wh_outline *outline, wh_point point)
{
    float depth = INFINITY;
    for (int side = 0; side < WH_OUTLINE_SIDES; side++)
        depth = wh_minf(depth, outline->reach[side] - (outline->normal_x[side] * point.x +
                                                       outline->normal_y[side] * point.y));
    return depth;
}
