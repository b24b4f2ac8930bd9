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

/* What it counts for among the trusted minutiae, which count the doubtful ones in part. */
WH_INLINE float wh_trust(const wh_minutia *minutia)
{
    return wh_square(wh_confidence(minutia));
}

float wh_trusted_minutiae(const whorl_template *features);

/* From 0 to 100, for so many trusted minutiae. */
int wh_quality_of(float trusted);

#endif
