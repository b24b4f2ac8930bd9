/* The minutiae of a match, marked alike on both of its prints. */
#ifndef WH_REPORT_PAIR_MARKS_H
#define WH_REPORT_PAIR_MARKS_H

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

/* Pair i gets one colour and the number i + 1 on both sides; other minutiae are faint. */
void wh_draw_pair_marks(const wh_view views[WH_SIDES], const whorl_match *match);

#endif
