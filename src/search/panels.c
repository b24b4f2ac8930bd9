#include "search/panels.h"

#include <string.h>

#include "index/sketcher.h"
#include "match/neighbours.h"

/* A cell's weight is the log odds that a mate, rather than a stranger, has a neighbour there. */
static const float STEPS_PER_NAT = 7;
static const float UNEXPLAINED_ODDS = 0.4f; /* where the probe has no neighbour */
static const float PEAK_ODDS = 20;          /* right on one, close to the centre */
static const float SPREAD_PIXELS = 5;
static const float SPREAD_GROWTH = 0.05f;
static const float SPREAD_ANGLE = WH_TURN / 20.0f;
static const float OUTLINE_RAMP = 16; /* pixels over which the probe's knowledge fades */
static const float MAX_DEVIATIONS = 3.5f;

/* The pixels of error that cost one vote, by direction and distance from the anchor. */
static const float ALONG_PIXELS = 1.01f;
static const float ALONG_GROWTH = 0.004f;
static const float ACROSS_PIXELS = 1.01f;
static const float ACROSS_GROWTH = 0.014f;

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

static void weigh_lane(const wh_shape *shape, int number, int lane, wh_panel *panel)
{
    const wh_minutia *centre = &shape->minutiae[number];
    const wh_frame frame = wh_frame_of(centre);
    wh_neighbour near[WH_MAX_NEIGHBOURS];
    const int near_count =
        wh_sites_near(&shape->sites, frame.origin, WH_SKETCH_RADIUS + OUTLINE_RAMP, number, near);
    float by_direction[WH_MAX_NEIGHBOURS][WH_SKETCH_DIRECTIONS];
    for (int i = 0; i < near_count; i++) {
        for (int direction = 0; direction < WH_SKETCH_DIRECTIONS; direction++) {
            const int heading = centre->angle + direction * WH_TURN / WH_SKETCH_DIRECTIONS;
            const float off = (float)wh_angle_gap(heading, shape->minutiae[near[i].number].angle);
            by_direction[i][direction] = expf(-wh_square(off / SPREAD_ANGLE) / 2);
        }
    }

    for (int spot = 0; spot < WH_SKETCH_SPOTS; spot++) {
        const wh_point at = wh_frame_leave(&frame, wh_sketch_spot_centre(spot));
        const float known =
            wh_clampf(0.5f + wh_outline_depth(&shape->outline, at) / OUTLINE_RAMP, 0, 1);
        float odds[WH_SKETCH_DIRECTIONS];
        for (int direction = 0; direction < WH_SKETCH_DIRECTIONS; direction++)
            odds[direction] = 1 - known * (1 - UNEXPLAINED_ODDS);
        for (int i = 0; i < near_count; i++) {
            const float spread = SPREAD_PIXELS + SPREAD_GROWTH * sqrtf(near[i].distance_squared);
            const float off =
                wh_distance_squared(at, wh_position(&shape->minutiae[near[i].number])) /
                wh_square(spread);
            if (off > wh_square(MAX_DEVIATIONS))
                continue;
            const float peak = PEAK_ODDS * SPREAD_PIXELS / spread * expf(-off / 2);
            for (int direction = 0; direction < WH_SKETCH_DIRECTIONS; direction++)
                odds[direction] += peak * by_direction[i][direction];
        }
        for (int direction = 0; direction < WH_SKETCH_DIRECTIONS; direction++)
            panel->weights[spot * WH_SKETCH_DIRECTIONS + direction][lane] = (uint8_t)wh_clamp(
                WH_NEUTRAL_WEIGHT + wh_round(STEPS_PER_NAT * logf(odds[direction])), 0,
                WH_MAX_WEIGHT);
    }
    panel->weights[WH_SKETCH_NO_CELL][lane] = WH_NEUTRAL_WEIGHT;
}

static int16_t fraction(float value)
{
    return (int16_t)wh_clamp(wh_round(value * (1 << WH_FRACTION_BITS)), -INT16_MAX, INT16_MAX);
}

static void view_lane(wh_point expected, int lane, wh_anchor_view *view)
{
    const float length = hypotf(expected.x, expected.y);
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
    const wh_minutia *minutiae = probe->shape.minutiae;
    wh_panel_geometry *geometry = &panel->geometry;
    geometry->max_turn = wh_probe_max_turn(probe);
    for (int angle = 0; angle < WH_TURN; angle++) {
        geometry->cosines[angle] = fraction(cosf(wh_angle_radians(angle)));
        geometry->sines[angle] = fraction(sinf(wh_angle_radians(angle)));
    }
    for (int anchor = 0; anchor < count; anchor++) {
        const wh_minutia *minutia = &minutiae[members[anchor].number];
        const wh_frame frame = wh_frame_of(minutia);
        geometry->angles[anchor] = wh_probe_heading(probe, members[anchor].number);
        weigh_lane(&probe->shape, members[anchor].number, anchor, panel);
        for (int lane = 0; lane < count; lane++)
            view_lane(wh_frame_enter(&frame, wh_position(&minutiae[members[lane].number])), lane,
                      &geometry->views[anchor]);
    }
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

bool wh_panels_init(wh_panels *panels, const whorl_probe *probe)
{
    const wh_shape *shape = &probe->shape;
    int count = wh_min(shape->count, WH_MAX_PANELS * WH_LANES);
    panels->count = (count + WH_LANES - 1) / WH_LANES;
    panels->panels = aligned_alloc(_Alignof(wh_panel), (size_t)panels->count * sizeof(wh_panel));
    member *members = malloc((size_t)shape->count * sizeof *members);
    if (!panels->panels || !members) {
        free(members);
        return false;
    }
    memset(panels->panels, 0, (size_t)panels->count * sizeof(wh_panel));

    /* Of too many minutiae, the central and clear ones are screened. */
    for (int i = 0; i < shape->count; i++)
        members[i] = (member){
            i, wh_distance_squared(wh_position(&shape->minutiae[i]), probe->points.centre) /
                   wh_square(wh_confidence(&shape->minutiae[i]))};
    qsort(members, (size_t)shape->count, sizeof *members, compare_members);

    /* Each panel is cut off one end of what is left, so that it is compact enough to be rigid. */
    member *rest = members;
    for (int i = 0; i < panels->count; i++) {
        const int taken = count / (panels->count - i);
        sort_lengthwise(shape->minutiae, rest, count);
        fill_panel(probe, rest, taken, &panels->panels[i]);
        rest += taken;
        count -= taken;
    }
    free(members);
    return true;
}
