/* What examiners conclude from comparing a mark with a print, and other examiners' verifications.
 * The examiner is the handle's actor. Recording needs a writable gallery, and is logged; nothing
 * recorded is ever changed, but for erasure. See docs/guide/examiner/cases.md. */
#ifndef WHORL_DECISIONS_H
#define WHORL_DECISIONS_H

#include "whorl/marks.h"

WHORL_BEGIN

typedef enum whorl_conclusion {
    WHORL_IDENTIFICATION = 1,
    WHORL_EXCLUSION,
    WHORL_INCONCLUSIVE,
} whorl_conclusion;

/* "identification", "exclusion" or "inconclusive"; NULL for any other number. */
const char *whorl_conclusion_name(whorl_conclusion conclusion);

#define WHORL_MAX_NOTE 16384 /* bytes */

typedef struct whorl_finding {
    whorl_conclusion conclusion;
    /* UTF-8, which may have several lines; or NULL. It is kept in the gallery, and erased with the
     * person or the kept latent. The log gets only a salted digest of it. */
    const char *note;
    bool authenticated; /* the caller has proof of the actor's name, not just a claim */
    WHORL_SPARE;
} whorl_finding;

/* What was compared. With none of `latent`, `mark` and `extent`, a decision is on the file as a
 * whole: it belongs to no mark, and solves no latent. */
typedef struct whorl_comparison {
    whorl_sha256 probe; /* of the mark's file */
    size_t probe_print; /* which print of that file, from 1; or 0 if it holds only one */
    int64_t latent;     /* the mark's number if it is kept, or 0 */
    int64_t print;      /* the enrolled print's number */
    int64_t mark;       /* its number, kept or not; or 0 */
    /* As in whorl_mark_query. A mark is made if none lies at the extent. In a listed decision the
     * image is NULL, and so is the extent if it cannot be told. */
    const whorl_sha256 *image;
    const whorl_extent *extent;
    /* Listed only: a latent that version 1.0 named, but that may not be the mark; or 0. */
    int64_t filed_under;
    uint64_t spare[4];
} whorl_comparison;

/* Records the actor's conclusion. A decision in force on the same mark and print is superseded if
 * it is the actor's own, verified if it is another's, and settled if it is in dispute. `decision`
 * is given the number of the one that is then in force.
 *
 * A verified identification solves a kept latent and confirms its hit, and a verified exclusion
 * closes the hit on that print. A dispute or a later decision undoes either.
 *
 * It is WHORL_ERR_CONFLICT to conclude in a closed case, to identify a mark that is already someone
 * else's, and to conclude on a person over whom there is a dispute on this mark, or on one that may
 * be the same. */
whorl_status whorl_decision_record(whorl_gallery *gallery, const whorl_comparison *compared,
                                   const whorl_finding *finding, int64_t *decision,
                                   whorl_error *error);

/* Records the verifier's own conclusion, whether or not it agrees. It is WHORL_ERR_CONFLICT if they
 * made or verified the decision already, however their name's case, spaces, punctuation and Unicode
 * form differ, and if the decision is superseded. */
whorl_status whorl_decision_verify(whorl_gallery *gallery, int64_t decision,
                                   const whorl_finding *finding, whorl_error *error);

/* Ends a dispute with a new decision, which counts as verified if it agrees with either side. It is
 * WHORL_ERR_CONFLICT if the actor is a party to the dispute, or if there is none. */
whorl_status whorl_decision_settle(whorl_gallery *gallery, int64_t disputed,
                                   const whorl_finding *finding, int64_t *decision,
                                   whorl_error *error);

/* A finding as it was recorded. Its note is empty if there is none. */
typedef struct whorl_opinion {
    const char *time; /* UTC */
    const char *examiner;
    whorl_finding finding;
    bool note_erased;
    int64_t settles; /* the disputed decision that it replaces, or 0 */
    uint64_t spare[7];
} whorl_opinion;

typedef enum whorl_standing {
    WHORL_UNVERIFIED = 0,
    WHORL_VERIFIED, /* every verifier agrees */
    WHORL_DISPUTED,
} whorl_standing;

/* "unverified", "verified" or "disputed"; NULL for any other number. */
const char *whorl_standing_name(whorl_standing standing);

/* What a decision has to do with the place that was asked about. */
typedef enum whorl_bearing {
    WHORL_BEARING_UNKNOWN = 0, /* it names no mark, or no place was asked about */
    WHORL_BEARING_OWN,         /* on that mark; or on the file, and the place is automatic */
    WHORL_BEARING_OVERLAPS,    /* on another mark, which may be the same ridges */
    WHORL_BEARING_NONE,
} whorl_bearing;

typedef struct whorl_decision {
    int64_t number; /* never used again */
    whorl_comparison compared;
    const char *id; /* the person's id today; NULL if erased */
    int position;
    whorl_bearing bearing;
    whorl_opinion opinion;
    const whorl_opinion *verifications; /* oldest first */
    size_t verification_count;
    whorl_standing standing;
    bool superseded; /* by a later decision; a disputed one only by its settlement */
    bool in_dispute; /* a verifier disagrees, and nobody has settled that */
} whorl_decision;

typedef struct whorl_decision_listing {
    const whorl_sha256 *probe; /* those on this file */
    int64_t number;            /* or, if that is NULL, this one */
    /* The decision is valid during the call, and the gallery is not locked. False ends the list. */
    bool (*visit)(void *user, const whorl_decision *decision);
    void *user;
    const whorl_mark_query *place; /* in place of those two: the decisions on its image */
    uint64_t spare[7];
} whorl_decision_listing;

/* Oldest first. It goes by an index in the gallery, and does not read the log. */
whorl_status whorl_decision_list(whorl_gallery *gallery, const whorl_decision_listing *listing,
                                 whorl_error *error);

WHORL_END

#endif
