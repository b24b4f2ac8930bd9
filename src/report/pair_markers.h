/* The minutiae of a match, marked alike on both of its prints. */
#ifndef WH_REPORT_PAIR_MARKERS_H
#define WH_REPORT_PAIR_MARKERS_H

#include "report/view.h"

enum wh_side {
    WH_PROBE_SIDE,
    WH_PRINT_SIDE,
    WH_SIDES,
};

static inline int wh_paired_minutia(const whorl_match *match, size_t pair, enum wh_side side)
{
    return side == WH_PROBE_SIDE ? match->pairs[pair].probe : match->pairs[pair].print;
}

/* Views at a scale of 1 in which the probe lies as the print does. The middle of the paired
 * minutiae, or of all if none is paired, lands on the origin. */
whorl_status wh_align_views(whorl_pictured_print probe, whorl_pictured_print print,
                            const whorl_match *match, wh_view views[WH_SIDES], whorl_error *error);

/* In canvas pixels. */
#define WH_PAIRED_RADIUS 6.5f
#define WH_UNPAIRED_RADIUS 4.5f
#define WH_BADGE_RADIUS 10.5f

enum {
    WH_MAX_BADGES = 200 /* more would hide the print */
};

/* A badge keeps the same offset from its minutia on both sides, for the eye to find it there. */
typedef struct wh_badge_plan {
    int count;
    wh_spot marks[WH_SIDES][WH_MAX_BADGES];
    wh_spot ticks[WH_SIDES][WH_MAX_BADGES];
    wh_spot offsets[WH_MAX_BADGES];
} wh_badge_plan;

void wh_plan_badges(const wh_view views[WH_SIDES], const whorl_match *match, wh_badge_plan *plan);

/* Pair i gets one colour and the number i + 1 on both sides; other minutiae are faint. */
void wh_draw_pair_markers(const wh_view views[WH_SIDES], const whorl_match *match);

#endif
