/* A finger's outline as the database holds it: "x,y,x,y,...", and for a cut ";" and the degrees by
 * which it is turned. */
#ifndef WH_GALLERY_SLAP_OUTLINE_H
#define WH_GALLERY_SLAP_OUTLINE_H

#include "whorl/gallery.h"

#define WH_SLAP_OUTLINE_TEXT_SIZE (sizeof "16000," * 2 * WHORL_OUTLINE_CORNERS + sizeof ";270")

/* NULL stands for the whole image, both ways. */
const char *wh_slap_outline_format(const whorl_outline *outline, whorl_cut cut,
                                   char text[WH_SLAP_OUTLINE_TEXT_SIZE]);
whorl_outline wh_slap_outline_parse(const char *text, whorl_cut *cut);

#endif
