#include "template/quality.h"

/* A print is as good as the number of its minutiae that can be trusted, with diminishing returns:
 * this many give a quality of 63. */
static const float AMPLE_MINUTIAE = 15;

float wh_trusted_minutiae(const whorl_template *features)
{
    float trusted = 0;
    for (int i = 0; i < features->minutia_count; i++)
        trusted += wh_trust(&features->minutiae[i]);
    return trusted;
}

int wh_quality_of(float trusted)
{
    return wh_round(WH_MAX_QUALITY * (1 - expf(-trusted / AMPLE_MINUTIAE)));
}
