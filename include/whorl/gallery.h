/* The gallery: people, their records and their prints, kept in a folder. */
#ifndef WHORL_GALLERY_H
#define WHORL_GALLERY_H

#include "whorl/cluster.h"
#include "whorl/common.h"
#include "whorl/formats.h"
#include "whorl/index.h"
#include "whorl/picture.h"
#include "whorl/slap.h"
#include "whorl/template.h"

WHORL_BEGIN

/* One thread at a time may use a handle; a folder may be open in many. */
typedef struct whorl_gallery whorl_gallery;

typedef enum whorl_gallery_mode {
    WHORL_GALLERY_READ = 0,
    WHORL_GALLERY_WRITE,
    WHORL_GALLERY_CREATE, /* write, creating the gallery if there is none */
} whorl_gallery_mode;

/* WHORL_ERR_NOT_FOUND if there is no folder or an empty one, and WHORL_ERR_FORMAT for any other
 * that is no gallery. Opening one of an older schema for writing upgrades it. */
whorl_status whorl_gallery_open(const char *path, whorl_gallery_mode mode, whorl_gallery **gallery,
                                whorl_error *error);
void whorl_gallery_close(whorl_gallery *gallery);

/* Ids, collections and metadata hold no control characters. These limits are in bytes. */
#define WHORL_MAX_NAME 255
#define WHORL_MAX_VALUE 4096
#define WHORL_DEFAULT_COLLECTION "known"

/* The keys of metadata by which people are found, and duplicates suspected. */
#define WHORL_KEY_NAME "name"
#define WHORL_KEY_BORN "born" /* as 1975-06-20 */

typedef struct whorl_metadata {
    const char *key;
    const char *value;
} whorl_metadata;

/* A print from a paper card is an image of its own: the box round its outline, blank outside that
 * outline, and turned upright. Its template is in that image's coordinates. */
typedef struct whorl_cut {
    bool is_cut;
    int quarter_turns; /* counter-clockwise, 0 to 3 */
} whorl_cut;

typedef struct whorl_record_print {
    const whorl_template *features;
    int position; /* these two as in whorl_print */
    int impression;
    size_t source_print;   /* which print of the source file it was made from, from 0 */
    whorl_outline outline; /* the part of that print, if it is a finger of a slap or card */
    whorl_cut cut;
    uint64_t spare[7];
} whorl_record_print;

/* The file that a record was made from. Without one, leave it zeroed. */
typedef struct whorl_record_source {
    const void *data;
    size_t size;
    const char *name;        /* or NULL */
    whorl_read_options read; /* kept, but for `marked_on` and `encoding`, to read it again */
    WHORL_SPARE;
} whorl_record_source;

/* One encounter with a person, such as a ten-print card. It owns nothing. */
typedef struct whorl_record {
    const char *id;
    const char *collection;         /* NULL keeps the person's, or gives a new one the default */
    const whorl_metadata *metadata; /* the person's; other keys are left as they are */
    size_t metadata_count;
    const whorl_record_print *prints; /* at least one */
    size_t print_count;
    whorl_record_source source;
    WHORL_SPARE;
} whorl_record;

/* What to do with a record whose id is taken by a different one. */
typedef enum whorl_if_taken {
    WHORL_TAKEN_REFUSE = 0,
    WHORL_TAKEN_REPLACE, /* erase the person's other records, but none of the same call */
    WHORL_TAKEN_ADD,     /* keep it as another record of that person */
} whorl_if_taken;

typedef struct whorl_add_options {
    whorl_if_taken if_taken;
    bool no_images; /* note the source files' checksums, but do not keep the files */
    /* Unless this is nonzero, or the record may replace, it is refused if it would change the value
     * of a key that the person has. */
    int64_t update_metadata;
    uint64_t spare[7];
} whorl_add_options;

typedef enum whorl_outcome {
    WHORL_OUTCOME_ENROLLED = 0,
    WHORL_OUTCOME_REPLACED, /* other records or, if this one was there, a value of the person's */
    WHORL_OUTCOME_ALREADY_THERE, /* the same file or, without a file, the same templates */
    WHORL_OUTCOME_SKIPPED,
} whorl_outcome;

/* Adds the records, in order, in one transaction: after a failure none is stored. Calls of ten
 * thousand are the fastest. A refused record is WHORL_OUTCOME_SKIPPED in `outcomes`, which has
 * `count` places; if `outcomes` is NULL it fails the call with WHORL_ERR_CONFLICT instead. */
whorl_status whorl_gallery_add(whorl_gallery *gallery, const whorl_record *records, size_t count,
                               const whorl_add_options *options, whorl_outcome *outcomes,
                               whorl_error *error);

#define WHORL_ALL_RECORDS 0

typedef struct whorl_removal {
    uint64_t records, prints;
    bool person; /* no record was left, so the person went too */
    WHORL_SPARE;
} whorl_removal;

