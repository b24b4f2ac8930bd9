/* A mark's minutiae, cut from a synthetic template. */
#include "base/error.h"
#include "synth/warp.h"
#include "template/template.h"
#include "whorl/synth.h"

enum {
    MARGIN = 32,      /* pixels of paper around the mark */
    FALSE_ONE_IN = 8, /* every eighth minutia is not on the finger */
};

static const float STRETCH = 4;          /* pixels */
static const float PLACE_JITTER = 1.8f;  /* pixels, one standard deviation */
static const float ANGLE_JITTER = 0.07f; /* radians, likewise */
static const float FALSE_OFFSET = 18;    /* pixels, likewise */

static wh_xy place_of(const wh_minutia *minutia)
{
    return (wh_xy){minutia->x, minutia->y};
}

static int by_distance_from_origin(const void *left, const void *right)
{
    const wh_minutia *a = left;
    const wh_minutia *b = right;
    const int order = WH_ORDER(a->x * a->x + a->y * a->y, b->x * b->x + b->y * b->y);
    return order ? order
                 : WH_ORDER(a->x * WH_MAX_COORDINATE + a->y, b->x * WH_MAX_COORDINATE + b->y);
}

static void shift(whorl_template *features, int dx, int dy)
{
    for (int i = 0; i < features->minutia_count; i++) {
        features->minutiae[i].x = (int16_t)(features->minutiae[i].x + dx);
        features->minutiae[i].y = (int16_t)(features->minutiae[i].y + dy);
    }
}

/* Leaves the `kept` minutiae nearest to one of them, which becomes the origin. */
static void keep_neighbours(whorl_template *features, int kept, wh_random *random)
{
    const wh_minutia centre = features->minutiae[wh_random_below(random, features->minutia_count)];
    shift(features, -centre.x, -centre.y);
    qsort(features->minutiae, (size_t)features->minutia_count, sizeof(wh_minutia),
          by_distance_from_origin);
    features->minutia_count = kept;
}

static void displace(wh_minutia *minutia, const wh_warp *warp, bool is_false, wh_random *random)
{
    const float angle = wh_angle_radians(minutia->angle) + ANGLE_JITTER * wh_random_normal(random);
    const wh_xy base = wh_warp_point(warp, place_of(minutia));
    const wh_xy tip = wh_warp_point(
        warp, (wh_xy){(float)minutia->x + cosf(angle), (float)minutia->y - sinf(angle)});
    const float jitter = is_false ? FALSE_OFFSET : PLACE_JITTER;
    minutia->x = (int16_t)wh_round(base.x + jitter * wh_random_normal(random));
    minutia->y = (int16_t)wh_round(base.y + jitter * wh_random_normal(random));
    /* A false minutia still follows the ridges. */
    minutia->angle =
        (uint8_t)(wh_angle_of(tip.x - base.x, tip.y - base.y) + (is_false ? WH_HALF_TURN : 0));
}

static void fit_page(whorl_template *features)
{
    wh_xy low = place_of(&features->minutiae[0]);
    wh_xy high = low;
    for (int i = 1; i < features->minutia_count; i++) {
        const wh_xy place = place_of(&features->minutiae[i]);
        low = (wh_xy){wh_minf(low.x, place.x), wh_minf(low.y, place.y)};
        high = (wh_xy){wh_maxf(high.x, place.x), wh_maxf(high.y, place.y)};
    }
    shift(features, MARGIN - (int)low.x, MARGIN - (int)low.y);
    features->source_width = (int)(high.x - low.x) + 2 * MARGIN;
    features->source_height = (int)(high.y - low.y) + 2 * MARGIN;
}

whorl_status whorl_synth_markup(uint64_t seed, uint64_t finger, int minutiae, int kept,
                                whorl_template **result, whorl_error *error)
{
    *result = NULL;
    if (kept < WHORL_MIN_MINUTIAE || kept > minutiae)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a mark keeps %d to %d minutiae, not %d",
                       WHORL_MIN_MINUTIAE, minutiae, kept);
    WH_TRY(whorl_synth_template(seed, finger, minutiae, result, error));

    whorl_template *mark = *result;
    wh_random random = wh_random_stream(~seed, finger);
    keep_neighbours(mark, kept, &random);
    const wh_xy origin = {0, 0};
    const wh_warp warp = wh_warp_random(&random, origin, origin, WH_PI, STRETCH);
    for (int i = 0; i < kept; i++)
        displace(&mark->minutiae[i], &warp, (i + 1) % FALSE_ONE_IN == 0, &random);
    fit_page(mark);
    return WHORL_OK;
}
