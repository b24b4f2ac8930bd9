/* The rules for letting a record in. */
#ifndef WH_GALLERY_VALIDATE_H
#define WH_GALLERY_VALIDATE_H

#include "gallery/submit.h"

/* `what` starts the message: "the actor". A name is a text that is short and not empty. */
whorl_status wh_check_text(const char *what, const char *text, size_t limit, whorl_error *error);
whorl_status wh_check_utf8(const char *what, const char *text, whorl_error *error);
whorl_status wh_check_name(const char *what, const char *name, whorl_error *error);
whorl_status wh_check_id(const char *id, whorl_error *error);
whorl_status wh_check_finger(int position, int impression, whorl_error *error);

/* The collection and metadata. */
whorl_status wh_check_details(const whorl_record *record, whorl_error *error);

/* Of the pairs that have one key, only the last counts. */
bool wh_is_last_of_key(const whorl_metadata *pairs, size_t count, size_t place);

/* The rows that a submission meets; 0 where there is none. */
typedef struct wh_existing_rows {
    int64_t person;
    int64_t record; /* the very same record */
    bool moves;     /* the person is in another collection */
    bool replaces;  /* it needs wh_delete_replaced */
} wh_existing_rows;

/* Sets the submission's outcome. Inside a transaction. */
wh_existing_rows wh_decide_outcome(wh_database *database, wh_submission *submission);

/* Deletes the records that a replacing submission pushes out. */
void wh_delete_replaced(wh_database *database, const wh_submission *submission,
                        const wh_existing_rows *existing);

#endif
