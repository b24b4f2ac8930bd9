/* The ridges as a template keeps them: a wave for each cell. */
#ifndef WH_EXTRACT_MAP_H
#define WH_EXTRACT_MAP_H

#include "enhance/ridges.h"
#include "template/template.h"

/* Up to the last column and the last row that hold any of the print. */
void wh_map_size(const wh_ridges *ridges, int *columns, int *rows);

void wh_fill_map(const wh_ridges *ridges, whorl_template *features);
/* Only each cell's quality, which takes far less time. */
void wh_fill_clarity(const wh_ridges *ridges, whorl_template *features);

/* From a share of 0 to 1. Never 0, which means background or not given. */
static inline uint8_t wh_stored_quality(float share)
{
    return (uint8_t)wh_clamp(wh_round(share * WH_MAX_QUALITY), 1, WH_MAX_QUALITY);
}

#endif
