#include "liveness/lbptop/kernel.h"

static bool reaches_centre(const wh_lbp_neighbour *neighbour, const ptrdiff_t *steps,
                           const uint8_t *centre)
{
    if (neighbour->reach == WH_LBP_ON_PIXEL)
        return centre[steps[0]] >= *centre;
    int64_t sum = 0;
    for (int i = 0; i < WH_LBP_CORNERS; i++)
        sum += neighbour->weights[i] * (centre[steps[i]] - *centre);
    return sum >= 0;
}

void wh_lbp_run_c(const wh_lbp_octet *octet, const uint8_t *centres, int count, uint8_t *codes)
{
    for (int x = 0; x < count; x++) {
        unsigned code = 0;
        for (int p = 0; p < octet->count; p++)
            code |= (unsigned)reaches_centre(&octet->neighbours[p], octet->steps[p], centres + x)
                    << p;
        codes[x] = (uint8_t)code;
    }
}
