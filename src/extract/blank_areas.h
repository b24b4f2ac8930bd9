/* A front end carries ridges some way into a punch hole or a blot, where nobody could see them. */
#ifndef WH_EXTRACT_BLANK_AREAS_H
#define WH_EXTRACT_BLANK_AREAS_H

#include "extract/contrast_grid.h"

/* Takes from the mask where the image is of one grey, but for noise. */
void wh_drop_blank_areas(const wh_contrast_grid *grid, wh_ridges *ridges);

#endif
