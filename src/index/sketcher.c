#include "index/sketcher.h"

#include "match/neighbours.h"

/* Rings of spots that widen outward, as the error in a neighbour's position does. */
typedef struct ring {
    float inner, outer;
    int first_spot, spots;
} ring;

static const ring RINGS[] = {
    {0, 14, 0, 6},
    {14, 26, 6, 11},
    {26, 38, 17, 15},
    {38, 50, 32, 19},
    {50, 63, 51, 23},
    {63, 77, 74, 26},
    {77, WH_SKETCH_RADIUS, 100, 27},
};
static const ring *const LAST_RING = &RINGS[WH_COUNT(RINGS) - 1];

/* Which of `parts` equal parts of a turn an angle is nearest to. */
static int part_of_turn(uint8_t angle, int parts)
{
    return (angle * parts + WH_HALF_TURN) / WH_TURN % parts;
}

static uint16_t cell_of(const wh_minutia *centre, const wh_minutia *neighbour, float distance)
{
    const ring *within = RINGS;
    while (within < LAST_RING && distance >= within->outer)
        within++;
    const uint8_t bearing =
        wh_angle_of((float)(neighbour->x - centre->x), (float)(neighbour->y - centre->y));
    const int spot = within->first_spot + part_of_turn(bearing - centre->angle, within->spots);
    return (uint16_t)(spot * WH_SKETCH_DIRECTIONS +
                      part_of_turn(neighbour->angle - centre->angle, WH_SKETCH_DIRECTIONS));
}

wh_point wh_sketch_spot_centre(int spot)
{
    const ring *within = LAST_RING;
    while (spot < within->first_spot)
        within--;
    const float radius = (within->inner + within->outer) / 2;
    const float radians = 2 * WH_PI * (float)(spot - within->first_spot) / (float)within->spots;
    return (wh_point){radius * cosf(radians), -radius * sinf(radians)};
}

bool wh_sketch_print(const whorl_template *features, uint32_t *places, wh_sketch *sketches)
{
    wh_sites sites;
    if (!wh_sites_init(&sites, features))
        return false;
    for (int i = 0; i < sites.count; i++) {
        const int number = wh_site_number(sites.sites[i]);
        const wh_minutia *minutia = &features->minutiae[number];
        places[i] = (uint32_t)(minutia->x / WH_PLACE_UNIT) << WH_PLACE_X_SHIFT |
                    (uint32_t)(minutia->y / WH_PLACE_UNIT) << WH_PLACE_Y_SHIFT | minutia->angle;

        wh_neighbour near[WH_MAX_NEIGHBOURS];
        const int count =
            wh_sites_near(&sites, wh_position(minutia), WH_SKETCH_RADIUS, number, near);
        for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k++) {
            const int cell = k < count ? cell_of(minutia, &features->minutiae[near[k].number],
                                                 sqrtf(near[k].distance_squared))
                                       : WH_SKETCH_NO_CELL;
            sketches[i].cells[k] = (uint16_t)(cell * WH_SKETCH_STRIDE);
        }
    }
    wh_sites_release(&sites);
    return true;
}
