/* One figure for how well a print can be expected to match. */
#ifndef WH_TEMPLATE_QUALITY_H
#define WH_TEMPLATE_QUALITY_H

#include "template/template.h"

/* How far a minutia is believed, from 0 to 1. */
WH_INLINE float wh_confidence(const wh_minutia *minutia)
{
    const float unstated = 0.7f;
    return minutia->quality ? (float)minutia->quality / WH_MAX_QUALITY : unstated;
}

/* The number of minutiae, the doubtful ones counted in part. */
float wh_trusted_minutiae(const whorl_template *features);

/* From 0 to 100. */
int wh_template_quality(const whorl_template *features);

#endif
