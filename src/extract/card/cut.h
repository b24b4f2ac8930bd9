/* One finger of a sheet as an image of its own. */
#ifndef WH_EXTRACT_CARD_CUT_H
#define WH_EXTRACT_CARD_CUT_H

#include "whorl/gallery.h"

/* The image to which a template's coordinates refer: a copy of `whole`, unless the place is a cut.
 * Stored templates rest on how a cut is made, so that must not change. */
whorl_status wh_image_of_place(const whorl_image *whole, const whorl_source_place *place,
                               whorl_image **image, whorl_error *error);

#endif
