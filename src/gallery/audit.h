/* The inside of the audit log. */
#ifndef WH_GALLERY_AUDIT_H
#define WH_GALLERY_AUDIT_H

#include <jansson.h>

#include "base/file.h"
#include "gallery/sources.h"
#include "whorl/audit.h"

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
    wh_digest origin;   /* the hash before the first entry, made from the gallery's identity */
    wh_audit_head head; /* while appending */
};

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

/* Entries are added between wh_audit_begin and wh_database_end on the log's database. */
void wh_audit_begin(whorl_audit *log);
whorl_status wh_audit_add_fields(whorl_audit *log, const wh_span fields[WH_AUDIT_FIELDS],
                                 whorl_error *error);
whorl_status wh_audit_add(whorl_audit *log, const wh_event *event, whorl_error *error);

/* Copies the gallery's log, if it has one, to a new file. */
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

#endif
