/* An earlier finger leaves faint ridges on a platen. They must not match as part of a known print.
 */
#ifndef WH_EXTRACT_RESIDUE_H
#define WH_EXTRACT_RESIDUE_H

#include "extract/contrast_grid.h"

/* Parts the ridges as marks are parted, and takes from the mask each part that is far fainter than
 * another of some size. */
whorl_status wh_drop_residue(const wh_contrast_grid *grid, wh_ridges *ridges, whorl_error *error);

#endif