/* Erases one record of a person, or all: templates, source files and index entries. */
whorl_status whorl_gallery_remove(whorl_gallery *gallery, const char *id, int64_t record,
                                  whorl_removal *removal, whorl_error *error);

typedef struct whorl_stored_print {
    int64_t number, record; /* neither is ever used again */
    int position;
    int impression;
    whorl_origin origin;
    int extractor_version;
    size_t minutia_count;
    double ppi;
    const char *enrolled;    /* UTC, as 2031-05-17T09:30:00Z */
    const char *source_name; /* these two are empty without a source file */
    const char *source_sha256;
    bool source_kept; /* the file itself, not just its checksum */
    WHORL_SPARE;
} whorl_stored_print;

typedef struct whorl_person {
    const char *id;
    const char *collection;
    const whorl_metadata *metadata; /* in key order */
    size_t metadata_count;
    const whorl_stored_print *prints; /* oldest first */
    size_t print_count;
    size_t record_count;
} whorl_person;

typedef struct whorl_gallery_listing {
    const char *id;         /* only this person, or NULL */
    const char *collection; /* only this collection, or NULL */
    /* The person is valid during the call, and the gallery is not locked. False ends the list. */
    bool (*visit)(void *user, const whorl_person *person);
    void *user;
    const char *after;  /* only the ids that come after this one, or NULL */
    const char *prefix; /* only the ids that start with this, or NULL */
    /* Only people with each of these words somewhere in their id, name or year of birth, whatever
     * the case and accents, or else in their whole date of birth; or NULL. */
    const char *words;
    uint64_t spare[7];
} whorl_gallery_listing;

/* Visits people in the order of their ids' bytes, in constant memory. */
whorl_status whorl_gallery_list(whorl_gallery *gallery, const whorl_gallery_listing *listing,
                                whorl_error *error);

/* A search rebuilds the parts of the index that are not current. */
typedef enum whorl_index_state {
    WHORL_INDEX_MISSING = 0,
    WHORL_INDEX_DAMAGED, /* in some part */
    WHORL_INDEX_BEHIND,  /* some part is absent, or of another moment, gallery or build */
    WHORL_INDEX_CURRENT,
} whorl_index_state;

typedef struct whorl_gallery_info {
    int schema_version;
    uint64_t people, records, prints;
    uint64_t outdated_prints; /* made by an older extractor than this one */
    uint64_t source_files;
    uint64_t database_bytes, source_bytes, index_bytes;
    whorl_index_state index_state;
    WHORL_SPARE;
} whorl_gallery_info;

/* It reads every file of the index, so it is no call for a hot path. */
whorl_status whorl_gallery_describe(whorl_gallery *gallery, whorl_gallery_info *info,
                                    whorl_error *error);

/* The index of every print now enrolled, brought up to date if need be. Its keys are the
 * prints' numbers, and it stays valid after the gallery is closed.  */
whorl_status whorl_gallery_index(whorl_gallery *gallery, int threads,
                                 const whorl_progress *progress, whorl_index **index,
                                 whorl_error *error);

/* The same for this rank's shard of the people, which has a folder of its own. It is collective,
 * and all the shards are of one moment, even while prints are enrolled or removed. */
whorl_status whorl_gallery_index_share(whorl_gallery *gallery, const whorl_cluster *cluster,
                                       int threads, const whorl_progress *progress,
                                       whorl_index **index, whorl_error *error);

/* Here and below, `print` is a whorl_stored_print's number, which is also a candidate's key. */
whorl_status whorl_gallery_template(whorl_gallery *gallery, int64_t print, whorl_template **result,
                                    whorl_error *error);

/* Where in its source file a print came from. */
typedef struct whorl_source_place {
    size_t print; /* for whorl_input_print */
    whorl_outline outline;
    whorl_cut cut;
    uint64_t spare[7];
} whorl_source_place;

/* The file that a print was enrolled from, read as it was then; WHORL_ERR_NOT_FOUND if it was not
 * kept. An extracted template was made from the image alone, with the outline as its region or cut.
 */
whorl_status whorl_gallery_source(whorl_gallery *gallery, int64_t print, whorl_input **input,
                                  whorl_source_place *place, whorl_error *error);

/* The image that a print was enrolled from, to which its template's coordinates refer;
 * WHORL_ERR_NOT_FOUND if none was kept, and WHORL_ERR_DAMAGED if it was but is gone. */
whorl_status whorl_gallery_image(whorl_gallery *gallery, int64_t print, whorl_image **image,
                                 whorl_error *error);

/* The same in its own colour and depth. `finger` is the box round the print if the image shows
 * others too, as a slap does, and otherwise zeros. */
whorl_status whorl_gallery_picture(whorl_gallery *gallery, int64_t print, whorl_picture **picture,
                                   whorl_box *finger, whorl_error *error);

WHORL_END

#endif
