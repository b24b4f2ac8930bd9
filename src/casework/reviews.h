/* The queue of reviews, what a blind one withholds, and what a closed case refuses. All but the
 * first need a transaction. */
#ifndef WH_CASEWORK_REVIEWS_H
#define WH_CASEWORK_REVIEWS_H

#include "gallery/gallery.h"

/* Gives the handle's queries these, for names compared as wh_same_examiner does:
 *   is_actor(name), same_name(a, b), withholds(), and mentions(text, words). */
void wh_define_casework_functions(whorl_gallery *gallery);

/* Whether the actor has concluded on what a row of `reviews` is about. */
#define WH_IS_PARTY(review)                                                                        \
    "EXISTS (SELECT 1 FROM decisions AS asked CROSS JOIN decisions AS said"                        \
    " ON said.mark = asked.mark WHERE asked.number = " review ".decision"                          \
    " AND coalesce(said.verifies, said.number) IN (asked.number, asked.settles)"                   \
    " AND is_actor(said.examiner))"

/* Whether the actor knows too much of a case to be blind. */
#define WH_WORKS_ON(number)                                                                        \
    "(EXISTS (SELECT 1 FROM cases AS c WHERE c.number = " number " AND is_actor(c.owner))"         \
    " OR EXISTS (SELECT 1 FROM exhibits AS e CROSS JOIN images AS i ON i.exhibit = e.number"       \
    " CROSS JOIN marks AS m ON m.image = i.number LEFT JOIN analyses AS a ON a.mark = m.number"    \
    " WHERE e.case_number = " number " AND (is_actor(m.marked_by)"                                 \
    " OR NOT a.reviewing AND is_actor(a.examiner))))"

#define WH_WITHHELD(number)                                                                        \
    "(CASE WHEN withholds() AND EXISTS (SELECT 1 FROM reviews AS r WHERE r.case_number = " number  \
    " AND r.blind AND NOT " WH_IS_PARTY("r") ") THEN NOT " WH_WORKS_ON(number) " ELSE 0 END)"

/* Brings the queue into line with a mark's decisions. */
void wh_queue_reviews(wh_database *database, int64_t mark);

bool wh_is_mark_withheld(const whorl_gallery *gallery, int64_t mark);

/* WHORL_ERR_CONFLICT if it is withheld. */
whorl_status wh_check_case_shown(const whorl_gallery *gallery, int64_t number, whorl_error *error);
whorl_status wh_check_mark_shown(const whorl_gallery *gallery, int64_t mark, whorl_error *error);

/* WHORL_ERR_CONFLICT if its case is closed. A case closes only once no review waits. */
whorl_status wh_check_case_open(const whorl_gallery *gallery, int64_t number, whorl_error *error);
whorl_status wh_check_mark_open(const whorl_gallery *gallery, int64_t mark, whorl_error *error);

/* whorl_check_scores_allowed without the transaction. */
whorl_status wh_check_scores_allowed(const whorl_gallery *gallery, whorl_error *error);

#endif
