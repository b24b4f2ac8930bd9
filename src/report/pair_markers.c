#include "report/pair_markers.h"

#include <stdio.h>

#include "base/error.h"
#include "image/stroke_font.h"

enum {
    BADGE_DIRECTIONS = 16,
};

/* In canvas pixels. */
static const float BADGE_DISTANCE = 18;
static const float BADGE_EDGE = 1.3f;
static const float DIGIT_HEIGHT = 9.5f;
static const float THREE_DIGIT_HEIGHT = 7;
static const float LINK_PEN = 1.3f;

static const wh_colour LINK = {29, 99, 230, 0.55f};
static const wh_colour UNPAIRED = {70, 90, 120, 0.55f};

/* Dark enough to carry white digits. */
static const wh_colour PAIR_COLOURS[] = {
    {220, 38, 38, 1},  {29, 99, 230, 1}, {14, 140, 70, 1},  {222, 104, 0, 1},
    {140, 58, 220, 1}, {0, 138, 165, 1}, {208, 36, 140, 1},
};

static wh_spot find_anchor(const whorl_template *features, const whorl_match *match,
                           enum wh_side side)
{
    const size_t count = match->pair_count ? match->pair_count : (size_t)features->minutia_count;
    wh_spot mean = {0};
    for (size_t i = 0; i < count; i++) {
        const int number = match->pair_count ? wh_paired_minutia(match, i, side) : (int)i;
        mean.x += (float)features->minutiae[number].x / (float)count;
        mean.y += (float)features->minutiae[number].y / (float)count;
    }
    return mean;
}

static bool belongs_to(const whorl_match *match, const whorl_template *probe,
                       const whorl_template *print)
{
    for (size_t i = 0; i < match->pair_count; i++)
        if (match->pairs[i].probe >= probe->minutia_count ||
            match->pairs[i].print >= print->minutia_count)
            return false;
    return isfinite(match->rotation);
}

whorl_status wh_align_views(whorl_pictured_print probe, whorl_pictured_print print,
                            const whorl_match *match, wh_view views[WH_SIDES], whorl_error *error)
{
    if (!belongs_to(match, probe.features, print.features))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the match is not one of these two templates");
    views[WH_PROBE_SIDE] = (wh_view){.print = probe,
                                     .scale = 1,
                                     .turn = (float)remainder(match->rotation, 360) * WH_PI / 180,
                                     .mirrored = match->mirrored};
    views[WH_PRINT_SIDE] = (wh_view){.print = print, .scale = 1};
    for (enum wh_side side = 0; side < WH_SIDES; side++)
        views[side].anchor = find_anchor(views[side].print.features, match, side);
    return WHORL_OK;
}

static wh_colour colour_of(size_t pair)
{
    return PAIR_COLOURS[pair % WH_COUNT(PAIR_COLOURS)];
}

static wh_spot moved(wh_spot spot, wh_spot offset)
{
    return (wh_spot){spot.x + offset.x, spot.y + offset.y};
}

static float overlap(wh_spot badge, wh_spot other, float radius)
{
    const float distance = sqrtf(wh_square(badge.x - other.x) + wh_square(badge.y - other.y));
    return wh_square(wh_maxf(WH_BADGE_RADIUS + BADGE_EDGE + radius - distance, 0));
}

/* How much a badge would hide of the marks, and of the badges placed before it. */
static float crowding(const wh_badge_plan *plan, int pair, wh_spot offset)
{
    float sum = 0;
    for (int side = 0; side < WH_SIDES; side++) {
        const wh_spot badge = moved(plan->marks[side][pair], offset);
        for (int i = 0; i < plan->count; i++) {
            sum += overlap(badge, plan->ticks[side][i], WH_PAIRED_RADIUS);
            if (i != pair) /* with a gap, so that it is plain whose badge this is */
                sum += overlap(badge, plan->marks[side][i], 2 * WH_PAIRED_RADIUS);
            if (i < pair)
                sum +=
                    overlap(badge, moved(plan->marks[side][i], plan->offsets[i]), WH_BADGE_RADIUS);
        }
    }
    return sum;
}

