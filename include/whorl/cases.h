/* Latents kept by case and exhibit, apart from known prints, and the queue of their hits. Every
 * change needs a writable gallery, and is logged. See docs/guide/examiner/cases.md. */
#ifndef WHORL_CASES_H
#define WHORL_CASES_H

#include "whorl/channel.h"
#include "whorl/decisions.h"
#include "whorl/gallery.h"
#include "whorl/steering.h"

WHORL_BEGIN

/* One revision of what is known of a latent. */
typedef struct whorl_markup {
    const whorl_template *features;
    whorl_steering steering;
    whorl_region region; /* these two have gone into the template already */
    bool light_ridges;

    /* What else the examiner gave, exactly, so that it can be edited again. Searches ignore it. */
    const whorl_minutia *minutiae;
    size_t minutia_count;
    whorl_orientation orientation;
    whorl_positions positions;
    whorl_channel channel;
    const char *adjustments; /* of the image, as in whorl_overrides; or NULL */
    uint64_t spare[6];
} whorl_markup;

/* All that the markup says of a mark, for whorl_print_with_markup. It borrows from the markup. */
whorl_print whorl_markup_print(const whorl_markup *markup);

#define WHORL_NO_REVISION (-1) /* the markup is of a new latent */

/* It owns nothing. Its three names, which follow the rules for ids, identify it together. */
typedef struct whorl_latent {
    const char *case_id, *exhibit, *name;
    whorl_record_source source; /* required */
    size_t source_print;        /* which print of that file, from 0 */
    whorl_markup markup;
    const whorl_image
        *image;      /* that print's plain grey, by which its other files are known; or NULL */
    int64_t revises; /* the revision that the markup was made from; or 0 for no word */
    uint64_t spare[6];
} whorl_latent;

typedef struct whorl_kept_latent {
    int64_t number; /* never used again */
    int revision;   /* from 1 */
    bool changed;   /* false if this was its newest markup already */
    WHORL_SPARE;
} whorl_kept_latent;

/* Keeps a new latent, or a new revision of one, to be searched against every print afresh. It is
 * WHORL_ERR_CONFLICT if the names are those of another source or another mark of this one, or if
 * there is a revision later than `revises`. Without `revises`, the newest must be the actor's own.
 * A new latent takes the number and the decisions of a mark that lies there and was not kept. */
whorl_status whorl_latent_add(whorl_gallery *gallery, const whorl_latent *latent,
                              whorl_kept_latent *kept, whorl_error *error);

#define WHORL_NEWEST_REVISION 0

/* One revision, which owns its template, region and minutiae. Only such a markup is freed. */
whorl_status whorl_latent_markup(whorl_gallery *gallery, int64_t latent, int revision,
                                 whorl_markup **markup, whorl_error *error);
void whorl_markup_free(whorl_markup *markup);

typedef struct whorl_revision {
    int revision;
    const char *saved; /* UTC */
    const char *author;
} whorl_revision;

/* Oldest first. The revision is valid during the call, and the gallery is not locked. False ends
 * the list. */
whorl_status whorl_latent_revisions(whorl_gallery *gallery, int64_t latent,
                                    bool (*visit)(void *user, const whorl_revision *revision),
                                    void *user, whorl_error *error);

/* The source file, byte for byte. */
whorl_status whorl_latent_file(whorl_gallery *gallery, int64_t latent, whorl_bytes *bytes,
                               whorl_error *error);

/* A solved latent is kept, but not searched. `id` is the person who left it, or NULL. One that
 * is in dispute is WHORL_ERR_CONFLICT. If it has no region and shows several marks, those that are
 * not that person's become latents of their own, as they do after a verified identification. */
whorl_status whorl_latent_solve(whorl_gallery *gallery, int64_t latent, const char *id,
                                whorl_error *error);
whorl_status whorl_latent_reopen(whorl_gallery *gallery, int64_t latent, whorl_error *error);

/* Erases it, with its markups, hits and source file, and the notes of every decision that may be on
 * it. An image, exhibit or case that was made only to hold latents goes with the last of them. It
 * erases any other mark of a case as well. */
whorl_status whorl_latent_remove(whorl_gallery *gallery, int64_t latent, whorl_error *error);

