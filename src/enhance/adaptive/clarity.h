/* How far the enhanced ridges can be trusted. */
#ifndef WH_ENHANCE_ADAPTIVE_CLARITY_H
#define WH_ENHANCE_ADAPTIVE_CLARITY_H

#include "enhance/ridges.h"

/* Sets the clarity from the local correlation between the response and the image's detail. */
whorl_status wh_measure_clarity(const wh_plane *detail, wh_ridges *ridges, whorl_error *error);

#endif
