/* Templates: what is kept of a print for comparing it. */
#ifndef WHORL_TEMPLATE_H
#define WHORL_TEMPLATE_H

#include "whorl/common.h"
#include "whorl/image.h"

WHORL_BEGIN

/* Room for a whole hand. More is refused, never cut short. */
#define WHORL_MAX_MINUTIAE 16000
/* Fewer cannot be told from chance. */
#define WHORL_MIN_MINUTIAE 4

typedef enum whorl_minutia_type {
    WHORL_MINUTIA_UNKNOWN = 0,
    WHORL_MINUTIA_ENDING,
    WHORL_MINUTIA_BIFURCATION,
} whorl_minutia_type;

/* In the pixels of the print's own image. */
typedef struct whorl_minutia {
    double x, y;
    double angle; /* degrees; back along an ending's ridge, or between a fork's branches */
    whorl_minutia_type type;
    int quality; /* 1 to 100, or 0 if not given */
} whorl_minutia;

typedef struct whorl_point {
    double x, y;
} whorl_point;

/* A polygon in an image's own pixels, whose corners lie on the image or its edge. */
typedef struct whorl_region {
    const whorl_point *corners;
    size_t corner_count; /* 3 to 1000, or 0 for the whole image */
} whorl_region;

typedef enum whorl_reversal {
    WHORL_REVERSED_NO = 0,
    WHORL_REVERSED_YES, /* the image shows the finger flipped left to right */
    WHORL_REVERSED_MAYBE,
} whorl_reversal;

/* How the finger lies in the image. */
typedef struct whorl_orientation {
    bool known;
    double degrees;     /* counter-clockwise from upright */
    double uncertainty; /* degrees either way, 0 to 180 */
} whorl_orientation;

/* ANSI/NIST-ITL's, for an orientation that comes without one. */
#define WHORL_USUAL_UNCERTAINTY 15

#define WHORL_MAX_POSITIONS 32
#define WHORL_FINGERS 10

/* ANSI/NIST-ITL positions, each at most once. */
typedef struct whorl_positions {
    int items[WHORL_MAX_POSITIONS];
    size_t count;
} whorl_positions;

/* Where one finger of a slap lies, in the image's pixels. `right` and `bottom` are just outside. */
typedef struct whorl_finger_box {
    int position;
    int left, top, right, bottom;
} whorl_finger_box;

/* Minutiae and, if it was made from an image, maps of the ridges. It never changes. */
typedef struct whorl_template whorl_template;

/* How far a print's resolution can be trusted. */
typedef enum whorl_ppi_origin {
    WHORL_PPI_STATED = 0, /* by the file, as a scanner would */
    WHORL_PPI_GIVEN,      /* by the caller; never overruled */
    WHORL_PPI_ASSUMED,    /* nobody gave a believable one */
    WHORL_PPI_NOMINAL,    /* by the file, but a camera's or a screen's constant */
    WHORL_PPI_MEASURED,   /* from the spacing of the ridges, which differs between fingers */
} whorl_ppi_origin;

/* A small .xyt file may fit both of NBIS's conventions. It is read in the likelier, and this is the
 * other. */
typedef enum whorl_other_reading {
    WHORL_NO_OTHER_READING = 0,
    WHORL_MAY_BE_M1,
    WHORL_MAY_BE_NBIS,
} whorl_other_reading;

/* Where in an ANSI/NIST-ITL transaction a print was read. It belongs to the whorl_input. */
typedef struct whorl_source whorl_source;

/* One impression as it arrives: an image, minutiae, or both. It owns nothing. */
typedef struct whorl_print {
    const whorl_image *image;      /* or NULL */
    const whorl_minutia *minutiae; /* or NULL */
    size_t minutia_count;
    int width, height; /* in pixels; 0 for minutiae that come without a size */
    double ppi_x, ppi_y;
    bool ppi_assumed; /* neither caller nor file gave a believable one, so it is WHORL_PPI */
    int position;     /* ANSI/NIST-ITL finger position; 0 is unknown */
    int impression;   /* ANSI/NIST-ITL impression type */

    whorl_region region; /* where on the image the examiner sees this print */
    bool light_ridges;   /* the ridges are lighter than the valleys */
    bool latent;         /* it is a scene mark */
    whorl_orientation orientation;
    whorl_reversal reversal;
    whorl_positions candidates; /* if there are several; `position` is then unknown */

    whorl_finger_box boxes[WHORL_FINGERS]; /* of a slap, if the file gives them; on the image */
    size_t box_count;
    whorl_positions missing; /* fingers that were amputated, or could not be printed */

    const whorl_template *features; /* the whole template, if the file was one; or NULL */
    const whorl_source *source;     /* or NULL; writing a transaction keeps the rest of that one */
    whorl_ppi_origin ppi_origin;
    bool automatic; /* Whorl found the minutiae, and no examiner has changed them */
    whorl_other_reading other_reading;
    uint64_t spare[5];
} whorl_print;

/* Refuses a print that has another reading. It can be searched both ways, but not stored. */
whorl_status whorl_print_check_reading(const whorl_print *print, whorl_error *error);

#define WHORL_POSITION_UNKNOWN 0
#define WHORL_POSITION_MAX 99
#define WHORL_IMPRESSION_UNKNOWN 29

typedef enum whorl_origin {
    WHORL_ORIGIN_EXTRACTED = 0, /* the only kind that re-extraction replaces */
    WHORL_ORIGIN_IMPORTED,
    WHORL_ORIGIN_MARKED, /* by an examiner */
    WHORL_ORIGIN_SYNTHETIC,
} whorl_origin;

typedef struct whorl_template_info {
    whorl_origin origin;
    int extractor_version; /* 0 unless extracted */
    int width, height;     /* of the source image, in its own pixels */
    double ppi_x, ppi_y;
    size_t minutia_count;
    bool has_maps; /* ridge flow, period and quality */
    int quality;   /* 0 to 100: how well the print can be expected to match */
    WHORL_SPARE;
} whorl_template_info;

/* A copy of the print's template if it has one, otherwise a template of its minutiae alone. */
whorl_status whorl_template_import(const whorl_print *print, whorl_template **result,
                                   whorl_error *error);
void whorl_template_free(whorl_template *features);

whorl_template_info whorl_template_describe(const whorl_template *features);

/* Minutia `number`, which must be below the count, in the source image's pixels. */
whorl_minutia whorl_template_minutia(const whorl_template *features, size_t number);

/* To and from the versioned, byte-order-independent form in which templates are stored. */
whorl_status whorl_template_encode(const whorl_template *features, whorl_bytes *bytes,
                                   whorl_error *error);
whorl_status whorl_template_decode(const void *data, size_t size, whorl_template **result,
                                   whorl_error *error);

WHORL_END

#endif
