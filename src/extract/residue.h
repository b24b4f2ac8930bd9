/* An earlier finger leaves faint ridges on a platen. They must not match as part of a known print.
 */
#ifndef WH_EXTRACT_RESIDUE_H
#define WH_EXTRACT_RESIDUE_H

#include "enhance/ridges.h"

/* Takes from the mask each island that is far fainter than another of some size. The image is the
 * one in which the ridges were found. */
whorl_status wh_drop_residue(const whorl_image *image, wh_ridges *ridges, whorl_error *error);

#endif
