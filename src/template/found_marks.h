/* Which mark each part of a template belongs to. */
#ifndef WH_TEMPLATE_FOUND_MARKS_H
#define WH_TEMPLATE_FOUND_MARKS_H

#include "template/template.h"
#include "whorl/found_marks.h"

/* Marks are numbered from 1, best first; 0 is none. */
typedef struct wh_mark_labels {
    int count;
    int qualities[WHORL_MAX_FOUND_MARKS];
    uint8_t *of_minutiae, *of_cells;
} wh_mark_labels;

/* After a failure, too, the caller frees them. */
whorl_status wh_label_marks(const whorl_template *features, wh_mark_labels *labels,
                            whorl_error *error);
void wh_mark_labels_free(wh_mark_labels *labels);

/* One mark's minutiae, in their order, and its cells, all where they were. */
whorl_status wh_template_of_mark(const whorl_template *features, const wh_mark_labels *labels,
                                 int mark, whorl_template **result, whorl_error *error);

/* A probe's quality: that of its best mark, or else of its template. */
static inline int wh_best_quality(const whorl_template *features, const whorl_found_marks *marks)
{
    return marks->count ? marks->items[0].quality : whorl_template_describe(features).quality;
}

#endif
