/* How far apart a print's ridges lie, whatever its resolution. */
#ifndef WH_EXTRACT_SPACING_H
#define WH_EXTRACT_SPACING_H

#include "extract/region.h"
#include "whorl/enhance.h"

/* Periods in the image's pixels. */
typedef struct wh_period_range {
    float shortest, longest;
} wh_period_range;

typedef struct wh_spacing {
    float period; /* 0 if no ridges were seen */
    float share;  /* of the region that clearly shows ridges of about that period */
    float ridges; /* that part's area, in square periods */
} wh_spacing;

/* The best supported period within a band, from at most `samples` windows at each scale. Of
 * `how`, the threads, the device and the extractor count. They never change the result. */
whorl_status wh_measure_spacing(const wh_cutting *cutting, const whorl_region *region,
                                wh_period_range band, int samples, const whorl_enhance_options *how,
                                wh_spacing *spacing, whorl_error *error);

#endif