static void place_badge(wh_badge_plan *plan, int pair, float direction)
{
    float least = INFINITY;
    for (int i = 0; i < BADGE_DIRECTIONS; i++) {
        const float radians = direction + WH_PI + 2 * WH_PI * (float)i / BADGE_DIRECTIONS;
        const wh_spot offset = wh_step_from((wh_spot){0}, radians, BADGE_DISTANCE);
        const float cost = crowding(plan, pair, offset);
        if (cost < least) {
            least = cost;
            plan->offsets[pair] = offset;
        }
    }
}

void wh_plan_badges(const wh_view views[WH_SIDES], const whorl_match *match, wh_badge_plan *plan)
{
    plan->count = (int)wh_min_size(match->pair_count, WH_MAX_BADGES);
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        for (int i = 0; i < plan->count; i++) {
            const int number = wh_paired_minutia(match, (size_t)i, side);
            plan->marks[side][i] = wh_view_minutia(&views[side], number);
            plan->ticks[side][i] =
                wh_step_from(plan->marks[side][i], wh_view_direction(&views[side], number),
                             2 * WH_PAIRED_RADIUS);
        }
    }
    for (int i = 0; i < plan->count; i++)
        place_badge(plan, i, wh_view_direction(&views[WH_PRINT_SIDE], match->pairs[i].print));
}

/* As in a Gabriel graph: no third mark lies in the circle that has these two as its diameter. */
static bool are_neighbours(const wh_spot *marks, int count, int a, int b)
{
    for (int i = 0; i < count; i++) {
        const float along_x = (marks[a].x - marks[i].x) * (marks[b].x - marks[i].x);
        const float along_y = (marks[a].y - marks[i].y) * (marks[b].y - marks[i].y);
        if (along_x + along_y < 0)
            return false;
    }
    return true;
}

/* The same web on both sides shows at a glance how well the two patterns agree. */
static void draw_links(const wh_canvas *canvas, const wh_badge_plan *plan, enum wh_side side)
{
    for (int a = 0; a < plan->count; a++)
        for (int b = 0; b < a; b++)
            if (are_neighbours(plan->marks[WH_PRINT_SIDE], plan->count, a, b))
                wh_canvas_line(canvas, plan->marks[side][a], plan->marks[side][b], LINK_PEN, LINK);
}

static void draw_badge(const wh_canvas *canvas, wh_spot centre, int pair)
{
    char number[16];
    const float height =
        snprintf(number, sizeof number, "%d", pair + 1) < 3 ? DIGIT_HEIGHT : THREE_DIGIT_HEIGHT;
    wh_canvas_line(canvas, centre, centre, 2 * (WH_BADGE_RADIUS + BADGE_EDGE), WH_PAPER);
    wh_canvas_line(canvas, centre, centre, 2 * WH_BADGE_RADIUS, colour_of((size_t)pair));
    centre.x -= wh_text_width(number, height) / 2;
    wh_canvas_text(canvas, centre, number, height, WH_PAPER);
}

void wh_draw_pair_markers(const wh_view views[WH_SIDES], const whorl_match *match)
{
    wh_badge_plan plan = {0};
    wh_plan_badges(views, match, &plan);
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        const wh_view *view = &views[side];
        draw_links(&view->canvas, &plan, side);
        bool paired[WHORL_MAX_MINUTIAE] = {0};
        for (size_t i = 0; i < match->pair_count; i++)
            paired[wh_paired_minutia(match, i, side)] = true;
        for (int i = 0; i < view->print.features->minutia_count; i++)
            if (!paired[i])
                wh_view_draw_minutia(view, i, WH_UNPAIRED_RADIUS, UNPAIRED);
        for (size_t i = 0; i < match->pair_count; i++)
            wh_view_draw_minutia(view, wh_paired_minutia(match, i, side), WH_PAIRED_RADIUS,
                                 colour_of(i));
        for (int i = 0; i < plan.count; i++)
            draw_badge(&view->canvas, moved(plan.marks[side][i], plan.offsets[i]), i);
    }
}
