/* Segmentation: telling the print from what surrounds it. */
#ifndef WH_ENHANCE_ADAPTIVE_SEGMENT_H
#define WH_ENHANCE_ADAPTIVE_SEGMENT_H

#include "enhance/ridges.h"

/* Narrows the mask to the sizeable regions of high clarity, and fills their small holes.
 * WHORL_ERR_POOR if nothing is left, or only ruled lines. */
whorl_status wh_segment(wh_ridges *ridges, bool latent, whorl_error *error);

#endif
