#include "match/outline.h"

#include "base/team.h"

WH_DUAL wh_outline wh_outline_of(const whorl_template *features)
{
    wh_outline outline;
    for (int side = 0; side < WH_OUTLINE_SIDES; side++) {
        outline.normal_x[side] = wh_angle_cos(side * WH_TURN / WH_OUTLINE_SIDES);
        outline.normal_y[side] = wh_angle_sin(side * WH_TURN / WH_OUTLINE_SIDES);
        outline.reach[side] = -INFINITY;
    }
    WH_TEAM_FOR (i, features->minutia_count) {
        const wh_point at = wh_position(&features->minutiae[i]);
        for (int side = 0; side < WH_OUTLINE_SIDES; side++)
            outline.reach[side] = wh_maxf(outline.reach[side], outline.normal_x[side] * at.x +
                                                                   outline.normal_y[side] * at.y);
    }
    for (int side = 0; side < WH_OUTLINE_SIDES; side++)
        outline.reach[side] = wh_team_maxf(outline.reach[side]);
    return outline;
}

WH_DUAL float wh_outline_depth(const wh_outline *outline, wh_point point)
{
    float depth = INFINITY;
    for (int side = 0; side < WH_OUTLINE_SIDES; side++)
        depth = wh_minf(depth, outline->reach[side] - (outline->normal_x[side] * point.x +
                                                       outline->normal_y[side] * point.y));
    return depth;
}
