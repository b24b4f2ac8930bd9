/* The learned front end: a network finds the ridges, their flow and their minutiae. */
#ifndef WH_ENHANCE_LEARNED_LEARNED_H
#define WH_ENHANCE_LEARNED_LEARNED_H

#include "enhance/ridges.h"
#include "whorl/enhance.h"

/* As wh_run_front_end, for the image and options that wh_prepare_input gives. */
whorl_status wh_learned_ridges(const whorl_image *image, const whorl_enhance_options *options,
                               wh_ridges *ridges, whorl_error *error);

#endif
