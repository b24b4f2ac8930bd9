/* How much it means to find a partner for each minutia. On skin minutiae lie sparsely and at
 * random; in a crowd, a row or a grid, any alignment with the like finds partners for them. */
#ifndef WH_MATCH_DESCRIPTORS_DISTINCTNESS_H
#define WH_MATCH_DESCRIPTORS_DISTINCTNESS_H

#include "match/descriptors/descriptors.h"

/* For each minutia of a filled shape, from 0 to 1. False if out of memory. */
bool wh_rate_distinctness(const wh_descriptors *descriptors, float *distinctness);

#endif
