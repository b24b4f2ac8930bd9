/* Which finger each cell of skin belongs to: the one whose core is nearest, by a path on skin. */
#ifndef WH_EXTRACT_CARD_TERRITORY_H
#define WH_EXTRACT_CARD_TERRITORY_H

#include "extract/card/cores.h"
#include "whorl/slap.h"

/* `owners` gets each cell's core, from 1, or 0. Free it after a failure too. */
whorl_status wh_share_skin(const wh_field *field, const wh_cores *cores, wh_plane *owners,
                           whorl_error *error);

/* Adds a core for each patch of skin that has no owner and is large enough for a print. A partial
 * or smudged one may show none of its own. The fingers are upright in the frame of `angle`. */
whorl_status wh_add_patches(const wh_field *field, const wh_plane *owners, double angle,
                            wh_cores *cores, whorl_error *error);

/* The least octagon round a core's cells, in the pixels of `image`. */
whorl_outline wh_territory_outline(const wh_field *field, const wh_plane *owners, int core,
                                   const whorl_image *image);

#endif
