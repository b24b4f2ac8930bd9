/* What examiners conclude from comparing a mark with a print, and other examiners' verifications.
 * The examiner is the handle's actor. Recording needs a writable gallery, and is logged; nothing
 * recorded is ever changed, but for erasure. See docs/cases.md. */
#ifndef WHORL_DECISIONS_H
#define WHORL_DECISIONS_H

#include "whorl/audit.h"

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

/* What was compared. */
typedef struct whorl_comparison {
    whorl_sha256 probe; /* of the mark's file */
    size_t probe_print; /* which print of that file, from 1; or 0 if it holds only one */
    int64_t latent;     /* the kept latent that the mark is, or 0 */
    int64_t print;      /* the enrolled print's number */
    WHORL_SPARE;
} whorl_comparison;

/* A kept latent follows the newest decision on each print. A verified identification solves it and
 * confirms the hit, an exclusion of a hit's print closes the hit, and a dispute or a later decision
 * undoes either. Identifying one that is solved as someone else's is WHORL_ERR_CONFLICT. */
whorl_status whorl_decision_record(whorl_gallery *gallery, const whorl_comparison *compared,
                                   const whorl_finding *finding, int64_t *decision,
                                   whorl_error *error);

/* Records the verifier's own conclusion, whether or not it agrees. It is WHORL_ERR_CONFLICT if they
 * made or verified the decision already, however their name's case, spaces, punctuation and Unicode
 * form differ, and if the decision is superseded. */
whorl_status whorl_decision_verify(whorl_gallery *gallery, int64_t decision,
                                   const whorl_finding *finding, whorl_error *error);

/* A finding as it was recorded. Its note is empty if there is none. */
typedef struct whorl_opinion {
    const char *time; /* UTC */
    const char *examiner;
    whorl_finding finding;
    bool note_erased;
    WHORL_SPARE;
} whorl_opinion;

typedef enum whorl_standing {
    WHORL_UNVERIFIED = 0,
    WHORL_VERIFIED, /* every verifier agrees */
    WHORL_DISPUTED,
} whorl_standing;

typedef struct whorl_decision {
    int64_t number; /* never used again */
    whorl_comparison compared;
    const char *id; /* the person's id today; NULL if erased */
    int position;
    whorl_opinion opinion;
    const whorl_opinion *verifications; /* oldest first */
    size_t verification_count;
    whorl_standing standing;
    bool superseded; /* there is a later decision on the same comparison */
} whorl_decision;

typedef struct whorl_decision_listing {
    const whorl_sha256 *probe; /* those on this file */
    int64_t number;            /* or, if that is NULL, this one */
    /* The decision is valid during the call, and the gallery is not locked. False ends the list. */
    bool (*visit)(void *user, const whorl_decision *decision);
    void *user;
    WHORL_SPARE;
} whorl_decision_listing;

/* Oldest first. It goes by an index in the gallery, and does not read the log. */
whorl_status whorl_decision_list(whorl_gallery *gallery, const whorl_decision_listing *listing,
                                 whorl_error *error);

WHORL_END

#endif
