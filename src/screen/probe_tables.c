#include "screen/probe_tables.h"

#include <string.h>

#include "os/heap.h"
#include "screen/lane_weights.h"

/* A few minutiae too many are left out, rather than given a panel of their own. */
static const int SPARE_MINUTIAE[WH_SCREEN_BASES] = {[WH_BY_SKETCHES] = 8, [WH_BY_CODES] = 16};
/* A panel prefers minutiae that are sure and, beyond this distance, near its middle. */
static const float COMPACT_PIXELS = 100;
static const float CONFIDENCE_POWER = 2;

/* The pixels of error that cost one vote, by direction and distance from the anchor. */
static const float ALONG_PIXELS = 1.01f;
static const float ALONG_GROWTH = 0.0039f;
static const float ACROSS_PIXELS = 1.01f;
static const float ACROSS_GROWTH = 0.017f;

static const float FARTHEST_VOTER = 2048; /* pixels from the anchor */

/* With e times the minutiae, a non-mate gains this many votes times the root of the lanes in use.
 * Prints smaller than the least are allowed no more than it. */
static const float CHANCE_VOTES = 1.4f;
static const int LEAST_PRINT = 16;

typedef struct member {
    int number;
    float order;
} member;

static int compare_members(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;
    return a->order != b->order ? WH_ORDER(a->order, b->order) : a->number - b->number;
}

static int16_t fraction(float value)
{
    const int steps = wh_round(value * (1 << WH_FRACTION_BITS));
    return (int16_t)(wh_clamp(steps, -INT16_MAX, INT16_MAX) | 1);
}

static void view_lane(wh_point expected, int lane, wh_anchor_view *view)
{
    const float length = hypotf(expected.x, expected.y);
    if (length > FARTHEST_VOTER) {
        view->length[lane] = INT16_MAX;
        return;
    }
    const wh_point unit =
        length > 0 ? (wh_point){expected.x / length, expected.y / length} : (wh_point){1, 0};
    const float along = ALONG_PIXELS + ALONG_GROWTH * length;
    const float across = ACROSS_PIXELS + ACROSS_GROWTH * length;
    view->along_x[lane] = fraction(unit.x / along);
    view->along_y[lane] = fraction(unit.y / along);
    view->length[lane] = (int16_t)wh_round(length / along);
    view->across_x[lane] = fraction(-unit.y / across);
    view->across_y[lane] = fraction(unit.x / across);
}

static void fill_panel(const whorl_probe *probe, const member *members, int count, wh_panel *panel)
{
    const wh_minutia *minutiae = probe->descriptors.minutiae;
    wh_panel_geometry *geometry = &panel->geometry;
    geometry->max_turn = wh_probe_max_turn(probe);
    for (int angle = 0; angle < WH_TURN; angle++) {
        geometry->cosines[angle] = fraction(cosf(wh_angle_radians(angle)));
        geometry->sines[angle] = fraction(sinf(wh_angle_radians(angle)));
    }
    for (int size = 0; size <= WH_WINDOW; size++)
        geometry->allowances[size] =
            (uint16_t)wh_round(CHANCE_VOTES * sqrtf((float)count) *
                               logf(WH_WINDOW / wh_maxf((float)size, (float)LEAST_PRINT)));
    panel->lane_count = count;
    for (int anchor = 0; anchor < count; anchor++) {
        const wh_minutia *minutia = &minutiae[members[anchor].number];
        const wh_frame frame = wh_frame_of(minutia);
        geometry->angles[anchor] = wh_probe_heading(probe, members[anchor].number);
        panel->numbers[anchor] = (uint16_t)members[anchor].number;
        for (int lane = 0; lane < count; lane++)
            view_lane(wh_frame_enter(&frame, wh_position(&minutiae[members[lane].number])), lane,
                      &geometry->views[anchor]);
    }
    if (panel->basis == WH_BY_CODES)
        wh_weigh_codes(probe->descriptors.features.embeddings, panel);
    else
        wh_weigh_sketches(&probe->descriptors, panel);
    /* No pair can agree with an anchor in an unused lane. */
    for (int anchor = count; anchor < WH_LANES; anchor++)
        for (int lane = 0; lane < WH_LANES; lane++)
            geometry->views[anchor].length[lane] = INT16_MAX;
}

