/* Finding and making the marks of an image. All of these need a transaction. */
#ifndef WH_CASEWORK_MARKS_H
#define WH_CASEWORK_MARKS_H

#include "gallery/extent.h"
#include "gallery/gallery.h"

/* What an image is known by. */
typedef struct wh_image_key {
    wh_digest file;
    size_t print;        /* of that file, from 1; or 0 for all of them */
    whorl_sha256 pixels; /* or empty */
} wh_image_key;

/* A condition on `images`, and the first three values of a query that has it. */
#define WH_IS_IMAGE "(sha256 = ?1 AND ?2 IN (0, source_print + 1) OR pixels = ?3)"
#define WH_IMAGE_VALUES(key)                                                                       \
    wh_digest_value(&(key)->file), wh_integer((int64_t)(key)->print), wh_pixels_value(key)

static inline wh_value wh_pixels_value(const wh_image_key *key)
{
    return wh_text(*key->pixels.hex ? key->pixels.hex : NULL);
}

/* It starts zeroed. Clear its arena afterwards, even after a failure. */
struct whorl_marks {
    wh_arena arena;
    wh_image_key image;
    const whorl_extent *extent; /* the query's place; NULL if it names none */
    whorl_mark *items;
    size_t count;
    const whorl_mark *match;
};

whorl_status wh_marks_find(const whorl_gallery *gallery, const whorl_mark_query *query,
                           whorl_marks *marks, whorl_error *error);

/* The same for the place of a mark. It is WHORL_ERR_NOT_FOUND unless the mark is in a case. */
whorl_status wh_marks_around(const whorl_gallery *gallery, int64_t latent, whorl_marks *marks,
                             whorl_error *error);

/* NULL if the image has no mark of that number. */
const whorl_mark *wh_marks_numbered(const whorl_marks *marks, int64_t number);

/* The mark at the query's place, which is made if there is none. It is WHORL_ERR_CONFLICT if
 * several lie there. */
whorl_status wh_marks_claim(const whorl_gallery *gallery, whorl_marks *marks, int64_t *number,
                            whorl_error *error);

/* Puts a mark at the query's place on a case's image. One that lies there and is in no case yet
 * brings its number and its decisions along. */
int64_t wh_marks_name(const whorl_gallery *gallery, whorl_marks *marks, int64_t image,
                      const char *name);

/* Gives the pixels' digest to the rows of the image's file, which may be older than digests. */
void wh_image_note_pixels(wh_database *database, const wh_image_key *key);

int64_t wh_image_of(wh_database *database, int64_t mark);

/* Deletes an image that has no marks left, and then its exhibit and case if they are empty; but
 * none that an examiner made for its own sake. */
void wh_image_prune(wh_database *database, int64_t image);

#endif
