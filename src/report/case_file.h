/* The sections of the report on a whole case. */
#ifndef WH_REPORT_CASE_FILE_H
#define WH_REPORT_CASE_FILE_H

#include "examination/analyses.h"
#include "report/html.h"

/* One mark, with all that the report says of it. */
typedef struct wh_reported_mark {
    const json_t *summary, *image; /* from the case's view */
    json_t *decisions;
    json_t *record; /* who froze its analysis, when, and what that said; or null */
} wh_reported_mark;

/* A person is named only if they stand identified, or were compared by name. */
bool wh_report_names(const json_t *decisions, const json_t *decision);

/* case_file_marks.c */
void wh_report_outcome(wh_writer *out, const wh_reported_mark *mark);
whorl_status wh_report_mark(whorl_gallery *gallery, wh_writer *out, const wh_reported_mark *mark,
                            whorl_error *error);

/* case_file_figures.c. The probe is decoded. The second draws a decision's basis. */
whorl_status wh_report_mark_figure(wh_writer *out, const wh_mark_probe *probe, whorl_error *error);
whorl_status wh_report_pairs(whorl_gallery *gallery, wh_writer *out, const wh_mark_probe *probe,
                             const json_t *decision, whorl_error *error);

/* A member's text, or a dash for none. The second spells "left_loop" as "left loop". */
void wh_html_member(wh_writer *out, const json_t *object, const char *key);
void wh_html_word(wh_writer *out, const json_t *object, const char *key);

#endif
