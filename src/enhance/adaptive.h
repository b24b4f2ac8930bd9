/* The adaptive front end: Bartunek's enhancement by local spectra and matched filters. */
#ifndef WH_ENHANCE_ADAPTIVE_H
#define WH_ENHANCE_ADAPTIVE_H

#include "enhance/ridges.h"
#include "whorl/enhance.h"

/* As wh_find_ridges, for an image at WHORL_PPI and options that it has checked. */
whorl_status wh_adaptive_ridges(const whorl_image *image, const whorl_enhance_options *options,
                                wh_ridges *ridges, whorl_error *error);

#endif
