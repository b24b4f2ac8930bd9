#include "match/descriptors/descriptors.h"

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

WH_DEVICE_FN void wh_descriptors_lay_out(wh_descriptors *descriptors,
                                         const whorl_template *features, bool with_cylinders,
                                         wh_bump *bump)
{
    descriptors->features = *features;
    descriptors->minutiae = features->minutiae;
    descriptors->count = features->minutia_count;
    wh_spatial_index_lay_out(&descriptors->spatial_index, descriptors->count, bump);
    descriptors->hull = WH_BUMP_ALLOC(bump, wh_hull, 1);
    descriptors->cylinders =
        with_cylinders ? WH_BUMP_ALLOC(bump, wh_cylinder, descriptors->count) : NULL;
    descriptors->rings = with_cylinders && features->map
                             ? WH_BUMP_ALLOC(bump, wh_flow_rings, descriptors->count)
                             : NULL;
    descriptors->isolation = WH_BUMP_ALLOC(bump, float, descriptors->count);
}

WH_LOCAL void describe_minutia(const wh_descriptors *descriptors, int number)
{
    const wh_point centre = wh_position(&descriptors->minutiae[number]);
    const float reach = wh_square(WH_CYLINDER_REACH);
    const wh_band band =
        wh_spatial_index_band(&descriptors->spatial_index, centre.y, WH_CYLINDER_REACH);
    uint16_t neighbours[MAX_NEIGHBOURS];
    int count = 0;
    float nearest[NEAREST] = {reach, reach, reach};
    for (const wh_spatial_key *key = band.first; key < band.end && count < MAX_NEIGHBOURS; key++) {
        /* Written always and counted if near: a branch here would be a coin toss. */
        float distance = wh_distance_squared(wh_spatial_key_position(*key), centre);
        distance = wh_spatial_key_number(*key) == number ? reach : distance;
        neighbours[count] = (uint16_t)wh_spatial_key_number(*key);
        count += distance < reach;
        for (int i = 0; i < NEAREST; i++) {
            const float farther = wh_maxf(nearest[i], distance);
            nearest[i] = wh_minf(nearest[i], distance);
            distance = farther;
        }
    }
    if (descriptors->cylinders)
        wh_cylinder_build(descriptors->minutiae, number, descriptors->hull, neighbours, count,
                          &descriptors->cylinders[number]);

    const float mean = (sqrtf(nearest[0]) + sqrtf(nearest[1]) + sqrtf(nearest[2])) / NEAREST;
    descriptors->isolation[number] = wh_clampf((mean - CROWDED) / (ISOLATED - CROWDED), 0, 1);
    if (descriptors->rings)
        wh_flow_rings_build(&descriptors->features, number, &descriptors->rings[number]);
}

WH_DEVICE_FN void wh_descriptors_fill(wh_descriptors *descriptors)
{
    wh_hull_fill(descriptors->hull, &descriptors->features);
    wh_spatial_index_fill(&descriptors->spatial_index, descriptors->minutiae);
    /* From the top down, so that the lanes of a warp scan much the same band. */
    WH_WARP_FOR (i, descriptors->count)
        describe_minutia(descriptors, wh_spatial_key_number(descriptors->spatial_index.keys[i]));
    wh_warp_sync();
}
