/* Marks. An image may hold many, and each has its own decisions. A mark that the gallery keeps is a
 * latent of the same number, and has markup revisions and hits too. See
 * docs/guide/examiner/cases.md. */
#ifndef WHORL_MARKS_H
#define WHORL_MARKS_H

#include "whorl/audit.h"

WHORL_BEGIN

/* Where on its image a mark lies. It owns nothing. */
typedef struct whorl_extent {
    whorl_region region; /* as drawn, or else the box round its minutiae; may be empty if... */
    bool automatic;      /* ...nothing was drawn or marked, so it is whatever the image shows */
    WHORL_SPARE;
} whorl_extent;

#define WHORL_BOX_CORNERS 4

/* `features` were made from the print, or are NULL. The result borrows from `print` and `box`. */
whorl_extent whorl_extent_of(const whorl_print *print, const whorl_template *features,
                             whorl_point box[WHORL_BOX_CORNERS]);

/* Of the size and the pixels alone, and so the same in every file that holds the image. */
whorl_status whorl_image_sha256(const whorl_image *image, whorl_sha256 *digest, whorl_error *error);

/* A place on an image. It owns nothing. */
typedef struct whorl_mark_query {
    const whorl_sha256 *probe;  /* of the file */
    size_t probe_print;         /* which print of that file, from 1; or 0 if it holds only one */
    const whorl_sha256 *image;  /* finds the marks of other files with this image too; or NULL */
    const whorl_extent *extent; /* or NULL for that of `mark` */
    int64_t mark;               /* the one that is meant, if several lie there; or 0 */
    WHORL_SPARE;
} whorl_mark_query;

typedef enum whorl_overlap {
    WHORL_OVERLAP_NONE = 0,
    WHORL_OVERLAP_PARTIAL, /* over half of one lies in the other */
    WHORL_OVERLAP_SAME,    /* over 70% of each lies in the other, or both are automatic */
} whorl_overlap;

typedef struct whorl_mark {
    int64_t number;                       /* never used again */
    const char *case_id, *exhibit, *name; /* NULL unless it is in a case */
    whorl_extent extent;
    whorl_overlap overlap; /* with the query's place */
} whorl_mark;

/* All the marks of an image, oldest first. */
typedef struct whorl_marks whorl_marks;

whorl_status whorl_marks_find(whorl_gallery *gallery, const whorl_mark_query *query,
                              whorl_marks **marks, whorl_error *error);
void whorl_marks_free(whorl_marks *marks);
size_t whorl_marks_count(const whorl_marks *marks);
const whorl_mark *whorl_marks_at(const whorl_marks *marks, size_t number);

/* The mark at the query's place. NULL if there is none, or if several fit it equally. */
const whorl_mark *whorl_marks_match(const whorl_marks *marks);

WHORL_END

#endif
