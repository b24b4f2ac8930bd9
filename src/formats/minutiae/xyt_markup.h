/* An .xyt file as markup on an image. It states neither its convention nor its unit: Whorl writes
 * pixels at 500 ppi, and MINDTCT those of the image. The image's ridges tell which is meant. */
#ifndef WH_FORMATS_MINUTIAE_XYT_MARKUP_H
#define WH_FORMATS_MINUTIAE_XYT_MARKUP_H

#include "whorl/template.h"

/* What to take, unless it is in doubt. A unit not in doubt is 500 ppi, if the image allows that. */
typedef struct wh_xyt_doubt {
    bool m1;
    bool convention, unit;
} wh_xyt_doubt;

/* Turns the rows into the print's minutiae, or refuses what the ridges leave in doubt. */
whorl_status wh_xyt_lay_on_image(whorl_minutia *rows, size_t count, wh_xyt_doubt doubt,
                                 const whorl_image *image, whorl_print *print, whorl_error *error);

#endif
