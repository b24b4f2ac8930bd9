/* The phase of the ridges in a map's cells. */
#ifndef WH_EXTRACT_PHASE_H
#define WH_EXTRACT_PHASE_H

#include "enhance/plane.h"
#include "template/template.h"

/* For the cells that have their flow and period. The others stay as they are. */
void wh_find_phases(const wh_plane *response, whorl_template *features);

#endif
