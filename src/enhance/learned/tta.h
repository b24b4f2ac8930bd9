/* Test-time augmentation, which is worth its cost on a latent. */
#ifndef WH_ENHANCE_LEARNED_TTA_H
#define WH_ENHANCE_LEARNED_TTA_H

#include "enhance/learned/ridge_net.h"

/* As wh_ridge_net_infer, but averaged with the output for the transposed image. */
whorl_status wh_ridge_net_infer_tta(const wh_network *network, const whorl_image *image,
                                    const whorl_enhance_options *options,
                                    wh_ridge_net_output *output, whorl_error *error);

#endif
