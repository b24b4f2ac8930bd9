/* From an image to its ridges, by either front end. */
#ifndef WH_ENHANCE_FRONT_END_H
#define WH_ENHANCE_FRONT_END_H

#include "enhance/ridges.h"
#include "whorl/enhance.h"

/* The image may have any resolution. After a failure, too, the caller frees `ridges`. */
whorl_status wh_find_ridges(const whorl_image *image, const whorl_enhance_options *options,
                            wh_ridges *ridges, whorl_error *error);

#endif
