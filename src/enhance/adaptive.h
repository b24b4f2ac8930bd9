/* The adaptive front end: Bartunek's enhancement by local spectra and matched filters. */
#ifndef WH_ENHANCE_ADAPTIVE_H
#define WH_ENHANCE_ADAPTIVE_H

#include "enhance/ridges.h"
#include "whorl/enhance.h"

/* The ridges of an image of any resolution. `options` may be NULL. After a failure, too, the
 * caller frees `ridges`. */
whorl_status wh_adaptive_ridges(const whorl_image *image, const whorl_enhance_options *options,
                                wh_ridges *ridges, whorl_error *error);

#endif
