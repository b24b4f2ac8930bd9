/* Which way up fingers lie, from the flow of their ridges. */
#ifndef WH_EXTRACT_CARD_UPRIGHT_H
#define WH_EXTRACT_CARD_UPRIGHT_H

#include "extract/card/field.h"

/* About 0.5 if the fingers in `owners` stand upright in the frame of `angle`, and as far below 0 if
 * they are upside down. See wh_share_skin. */
double wh_uprightness(const wh_field *field, const wh_plane *owners, double angle);

#endif
