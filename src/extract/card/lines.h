/* A sheet's printed lines, at a resolution too coarse to show ridges. */
#ifndef WH_EXTRACT_CARD_LINES_H
#define WH_EXTRACT_CARD_LINES_H

#include "enhance/plane.h"

/* The angle, within 45 degrees either way, at which most of them run level or upright. */
whorl_status wh_find_skew(const wh_plane *greys, double *angle, whorl_error *error);

/* Square planes in the frame of `angle`, with the sheet's middle at their own. They hold 1 on a
 * thin dark line, and otherwise 0. Free them after a failure too. */
typedef struct wh_lines {
    wh_plane level, upright;
} wh_lines;

whorl_status wh_find_lines(const wh_plane *greys, double angle, wh_lines *lines,
                           whorl_error *error);
void wh_lines_free(wh_lines *lines);

#endif
