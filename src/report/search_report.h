/* The sections of a search report. */
#ifndef WH_REPORT_SEARCH_REPORT_H
#define WH_REPORT_SEARCH_REPORT_H

#include "report/html.h"
#include "report/svg_figure.h"
#include "whorl/marks.h"

typedef struct wh_report_context {
    whorl_gallery *gallery;
    const whorl_case_report *search;
    wh_writer *out;

    whorl_mark_query place; /* of the probe; it borrows from the next three */
    whorl_sha256 pixels;
    whorl_extent extent;
    whorl_point box[WHORL_BOX_CORNERS];
    whorl_marks *marks;
    const whorl_mark *mark; /* or NULL */

    whorl_found_marks found; /* in the probe, if the search separated them */

    const whorl_candidate *chosen; /* NULL without candidates, and then so is all that follows */
    size_t rank;
    whorl_template *features;
    whorl_image *image;    /* or NULL */
    bool image_unreadable; /* it was kept, but its file is gone or damaged */
} wh_report_context;

/* search_facts.c */
void wh_search_report_latent(const wh_report_context *context);
whorl_status wh_search_report_candidate(const wh_report_context *context, whorl_error *error);
void wh_search_report_scope(const wh_report_context *context);
void wh_search_report_markup(const wh_report_context *context);
whorl_status wh_search_report_settings(const wh_report_context *context, whorl_error *error);

/* search_tables.c */
void wh_search_report_candidates(const wh_report_context *context);
void wh_search_report_pairs(const wh_report_context *context);

/* search_decisions.c: the disputes, with the decision in force on the chosen candidate; and every
 * decision that is, or may be, on the mark. */
whorl_status wh_search_report_standing(const wh_report_context *context, whorl_error *error);
whorl_status wh_search_report_decisions(const wh_report_context *context, whorl_error *error);

#endif
