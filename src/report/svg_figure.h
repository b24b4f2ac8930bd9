/* The figures of a report, as SVG within its page. An image keeps its own pixels and greys,
 * and the browser turns it; the marks are drawn over it, so they print sharply. */
#ifndef WH_REPORT_SVG_FIGURE_H
#define WH_REPORT_SVG_FIGURE_H

#include "base/writer.h"
#include "report/pair_markers.h"

/* Scales and moves aligned views so that the pairs fill a figure; both prints do, if they are few.
 */
void wh_figure_frame(wh_view views[WH_SIDES], const whorl_match *match);

/* One side of a match with its pairs numbered. */
whorl_status wh_figure_marked(wh_writer *out, const wh_view views[WH_SIDES],
                              const whorl_match *match, enum wh_side side, whorl_error *error);

/* The same for a page with several, which their ids tell apart. */
whorl_status wh_figure_paired(wh_writer *out, const wh_view views[WH_SIDES],
                              const whorl_match *match, enum wh_side side, const char *id,
                              whorl_error *error);

/* For a caption: how the view is turned and mirrored, if it is. */
void wh_figure_pose(wh_writer *out, const wh_view *view);

/* wh_figure_marked without marks. It refers to that figure's image, which must be on the page. */
void wh_figure_bare(wh_writer *out, const wh_view *view, enum wh_side side);

/* All of a print as it was handed in, with its region and minutiae. */
whorl_status wh_figure_whole(wh_writer *out, whorl_pictured_print print, const whorl_region *region,
                             whorl_error *error);

/* The same of the region alone, if there is one. */
whorl_status wh_figure_region(wh_writer *out, whorl_pictured_print print,
                              const whorl_region *region, const char *id, whorl_error *error);

#endif
