/* What the actor may see of a case, an image or a mark, and do to it. All need a transaction. */
#ifndef WH_EXAMINATION_ACCESS_H
#define WH_EXAMINATION_ACCESS_H

#include "casework/views.h"
#include "whorl/examination.h"

/* These may be combined. */
enum wh_need {
    WH_TO_READ = 0,
    WH_TO_CHANGE = 1,    /* the case must be open */
    WH_AS_REVIEWER = 2,  /* holding a review of the mark will do, though the case is withheld */
    WH_AFTER_FREEZE = 4, /* the actor's analysis must be frozen */
    WH_TO_SCORE = 8,
};

whorl_status wh_reach_case(const whorl_gallery *gallery, int64_t number, unsigned needs,
                           whorl_error *error);

/* Gives the image's case. */
whorl_status wh_reach_image(const whorl_gallery *gallery, int64_t image, unsigned needs,
                            int64_t *case_number, whorl_error *error);

/* Numbers that do not apply are 0. */
typedef struct wh_mark_access {
    int64_t mark, image, case_number;
    int64_t analysis, version; /* the actor's */
    bool frozen;
    bool reviewing; /* the actor holds a review of it */
    bool blind;     /* and is shown nothing else of the case */
} wh_mark_access;

whorl_status wh_reach_mark(const whorl_gallery *gallery, int64_t mark, unsigned needs,
                           wh_mark_access *access, whorl_error *error);

/* WHORL_ERR_CONFLICT unless `given` is the version that is stored. `what` is "the analysis". */
whorl_status wh_check_version(const char *what, int64_t given, int64_t stored, whorl_error *error);

/* Notes a change for the log, which gets numbers and digests, but nothing that was typed. These
 * take over `details`. */
whorl_status wh_log_case(const whorl_gallery *gallery, const char *kind, int64_t case_number,
                         json_t *details, whorl_error *error);
whorl_status wh_log_mark(const whorl_gallery *gallery, const char *kind,
                         const wh_mark_access *access, json_t *details, whorl_error *error);

/* One line of UTF-8, which may be empty, or NULL. */
whorl_status wh_check_line(const char *what, const char *text, whorl_error *error);

#endif
