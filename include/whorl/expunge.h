/* Erasing a person knowingly: what casework that touches, and why it is done. */
#ifndef WHORL_EXPUNGE_H
#define WHORL_EXPUNGE_H

#include "whorl/gallery.h"

WHORL_BEGIN

#define WHORL_MAX_REASON 500 /* bytes */

/* whorl_gallery_remove, with a reason or NULL. The audit log keeps the reason for good, so one that
 * gives the person's id or name is refused. */
whorl_status whorl_gallery_expunge(whorl_gallery *gallery, const char *id, int64_t record,
                                   const char *reason, whorl_removal *removal, whorl_error *error);

/* Whether whorl_gallery_expunge would take the reason for every one of these people. Ask before
 * erasing several for one reason, or the first one's entry may name a later one. An id that is
 * nobody's is passed over. */
whorl_status whorl_gallery_check_reason(whorl_gallery *gallery, const char *const *ids,
                                        size_t count, const char *reason, whorl_error *error);

/* A mark that has to do with what would be erased. */
typedef struct whorl_touched_mark {
    int64_t mark;
    const char *case_id, *exhibit, *name; /* NULL for a mark in no case */
    bool identified;      /* as this person's: it stays so, without a name, and is not searched */
    uint64_t conclusions; /* they stay, without what they compared */
    uint64_t notes;       /* these are erased, and the hits too if the person is */
    uint64_t hits;
    uint64_t comparisons; /* examiners' saved pairs, which are erased */
    bool in_review;       /* a conclusion awaits its verifier or a third examiner */
} whorl_touched_mark;

typedef struct whorl_removal_preview {
    whorl_removal removal;
    uint64_t marks;
    uint64_t conclusions, notes, hits; /* in all, with those that are on no mark */
    uint64_t reports;                  /* issued ones that name the person, which are erased */
    uint64_t spare[7];
} whorl_removal_preview;

/* The mark is valid during the call, in which the gallery is locked. */
typedef void (*whorl_touched_visitor)(void *user, const whorl_touched_mark *mark);

/* What whorl_gallery_expunge would erase or change, but for what whorl_gallery_withhold hides.
 * `visit` may be NULL. */
whorl_status whorl_gallery_preview_removal(whorl_gallery *gallery, const char *id, int64_t record,
                                           whorl_touched_visitor visit, void *user,
                                           whorl_removal_preview *preview, whorl_error *error);

WHORL_END

#endif
