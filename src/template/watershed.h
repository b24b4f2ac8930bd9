/* Parting a map's ridges where they are not joined, or joined only by a neck or a crease. */
#ifndef WH_TEMPLATE_WATERSHED_H
#define WH_TEMPLATE_WATERSHED_H

#include "template/template.h"

enum {
    WH_NO_BASIN = -1
};

/* For each cell of the map, the number of one cell that stands for its basin. The caller frees it.
 */
whorl_status wh_watershed(const whorl_template *features, int **basins, whorl_error *error);

#endif
