/* The inside of a gallery, shared by the files of this folder. */
#ifndef WH_GALLERY_GALLERY_H
#define WH_GALLERY_GALLERY_H

#include <inttypes.h>

#include "gallery/database.h"
#include "os/folder.h"
#include "whorl/gallery.h"

#define WH_DATABASE_FILE "gallery.sqlite"
#define WH_AUDIT_FILE "audit.sqlite"
#define WH_ACCOUNTS_FILE "accounts.sqlite"
#define WH_INDEX_FOLDER "index"

#define WH_SQL_NOW "(strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))"

enum {
    WH_SCHEMA_VERSION = 3,
    WH_MAX_FOLDER = WH_PATH_SIZE - 128, /* leaves room for the longest name inside */
};

struct whorl_gallery {
    char folder[WH_MAX_FOLDER];
    wh_database *database;
    bool writable;
    bool opened_old; /* for reading, and so not upgraded */
    bool withholds;  /* see whorl_gallery_withhold */
    bool has_casework_functions;
    char actor[WHORL_MAX_NAME + 1];
};

typedef struct wh_path {
    char text[WH_PATH_SIZE];
} wh_path;

wh_path wh_gallery_path(const whorl_gallery *gallery, const char *name);

/* Accepts a database of this schema or an older one, which it upgrades if the gallery is writable.
 * It gives a blank one its tables if `create` is set. */
whorl_status wh_schema_prepare(whorl_gallery *gallery, bool create, whorl_error *error);

/* Deletes the files that committed removals, or failed additions, have left without an owner.
 * Every change ends with this, and so finishes the work of one that was killed. */
whorl_status wh_gallery_sweep(whorl_gallery *gallery, whorl_error *error);

static inline whorl_status wh_fail_unknown_print(const whorl_gallery *gallery, int64_t print,
                                                 whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no print %" PRId64, gallery->folder, print);
}

/* In a transaction: the number of the person with this id, or WHORL_ERR_NOT_FOUND. */
whorl_status wh_find_person(const whorl_gallery *gallery, const char *id, int64_t *person,
                            whorl_error *error);

/* Decodes the stored template of print `number`; safe on any thread. */
whorl_status wh_gallery_decode(const whorl_gallery *gallery, int64_t number, wh_span stored,
                               whorl_template **result, whorl_error *error);

#endif
