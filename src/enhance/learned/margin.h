/* The network tells skin from a patterned surface partly by its having an edge. A small image may
 * be all ridges, so it is given a plain margin. */
#ifndef WH_ENHANCE_LEARNED_MARGIN_H
#define WH_ENHANCE_LEARNED_MARGIN_H

#include "enhance/learned/ridge_net.h"

typedef whorl_status wh_ridge_net_pass(const wh_network *network, const whorl_image *image,
                                       const whorl_enhance_options *options,
                                       wh_ridge_net_output *output, whorl_error *error);

/* As `infer`: the output covers the image alone. */
whorl_status wh_infer_with_margin(wh_ridge_net_pass *infer, const wh_network *network,
                                  const whorl_image *image, const whorl_enhance_options *options,
                                  wh_ridge_net_output *output, whorl_error *error);

#endif
