/* From codes to their bins. */
#ifndef WH_LIVENESS_LBPTOP_BINS_H
#define WH_LIVENESS_LBPTOP_BINS_H

#include "whorl/lbptop.h"

/* Replaces each code by its bin. */
void wh_lbp_find_bins(const whorl_lbptop_options *options, int points, int32_t *codes, int count);

#endif
