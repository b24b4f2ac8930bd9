/* The audit log: who changed or searched a gallery, and when. It is append-only and hash-chained,
 * and knows people by number alone, so that erasing one leaves it valid. See
 * docs/guide/administrator/audit.md. */
#ifndef WHORL_AUDIT_H
#define WHORL_AUDIT_H

#include "whorl/gallery.h"
#include "whorl/steering.h"

WHORL_BEGIN

typedef struct whorl_sha256 {
    char hex[65]; /* in lower case */
} whorl_sha256;

whorl_status whorl_sha256_of(const void *data, size_t size, whorl_sha256 *digest,
                             whorl_error *error);

/* Names who acts through this handle from now on; the name is copied. NULL gives the default: the
 * environment's WHORL_ACTOR, or else the login name. */
whorl_status whorl_gallery_set_actor(whorl_gallery *gallery, const char *actor, whorl_error *error);

/* A change logs itself. If its writer is killed first, it waits in the gallery for the next change
 * or for whorl_audit_catch_up, which needs a writable gallery. */
whorl_status whorl_audit_waiting(whorl_gallery *gallery, uint64_t *changes, whorl_error *error);
whorl_status whorl_audit_catch_up(whorl_gallery *gallery, whorl_error *error);

/* A quick look at whether the gallery's log is lost, or no longer ends where it did. The next
 * append then begins with an entry of the kind "log_gap". */
whorl_status whorl_audit_find_gap(whorl_gallery *gallery, bool *found, whorl_error *error);

/* Logs that the gaps so far are known, after which they are no fault. It needs a writable gallery.
 */
whorl_status whorl_audit_acknowledge(whorl_gallery *gallery, whorl_error *error);

/* It borrows its gallery, and counts as a use of that handle: give each thread its own pair. Any
 * number of threads and processes may append to one log. */
typedef struct whorl_audit whorl_audit;

typedef enum whorl_audit_mode {
    WHORL_AUDIT_READ = 0,
    WHORL_AUDIT_APPEND, /* creates the log if there is none; the gallery may be open for reading */
} whorl_audit_mode;

/* `path` is NULL for the log in the gallery's folder. Another gallery's is WHORL_ERR_CONFLICT. */
whorl_status whorl_audit_open(whorl_gallery *gallery, const char *path, whorl_audit_mode mode,
                              whorl_audit **log, whorl_error *error);
void whorl_audit_close(whorl_audit *log);

/* One probe of a search. It owns nothing. */
typedef struct whorl_audit_probe {
    const whorl_sha256 *file; /* of the whole file that it came in */
    size_t number;            /* of the print within the file, from 1 */
    const whorl_template *features;
    const whorl_steering *steering; /* or NULL */
    int position;                   /* as in whorl_query */
    WHORL_SPARE;
} whorl_audit_probe;

/* These two log searches of the gallery's index, and return once they are on the disk. The first
 * takes a list for each probe, and logs all of them or none. */
whorl_status whorl_audit_searches(whorl_audit *log, const whorl_audit_probe *probes, size_t count,
                                  const whorl_search_options *options,
                                  whorl_candidates *const *lists, whorl_error *error);
whorl_status whorl_audit_together(whorl_audit *log, const whorl_audit_probe *probes, size_t count,
                                  const whorl_search_options *options,
                                  const whorl_fused_list *people, whorl_error *error);

/* One search among others that have nothing in common. It owns nothing. */
typedef struct whorl_audit_search {
    const char *actor; /* NULL for the gallery handle's */
    whorl_audit_probe probe;
    const whorl_search_options *options;
    const whorl_candidates *candidates;
    WHORL_SPARE;
} whorl_audit_search;

/* Logs all or none, and waits for the disk only once: for a program that serves many people. */
whorl_status whorl_audit_group(whorl_audit *log, const whorl_audit_search *searches, size_t count,
                               whorl_error *error);

/* An event of the caller's own, such as an examiner's decision. Only `kind` is required. */
typedef struct whorl_audit_event {
    const char *kind;          /* lower-case letters and underscores, such as "verification" */
    int64_t print;             /* logged as the numbers of its person and record */
    int64_t latent;            /* a kept one's number */
    const whorl_sha256 *probe; /* of the file concerned */
    const char *details;       /* a JSON object; it can never be erased, so it must name nobody */
    WHORL_SPARE;
} whorl_audit_event;

/* `entry`, unless NULL, is given the new entry's number. */
whorl_status whorl_audit_append(whorl_audit *log, const whorl_audit_event *event, int64_t *entry,
                                whorl_error *error);

typedef struct whorl_audit_candidate {
    int64_t person, print; /* `print` is 0 for probes searched together */
    const char *id;        /* the person's id today; NULL if erased */
    double score;
    WHORL_SPARE;
} whorl_audit_candidate;

/* Numbers that do not apply are 0, and texts empty. */
typedef struct whorl_audit_entry {
    int64_t number;   /* from 1 */
    const char *time; /* UTC, as 2031-05-17T09:30:00Z */
    const char *actor, *kind, *version;
    int64_t person, record, latent;
    const char *id;      /* the person's id today; NULL if erased, or if there is no person */
    const char *probe;   /* SHA-256s, with spaces between them */
    const char *details; /* a JSON object, such as a search's settings */
    const whorl_audit_candidate *candidates;
    size_t candidate_count;
    whorl_sha256 hash;
} whorl_audit_entry;

typedef struct whorl_audit_listing {
    /* Each of these four may be NULL. A time may be cut short: "2031-05" is all of that month. */
    const char *since, *until, *actor, *kind;
    const char *expected; /* if set, a head noted earlier, which the chain must pass through */
    /* If set: the entry is valid during the call, and nothing is locked. False cancels. */
    bool (*visit)(void *user, const whorl_audit_entry *entry);
    void *user;
    whorl_progress progress; /* counts entries */
    uint64_t spare[6];
} whorl_audit_listing;

typedef struct whorl_audit_summary {
    uint64_t entries;
    int64_t first_bad; /* 0 if the chain is whole */
    whorl_sha256 head; /* the last entry's hash */
    WHORL_SPARE;
} whorl_audit_summary;

/* Verifies every entry and visits the chosen ones, oldest first, in constant memory. A broken chain
 * is listed to its end, and is then WHORL_ERR_DAMAGED; so is one with a gap that is not
 * acknowledged. A NULL `listing` only verifies. */
whorl_status whorl_audit_read(whorl_audit *log, const whorl_audit_listing *listing,
                              whorl_audit_summary *summary, whorl_error *error);

/* Visits the chosen entries newest first, from the one before `before`, or from the last if that is
 * 0. It verifies none, and so is quick. False from `visit` ends it, and is no failure. */
whorl_status whorl_audit_read_back(whorl_audit *log, const whorl_audit_listing *listing,
                                   int64_t before, whorl_error *error);

WHORL_END

#endif