/* Texts that do not apply are NULL. */
typedef struct whorl_stored_latent {
    int64_t number;
    const char *case_id, *exhibit, *name;
    const char *added, *solved; /* UTC */
    const char *id;             /* of the person who left it */
    int revision;               /* the newest */
    whorl_standing standing;    /* verified if a verified identification solved it */
    const char *author;         /* of that revision */
    uint64_t waiting_hits;
    bool behind; /* it is unsolved, and has prints still to meet */
    bool parked; /* see whorl_mark_park */
    const char *source_name, *source_sha256;
    size_t source_print;
    whorl_read_options read; /* for whorl_read_bytes on its file */
} whorl_stored_latent;

typedef struct whorl_latent_listing {
    int64_t number;      /* only this latent, or 0 */
    const char *case_id; /* only this case, or NULL */
    /* The latent is valid during the call, and the gallery is not locked. False ends the list. */
    bool (*visit)(void *user, const whorl_stored_latent *latent);
    void *user;
    int64_t after; /* only latents of higher numbers */
    WHORL_SPARE;
} whorl_latent_listing;

/* Oldest first, in constant memory. */
whorl_status whorl_latent_list(whorl_gallery *gallery, const whorl_latent_listing *listing,
                               whorl_error *error);

#define WHORL_DEFAULT_RUN_FPIR 0.01

/* For a run of many searches, of which only the hits are kept. */
typedef struct whorl_run_options {
    double fpir; /* the accepted chance of any false hit in the whole run */
    whorl_searcher_options searcher;
    int threads; /* 0 uses every core */
    whorl_progress progress;
    WHORL_SPARE;
} whorl_run_options;

typedef struct whorl_latent_run {
    uint64_t latents;                /* those that had prints to meet */
    uint64_t comparisons;            /* pairs of such a latent and print, erased prints included */
    uint64_t new_hits, waiting_hits; /* this run's, and the whole queue */
    WHORL_SPARE;
} whorl_latent_run;

/* Searches each unsolved latent against the prints that it has not met, and queues the hits. After
 * a failure, a cancellation or a kill, the next call goes on from where this one was. */
whorl_status whorl_latents_search(whorl_gallery *gallery, const whorl_run_options *options,
                                  whorl_latent_run *run, whorl_error *error);

/* Makes every unsolved latent meet every print again. Verdicts stand. It is the searches that
 * follow which are logged, not this. */
whorl_status whorl_latents_rewind(whorl_gallery *gallery, whorl_error *error);

typedef enum whorl_verdict {
    WHORL_VERDICT_WAITING = 0,
    WHORL_VERDICT_EXCLUDED,
    WHORL_VERDICT_CONFIRMED,
} whorl_verdict;

/* A latent and a print. Until it is decided on, a hit moves to a better print of its person. */
typedef struct whorl_hit {
    int64_t number, latent;
    const char *case_id, *exhibit, *name, *id;
    int64_t print; /* 0 if it has been erased */
    int position, revision;
    double score, fmr;
    double fpir;       /* over all the comparisons of the run that found it */
    const char *found; /* UTC */
    whorl_verdict verdict;
    uint16_t conclusion; /* the whorl_conclusion of the newest decision on its print, or 0 */
    uint16_t standing;   /* and that decision's whorl_standing */
    const char *decided, *examiner, *note; /* or NULL */
} whorl_hit;

typedef struct whorl_hit_listing {
    bool all;            /* otherwise only the waiting hits of unsolved latents */
    const char *case_id; /* only this case, or NULL */
    bool (*visit)(void *user, const whorl_hit *hit); /* as for latents */
    void *user;
    int64_t number; /* only this hit, or 0 */
    int64_t after;  /* otherwise, only hits of higher numbers */
    uint64_t spare[6];
} whorl_hit_listing;

/* Oldest first, in constant memory. */
whorl_status whorl_hit_list(whorl_gallery *gallery, const whorl_hit_listing *listing,
                            whorl_error *error);

/* whorl_decision_record on the hit's latent and print: an identification, an exclusion or, for
 * WHORL_VERDICT_WAITING, inconclusive. The hit therefore waits until a second examiner agrees.
 * Repeating one's own verdict without a note records nothing. `note` may be NULL. */
whorl_status whorl_hit_decide(whorl_gallery *gallery, int64_t hit, whorl_verdict verdict,
                              const char *note, whorl_error *error);

WHORL_END

#endif
