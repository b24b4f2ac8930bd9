#include "match/descriptors/hull.h"

#include "gpu/warp.h"

WH_DEVICE_FN void wh_hull_fill(wh_hull *hull, const whorl_template *features)
{
    WH_WARP_FOR (side, WH_HULL_SIDES) {
        const wh_point normal = {wh_angle_cos(side * WH_TURN / WH_HULL_SIDES),
                                 wh_angle_sin(side * WH_TURN / WH_HULL_SIDES)};
        float reach = -INFINITY;
        for (int i = 0; i < features->minutia_count; i++) {
            const wh_point at = wh_position(&features->minutiae[i]);
            reach = wh_maxf(reach, normal.x * at.x + normal.y * at.y);
        }
        hull->normal_x[side] = normal.x;
        hull->normal_y[side] = normal.y;
        hull->reach[side] = reach;
    }
    wh_warp_sync();
}

WH_DEVICE_FN float wh_hull_depth(const wh_hull *hull, wh_point point)
{
    float depth = INFINITY;
    for (int side = 0; side < WH_HULL_SIDES; side++)
        depth = wh_minf(depth, hull->reach[side] - (hull->normal_x[side] * point.x +
                                                    hull->normal_y[side] * point.y));
    return depth;
}