/* Sorts along whichever axis the members spread wider. */
static void sort_lengthwise(const wh_minutia *minutiae, member *members, int count)
{
    wh_point low = {INFINITY, INFINITY};
    wh_point high = {0};
    for (int i = 0; i < count; i++) {
        const wh_point at = wh_position(&minutiae[members[i].number]);
        low = (wh_point){wh_minf(low.x, at.x), wh_minf(low.y, at.y)};
        high = (wh_point){wh_maxf(high.x, at.x), wh_maxf(high.y, at.y)};
    }
    for (int i = 0; i < count; i++) {
        const wh_point at = wh_position(&minutiae[members[i].number]);
        members[i].order = high.x - low.x > high.y - low.y ? at.x : at.y;
    }
    qsort(members, (size_t)count, sizeof *members, compare_members);
}

/* Lists every minutia, those that best suit a panel at `middle` first. */
static void sort_around(const wh_descriptors *descriptors, wh_point middle, member *members)
{
    for (int i = 0; i < descriptors->count; i++) {
        const wh_minutia *minutia = &descriptors->minutiae[i];
        const float remoteness =
            wh_square(COMPACT_PIXELS) + wh_distance_squared(wh_position(minutia), middle);
        members[i] = (member){i, remoteness / powf(wh_confidence(minutia), CONFIDENCE_POWER)};
    }
    qsort(members, (size_t)descriptors->count, sizeof *members, compare_members);
}

static wh_point middle_of(const wh_minutia *minutiae, const member *members, int count)
{
    wh_point sum = {0};
    float total = 0;
    for (int i = 0; i < count; i++) {
        const wh_minutia *minutia = &minutiae[members[i].number];
        const float weight = wh_square(wh_confidence(minutia));
        sum = (wh_point){sum.x + weight * (float)minutia->x, sum.y + weight * (float)minutia->y};
        total += weight;
    }
    return (wh_point){sum.x / total, sum.y / total};
}

/* Each panel's share is cut off one end of what is left, so that it is compact enough to be rigid.
 */
static void place_panels(const whorl_probe *probe, member *members, int count, wh_point *middles)
{
    const wh_descriptors *descriptors = &probe->descriptors;
    sort_around(descriptors, probe->points.centre, members);
    int left = wh_min(descriptors->count, count * WH_LANES);
    for (int i = 0; i < count; i++) {
        const int taken = left / (count - i);
        sort_lengthwise(descriptors->minutiae, members, left);
        middles[i] = middle_of(descriptors->minutiae, members, taken);
        members += taken;
        left -= taken;
    }
}

static int panel_count(int probe_minutiae, wh_screen_basis basis)
{
    return wh_clamp((probe_minutiae - SPARE_MINUTIAE[basis] + WH_LANES - 1) / WH_LANES, 1,
                    WH_MAX_PANELS);
}

bool wh_probe_tables_init(wh_probe_tables *tables, const whorl_probe *probe, wh_screen_basis basis)
{
    const wh_descriptors *descriptors = &probe->descriptors;
    tables->count = panel_count(descriptors->count, basis);
    tables->panels = wh_aligned_alloc(_Alignof(wh_panel), (size_t)tables->count * sizeof(wh_panel));
    member *members = malloc((size_t)descriptors->count * sizeof *members);
    if (!tables->panels || !members) {
        free(members);
        return false;
    }
    memset(tables->panels, 0, (size_t)tables->count * sizeof(wh_panel));

    /* Lanes cost the same full or empty, so panels overlap to fill them. */
    wh_point middles[WH_MAX_PANELS];
    place_panels(probe, members, tables->count, middles);
    for (int i = 0; i < tables->count; i++) {
        tables->panels[i].basis = basis;
        sort_around(descriptors, middles[i], members);
        fill_panel(probe, members, wh_min(descriptors->count, WH_LANES), &tables->panels[i]);
    }
    free(members);
    return true;
}

void wh_probe_tables_free(wh_probe_tables *tables)
{
    wh_aligned_free(tables->panels);
    *tables = (wh_probe_tables){0};
}
