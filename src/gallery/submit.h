/* Adding records in two steps, so that only those the gallery wants need their prints made. */
#ifndef WH_GALLERY_SUBMIT_H
#define WH_GALLERY_SUBMIT_H

#include "base/writer.h"
#include "gallery/sources.h"

/* The records that one run has stored or found there, a bit for each number. It starts zeroed. */
typedef struct wh_record_set {
    wh_writer bits;
} wh_record_set;

static inline bool wh_record_set_has(const wh_record_set *set, int64_t record)
{
    return set && (size_t)record / 8 < set->bits.size &&
           set->bits.data[record / 8] >> record % 8 & 1;
}

typedef struct wh_submission {
    whorl_record record; /* it may lack its prints */
    wh_digest digest;
    const int *position; /* if set, a stored record is the same only with these two */
    const int *impression;
    whorl_add_options add;
    wh_record_set *run; /* which it may not replace, and joins; NULL will do for predicting */
    const wh_digest *siblings; /* sorted: records that neither take its id nor are replaced */
    size_t sibling_count;

    whorl_outcome outcome;
    const char *refusal;     /* why it is skipped, as the end of a sentence about the id */
    bool repeats_id;         /* it is skipped because it would replace a record of its own run */
    const char *changed_key; /* the first whose stored value differs, or NULL */
    int added_keys, changed_keys; /* of a person who was there */
    bool stored;                  /* the gallery has this very record */
    size_t print_count;           /* of the stored record */
} wh_submission;

typedef struct wh_submit_options {
    bool all_or_none; /* a refusal fails the call */
    int threads;
} wh_submit_options;

static inline bool wh_submission_needs_prints(const wh_submission *submission)
{
    return submission->record.print_count == 0 && !submission->stored &&
           submission->outcome != WHORL_OUTCOME_SKIPPED;
}

/* Sets the outcome that each would have if it came alone. */
whorl_status wh_gallery_predict(whorl_gallery *gallery, wh_submission *const *submissions,
                                size_t count, whorl_error *error);

/* Stores them in one transaction, stopping before the first that turns out to need prints.
 * `done` is how many were settled. */
whorl_status wh_gallery_submit(whorl_gallery *gallery, wh_submission *const *submissions,
                               size_t count, const wh_submit_options *options, size_t *done,
                               whorl_error *error);

whorl_status wh_fail_refused(const wh_submission *submission, whorl_error *error);

#endif
