#include "match/shape.h"

/* ALFI's minutia quality: the mean distance to the nearest few, between these two lengths. */
enum {
    NEAREST = 3
};
static const float CROWDED = 18;
static const float ISOLATED = 42;

static float isolation_among(const wh_neighbour *neighbours, int count)
{
    float sum = 0;
    for (int i = 0; i < NEAREST; i++)
        sum += i < count ? sqrtf(neighbours[i].distance_squared) : WH_CYLINDER_REACH;
    return wh_clampf((sum / NEAREST - CROWDED) / (ISOLATED - CROWDED), 0, 1);
}

bool wh_shape_init(wh_shape *shape, const whorl_template *features)
{
    const size_t count = (size_t)features->minutia_count;
    *shape = (wh_shape){
        .features = features,
        .minutiae = features->minutiae,
        .count = features->minutia_count,
        .outline = wh_outline_of(features),
        .cylinders = malloc(count * sizeof(wh_cylinder)),
        .rings = features->map ? malloc(count * sizeof(wh_flow_rings)) : NULL,
        .isolation = malloc(count * sizeof(float)),
    };
    if (!shape->cylinders || !shape->isolation || (features->map && !shape->rings) ||
        !wh_sites_init(&shape->sites, features))
        return false;

    for (int i = 0; i < shape->count; i++) {
        wh_neighbour near[WH_MAX_NEIGHBOURS];
        const int near_count = wh_sites_near(&shape->sites, wh_position(&shape->minutiae[i]),
                                             WH_CYLINDER_REACH, i, near);
        wh_cylinder_build(features, i, &shape->outline, near, near_count, &shape->cylinders[i]);
        shape->isolation[i] = isolation_among(near, near_count);
    }
    if (shape->rings)
        wh_flow_rings_build(features, shape->rings);
    return true;
}

void wh_shape_release(wh_shape *shape)
{
    wh_sites_release(&shape->sites);
    free(shape->cylinders);
    free(shape->rings);
    free(shape->isolation);
    *shape = (wh_shape){0};
}
