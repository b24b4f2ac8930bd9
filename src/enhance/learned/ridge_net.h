/* Running an image through the ridge network that train/ridge_net.py defines. */
#ifndef WH_ENHANCE_LEARNED_RIDGE_NET_H
#define WH_ENHANCE_LEARNED_RIDGE_NET_H

#include "enhance/learned/ridge_planes.h"
#include "nn/network.h"
#include "whorl/enhance.h"

/* The trained network, which is part of the library. */
whorl_status wh_ridge_network(wh_network *network, whorl_error *error);

/* The image is at WHORL_PPI. After a failure, too, the caller frees the output. */
whorl_status wh_ridge_net_infer(const wh_network *network, const whorl_image *image,
                                const whorl_enhance_options *options, wh_ridge_net_output *output,
                                whorl_error *error);

#endif
