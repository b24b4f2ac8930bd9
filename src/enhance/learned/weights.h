/* The trained ridge network, which is part of the library. */
#ifndef WH_ENHANCE_LEARNED_WEIGHTS_H
#define WH_ENHANCE_LEARNED_WEIGHTS_H

#include "nn/network.h"

whorl_status wh_ridge_network(wh_network *network, whorl_error *error);

#endif
