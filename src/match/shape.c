#include "match/shape.h"

#include "gpu/warp.h"

/* ALFI's minutia quality: the mean distance to the nearest few, between these two lengths. */
enum {
    NEAREST = 3
};
static const float CROWDED = 18;
static const float ISOLATED = 42;

enum {
    /* Real ridges leave no room for this many within a cylinder's reach. */
    MAX_NEIGHBOURS = 64
};

WH_DEVICE_FN void wh_shape_lay_out(wh_shape *shape, const whorl_template *features, wh_bump *bump)
{
    shape->features = *features;
    shape->minutiae = features->minutiae;
    shape->count = features->minutia_count;
    wh_sites_lay_out(&shape->sites, shape->count, bump);
    shape->outline = WH_BUMP_ALLOC(bump, wh_outline, 1);
    shape->cylinders = WH_BUMP_ALLOC(bump, wh_cylinder, shape->count);
    shape->rings = features->map ? WH_BUMP_ALLOC(bump, wh_flow_rings, shape->count) : NULL;
    shape->isolation = WH_BUMP_ALLOC(bump, float, shape->count);
}

WH_LOCAL void describe_minutia(const wh_shape *shape, int number)
{
    const wh_point centre = wh_position(&shape->minutiae[number]);
    const float reach = wh_square(WH_CYLINDER_REACH);
    const wh_band band = wh_sites_band(&shape->sites, centre.y, WH_CYLINDER_REACH);
    uint16_t neighbours[MAX_NEIGHBOURS];
    int count = 0;
    float nearest[NEAREST] = {reach, reach, reach};
    for (const wh_site *site = band.first; site < band.end && count < MAX_NEIGHBOURS; site++) {
        /* Written always and counted if near: a branch here would be a coin toss. */
        float distance = wh_distance_squared(wh_site_position(*site), centre);
        distance = wh_site_number(*site) == number ? reach : distance;
        neighbours[count] = (uint16_t)wh_site_number(*site);
        count += distance < reach;
        for (int i = 0; i < NEAREST; i++) {
            const float farther = wh_maxf(nearest[i], distance);
            nearest[i] = wh_minf(nearest[i], distance);
            distance = farther;
        }
    }
    wh_cylinder_build(shape->minutiae, number, shape->outline, neighbours, count,
                      &shape->cylinders[number]);

    const float mean = (sqrtf(nearest[0]) + sqrtf(nearest[1]) + sqrtf(nearest[2])) / NEAREST;
    shape->isolation[number] = wh_clampf((mean - CROWDED) / (ISOLATED - CROWDED), 0, 1);
    if (shape->rings)
        wh_flow_rings_build(&shape->features, number, &shape->rings[number]);
}

WH_DEVICE_FN void wh_shape_fill(wh_shape *shape)
{
    wh_outline_fill(shape->outline, &shape->features);
    wh_sites_fill(&shape->sites, shape->minutiae);
    /* From the top down, so that the lanes of a warp scan much the same band. */
    WH_WARP_FOR (i, shape->count)
        describe_minutia(shape, wh_site_number(shape->sites.sites[i]));
    wh_warp_sync();
}
