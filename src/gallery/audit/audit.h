/* The inside of the audit log. */
#ifndef WH_GALLERY_AUDIT_AUDIT_H
#define WH_GALLERY_AUDIT_AUDIT_H

#include <jansson.h>

#include "gallery/sources.h"
#include "os/file.h"
#include "whorl/audit.h"

#define WH_HEAD_FILE "audit.head"
#define WH_KIND_GAP "log_gap"
#define WH_KIND_ACKNOWLEDGED "gap_acknowledged"
#define WH_GAP_REMEDY                                                                              \
    "; if the entries cannot be restored, 'whorl gallery acknowledge' records that"

/* An entry's columns, in the order in which they are hashed. The number comes before them. */
#define WH_AUDIT_COLUMNS                                                                           \
    "time, actor, kind, version, person, record, latent, probe, details, candidates"

typedef enum wh_audit_field {
    WH_AUDIT_TIME,
    WH_AUDIT_ACTOR,
    WH_AUDIT_KIND,
    WH_AUDIT_VERSION,
    WH_AUDIT_PERSON,
    WH_AUDIT_RECORD,
    WH_AUDIT_LATENT,
    WH_AUDIT_PROBE,
    WH_AUDIT_DETAILS,
    WH_AUDIT_CANDIDATES,
    WH_AUDIT_FIELDS
} wh_audit_field;

/* The end of a chain. */
typedef struct wh_audit_head {
    int64_t number;
    wh_digest hash;
} wh_audit_head;

struct whorl_audit {
    whorl_gallery *gallery;
    wh_database *database;
    wh_path path;
    wh_digest origin; /* the hash before the first entry, made from the gallery's identity */
    bool own;         /* it is the one in the gallery's folder */
    bool
        expects_entries; /* it is that one, and the gallery had logged changes when it was opened */
    wh_audit_head head;  /* while appending */
    wh_audit_head lost;  /* while appending: a noted head that the log does not pass through */
};

/* The head in WH_HEAD_FILE; zeros if there is none. Read it before the log, which may only grow. */
wh_audit_head wh_audit_noted_head(const whorl_gallery *gallery);
whorl_status wh_audit_note_head(const whorl_gallery *gallery, const wh_audit_head *head,
                                whorl_error *error);

/* In the log's transaction. */
bool wh_audit_has_gap(const whorl_audit *log, const wh_audit_head *noted);

/* In the gallery's transaction: how many records it has ever made, how many of them at least it
 * has passed to its log, and whether it must have a log. */
int64_t wh_records_made(wh_database *database);
int64_t wh_records_logged(wh_database *database);
bool wh_audit_is_expected(wh_database *database);

/* What happened. Whatever does not apply is left zeroed. */
typedef struct wh_event {
    const char *kind;
    int64_t person, record, latent;
    const char *probe, *details, *candidates;
    const char *actor; /* for wh_audit_add, if not the gallery handle's */
} wh_event;

/* A print's person and record, or zeros if it has been erased. Inside the gallery's transaction. */
wh_event wh_audit_owner(wh_database *database, int64_t print);

typedef struct wh_time {
    char text[sizeof "2031-05-17T09:30:00Z"];
} wh_time;

wh_time wh_time_now(void);

/* Moves the head past one more entry, whose fields are all given as text. */
whorl_status wh_audit_link(wh_audit_head *head, const wh_span fields[WH_AUDIT_FIELDS],
                           whorl_error *error);

/* Entries are added between these two. The first fails, by way of the second, on a log whose end is
 * damaged. `status` is as for wh_database_end. */
void wh_audit_begin(whorl_audit *log);
whorl_status wh_audit_end(whorl_audit *log, whorl_status status, whorl_error *error);
whorl_status wh_audit_add_fields(whorl_audit *log, const wh_span fields[WH_AUDIT_FIELDS],
                                 whorl_error *error);
whorl_status wh_audit_add(whorl_audit *log, const wh_event *event, whorl_error *error);

/* Copies the gallery's log, to a new file. One that is absent or damaged past opening is left out,
 * for wh_check_log to report. */
whorl_status wh_audit_copy(const whorl_gallery *gallery, const char *copy, whorl_error *error);

/* Notes a change inside the gallery's transaction that makes it. The next sweep logs it. */
void wh_audit_note(const whorl_gallery *gallery, const wh_event *event);

/* The same with details, which it takes over; NULL is taken for want of memory. */
whorl_status wh_audit_note_details(const whorl_gallery *gallery, wh_event event, json_t *details,
                                   whorl_error *error);

/* Takes over both, and gives NULL if either is. */
json_t *wh_json_appended(json_t *array, json_t *item);
json_t *wh_json_integers(const int *numbers, size_t count);

/* Compact text for the caller to free, or NULL if out of memory. It takes over `value`. */
char *wh_audit_json(json_t *value);

/* One item of an entry's candidates. */
json_t *wh_audit_candidate(int64_t person, int64_t print, double score);

/* Checks a digest that a caller gave, and puts it in lower case. */
whorl_status wh_probe_digest(const whorl_sha256 *given, whorl_sha256 *digest, whorl_error *error);

/* Of its stored form, which stands for all that went into it: resolution, region, markup and
 * extractor. */
whorl_status wh_template_digest(const whorl_template *features, whorl_sha256 *digest,
                                whorl_error *error);

#endif
