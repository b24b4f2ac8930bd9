/* An examiner's analysis of a mark, and the mark's image as that analysis has it. */
#ifndef WH_EXAMINATION_ANALYSES_H
#define WH_EXAMINATION_ANALYSES_H

#include "examination/cases.h"
#include "examination/documents.h"

/* analyses.c. In a transaction: the saved analysis. Without one it is what a latent's markup says,
 * unless the actor is reviewing, or else blank. The caller lets go of it, after a failure too. */
whorl_status wh_analysis_load(const whorl_gallery *gallery, const wh_mark_access *access,
                              json_t **analysis, whorl_error *error);

/* mark_probe.c */

/* It starts zeroed, cannot be moved, and is closed after a failure too. */
typedef struct wh_mark_probe {
    wh_mark_access access;
    wh_arena arena;
    json_t *analysis;
    whorl_image_source source;
    whorl_region region;

    whorl_print drawn; /* these two once it is decoded */
    whorl_probe_input input;
    whorl_markup *markup; /* once it is extracted */
} wh_mark_probe;

/* With the actor's analysis, in a transaction of its own. */
whorl_status wh_mark_probe_open(whorl_gallery *gallery, int64_t mark, unsigned needs,
                                wh_mark_probe *probe, whorl_error *error);

/* In a transaction, whoever asks: with the first examiner's frozen analysis, if there is one. The
 * access says whether there is. */
whorl_status wh_mark_probe_of_record(const whorl_gallery *gallery, int64_t mark,
                                     wh_mark_probe *probe, whorl_error *error);

typedef enum wh_minutiae_choice {
    WH_AUTOMATIC_MINUTIAE,
    WH_MARKED_MINUTIAE,   /* if there are enough */
    WH_SEARCHED_MINUTIAE, /* as the analysis says */
} wh_minutiae_choice;

/* These need no transaction. Extracting is spared if it was done so before. `how` may be NULL. */
whorl_status wh_mark_probe_decode(const whorl_gallery *gallery, wh_mark_probe *probe,
                                  wh_minutiae_choice choice, whorl_progress progress,
                                  whorl_error *error);
whorl_status wh_mark_probe_extract(whorl_gallery *gallery, wh_mark_probe *probe,
                                   wh_minutiae_choice choice, const whorl_extract_options *how,
                                   whorl_error *error);

/* An extracted one, for searching. It borrows everything, and is not freed. */
whorl_probe_input wh_mark_probe_input(const wh_mark_probe *probe);

void wh_mark_probe_close(wh_mark_probe *probe);

#endif
