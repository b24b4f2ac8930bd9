/* Templates made directly, by scattering minutiae along a ridge flow. */
#include "base/error.h"
#include "synth/flow.h"
#include "template/template.h"
#include "whorl/synth.h"

enum {
    MARGIN = 16,    /* pixels of paper around the finger */
    CELL = 4,       /* pixels to a side of a cell of the occupancy grid */
    KEEP_CLEAR = 2, /* cells around a minutia where no other may lie */
};

/* Square pixels to a minutia. */
static const float DENSEST = 1800;
static const float SPARSEST = 2500;
static const float OUTLINE_AREA = 4.14f; /* in finger units */

static const float RIDGE_PERIOD = 9;
static const float FAR_DENSITY = 0.35f;    /* relative to that at a core or delta */
static const float CROWDED_RADIUS = 0.22f; /* finger units */
static const float PAIRED_SHARE = 0.12f;   /* minutiae that lie beside the one before */
static const float PAIR_REACH = 20;        /* pixels */
static const float STRONGEST_BIAS = 0.38f;
static const float DIRECTION_NOISE = 0.12f; /* radians */

typedef struct scatter {
    wh_random random;
    wh_finger_flow flow;
    float area_each; /* square pixels to a minutia */
    float unit;      /* pixels to a finger unit */
    int width, height;
    int columns;
    uint8_t *taken; /* the occupancy grid */
} scatter;

static bool chance(scatter *s, float probability)
{
    return wh_random_between(&s->random, 0, 1) < probability;
}

static wh_xy propose_anywhere(scatter *s)
{
    for (;;) {
        wh_xy place = {wh_random_between(&s->random, -1, 1), 0};
        place.y = wh_random_between(&s->random, -WH_FINGER_ASPECT, WH_FINGER_ASPECT);
        const float remoteness =
            wh_finger_flow_clearance(&s->flow, place) / wh_square(CROWDED_RADIUS);
        if (chance(s, FAR_DENSITY + (1 - FAR_DENSITY) / (1 + remoteness)))
            return place;
    }
}

static wh_xy propose_beside(scatter *s, wh_xy place)
{
    const float reach = PAIR_REACH / s->unit;
    place.x += wh_random_between(&s->random, -reach, reach);
    place.y += wh_random_between(&s->random, -reach, reach);
    return place;
}

/* Puts the minutia at `place`, unless that is off the finger or too near another. */
static bool claim(scatter *s, wh_xy place, wh_minutia *minutia)
{
    if (wh_finger_outline(place) > 1 || fabsf(place.x) > 1 || fabsf(place.y) > WH_FINGER_ASPECT)
        return false;
    minutia->x = (int16_t)(MARGIN + (1 + place.x) * s->unit);
    minutia->y = (int16_t)(MARGIN + (WH_FINGER_ASPECT - place.y) * s->unit);
    uint8_t *cell = &s->taken[minutia->y / CELL * s->columns + minutia->x / CELL];
    if (*cell)
        return false;
    for (int row = -KEEP_CLEAR; row <= KEEP_CLEAR; row++)
        for (int column = -KEEP_CLEAR; column <= KEEP_CLEAR; column++)
            cell[row * s->columns + column] = 1;
    return true;
}

/* A minutia points to the side with one ridge more. Where ridges fan out, spread / period new ones
 * must start in each square pixel, and so that many more minutiae point outward than inward. */
static uint8_t choose_angle(scatter *s, wh_xy place)
{
    const float direction = wh_finger_flow_direction(&s->flow, place);
    const float spread = wh_finger_flow_spread(&s->flow, place, direction) / s->unit;
    const float surplus = spread / RIDGE_PERIOD * s->area_each;
    const bool forward = chance(s, 0.5f + wh_clampf(surplus / 2, -STRONGEST_BIAS, STRONGEST_BIAS));
    const float noise = wh_random_between(&s->random, -DIRECTION_NOISE, DIRECTION_NOISE);
    return wh_angle_from_radians(direction + noise + (forward ? 0 : WH_PI));
}

static void scatter_minutiae(scatter *s, whorl_template *features)
{
    wh_xy place = {0, 0};
    for (int i = 0; i < features->minutia_count; i++) {
        wh_minutia *minutia = &features->minutiae[i];
        const wh_xy previous = place;
        do
            place = chance(s, PAIRED_SHARE) ? propose_beside(s, previous) : propose_anywhere(s);
        while (!claim(s, place, minutia));
        minutia->angle = choose_angle(s, place);
        minutia->type = chance(s, 0.55f) ? WHORL_MINUTIA_ENDING : WHORL_MINUTIA_BIFURCATION;
        /* Prints are clearest in the middle. */
        minutia->quality = (uint8_t)(wh_random_between(&s->random, 55, WH_MAX_QUALITY) -
                                     30 * wh_square(wh_finger_outline(place)));
    }
}

whorl_status whorl_synth_template(uint64_t seed, uint64_t finger, int minutiae,
                                  whorl_template **result, whorl_error *error)
{
    *result = NULL;
    if (minutiae < WHORL_MIN_MINUTIAE || minutiae > WHORL_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a finger has %d to %d minutiae, not %d",
                       WHORL_MIN_MINUTIAE, WHORL_MAX_MINUTIAE, minutiae);

    scatter s = {.random = wh_random_stream(seed, finger)};
    s.flow = wh_finger_flow_random(&s.random);
    s.area_each = wh_random_between(&s.random, DENSEST, SPARSEST);
    s.unit = sqrtf((float)minutiae * s.area_each / OUTLINE_AREA);
    s.width = 2 * (wh_round(s.unit) + MARGIN);
    s.height = 2 * (wh_round(s.unit * WH_FINGER_ASPECT) + MARGIN);
    s.columns = s.width / CELL + 1;
    s.taken = calloc((size_t)s.height / CELL + 1, (size_t)s.columns);
    if (!s.taken)
        return wh_fail_memory(error);

    const whorl_status status = wh_template_new((size_t)minutiae, 0, 0, result, error);
    if (status == WHORL_OK) {
        (*result)->origin = WHORL_ORIGIN_SYNTHETIC;
        (*result)->source_width = s.width;
        (*result)->source_height = s.height;
        scatter_minutiae(&s, *result);
    }
    free(s.taken);
    return status;
}
