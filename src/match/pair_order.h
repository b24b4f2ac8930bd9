/* The matcher is not symmetric, so two known prints are always given to it in one order. */
#ifndef WH_MATCH_PAIR_ORDER_H
#define WH_MATCH_PAIR_ORDER_H

#include "whorl/template.h"

/* Negative if `a` is the probe, and positive if `b` is: the one with fewer minutiae, as in a search
 * with a partial print. 0 only for templates that the matcher cannot tell apart. */
int wh_pair_order(const whorl_template *a, const whorl_template *b);

#endif
