/* How much it means to find a partner for each minutia. On skin minutiae lie sparsely and at
 * random; in a crowd, a row or a grid, any alignment with the like finds partners for them. */
#ifndef WH_MATCH_DISTINCTNESS_H
#define WH_MATCH_DISTINCTNESS_H

#include "match/shape.h"

/* For each minutia of a filled shape, from 0 to 1. False if out of memory. */
bool wh_rate_distinctness(const wh_shape *shape, float *distinctness);

#endif
