/* A finger's outline as the database holds it: "x,y,x,y,...". */
#ifndef WH_GALLERY_SLAP_OUTLINE_H
#define WH_GALLERY_SLAP_OUTLINE_H

#include "whorl/slap.h"

#define WH_SLAP_OUTLINE_TEXT_SIZE (sizeof "16000," * 2 * WHORL_OUTLINE_CORNERS)

/* NULL stands for the whole image, both ways. */
const char *wh_slap_outline_format(const whorl_outline *outline,
                                   char text[WH_SLAP_OUTLINE_TEXT_SIZE]);
whorl_outline wh_slap_outline_parse(const char *text);

#endif
