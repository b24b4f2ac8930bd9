/* What the files on decisions share. All but wh_decision_check_entry need a transaction. */
#ifndef WH_CASEWORK_DECISIONS_H
#define WH_CASEWORK_DECISIONS_H

#include "casework/casework.h"
#include "casework/marks.h"
#include "casework/reviews.h"

/* Whether a mark has a dispute that is not settled; and the people verified to have left it. */
#define WH_IN_DISPUTE(mark) "EXISTS (SELECT 1 FROM conclusions WHERE mark = " mark " AND disputed)"
#define WH_IDENTIFIED(mark)                                                                        \
    "SELECT person FROM conclusions WHERE mark = " mark                                            \
    " AND conclusion = 1 AND standing = 1 AND NOT superseded"

/* What an examination adds to a finding. */
typedef struct wh_grounds {
    const char *basis; /* JSON, or NULL */
    bool verify_blind; /* if it is a new decision */
    bool made_blind;   /* by whoever holds the blind review of this mark and print */
} wh_grounds;

/* decisions.c: whorl_decision_record without the transaction. */
whorl_status wh_decision_record(const whorl_gallery *gallery, const whorl_comparison *compared,
                                const whorl_finding *finding, wh_grounds grounds, int64_t *decision,
                                whorl_error *error);

/* latents.c: a markup that could not be searched would hold up every other latent. */
whorl_status wh_check_markup(const whorl_markup *markup, whorl_error *error);

/* Makes the markup the newest revision of a mark in a case, which is then a latent. */
whorl_status wh_register_mark(const whorl_gallery *gallery, int64_t mark,
                              const whorl_markup *markup, whorl_error *error);

/* latents_remove.c: whorl_latent_remove without the transaction. */
whorl_status wh_erase_mark(const whorl_gallery *gallery, int64_t mark, whorl_error *error);

/* latents_split.c: for a latent that has just been solved as this person's. */
whorl_status wh_keep_other_marks(const whorl_gallery *gallery, int64_t latent, int64_t person,
                                 whorl_error *error);

/* decisions_read.c. Both leave the decision's number 0 if there is none. The second moves on to the
 * next decision on the image, and gives its bearing on the place. */
whorl_status wh_decision_read(wh_database *database, int64_t number, wh_arena *arena,
                              whorl_decision *decision, whorl_error *error);
whorl_status wh_decision_next(wh_database *database, const whorl_marks *marks, wh_arena *arena,
                              whorl_decision *decision, whorl_error *error);

/* The newest decision on a mark and a print. It is zeroed if there is none. */
typedef struct wh_latest_decision {
    int64_t decision;
    whorl_conclusion conclusion;
    whorl_standing standing;
} wh_latest_decision;

wh_latest_decision wh_latest_decision_on(wh_database *database, int64_t mark, int64_t print);

/* What the log holds in place of a row's note; empty if it has none, or it has been erased. */
whorl_status wh_note_digest(wh_database *database, int64_t row, whorl_sha256 *digest,
                            whorl_error *error);

/* WHORL_ERR_DAMAGED if the entry is a decision or verification that the gallery tells otherwise. */
whorl_status wh_decision_check_entry(whorl_gallery *gallery, const whorl_audit_entry *entry,
                                     whorl_error *error);

/* hit_review.c */

typedef struct wh_hit_row {
    int64_t number, latent, person; /* 0 if there is no such hit */
    whorl_verdict verdict;
} wh_hit_row;

wh_hit_row wh_hit_on(wh_database *database, int64_t latent, int64_t print);

/* The person whom a verified identification names, while the mark is in no dispute; or 0. */
int64_t wh_mark_source(wh_database *database, int64_t mark);

/* WHORL_ERR_CONFLICT if the mark is solved as, or verified to be, someone else's. */
whorl_status wh_check_unclaimed(const whorl_gallery *gallery, int64_t mark, int64_t person,
                                whorl_error *error);

whorl_status wh_solve_if_identified(const whorl_gallery *gallery, int64_t latent,
                                    whorl_error *error);

/* Brings a latent and its hits into line with a new conclusion on `print`. `former_source` is what
 * wh_mark_source gave before it. */
whorl_status wh_follow_conclusion(const whorl_gallery *gallery, int64_t latent, int64_t print,
                                  int64_t former_source, whorl_error *error);

#endif
