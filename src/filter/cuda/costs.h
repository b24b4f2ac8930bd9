/* Whether a convolution is done sooner on a card. */
#ifndef WH_FILTER_CUDA_COSTS_H
#define WH_FILTER_CUDA_COSTS_H

#include "filter/convolve.h"

/* Counts the transfers, and starting the card unless it is `started`. Asks the card nothing, since
 * that alone takes longer than most jobs. */
bool wh_card_pays(const wh_convolution *job, unsigned features, int threads, bool started);

#endif
