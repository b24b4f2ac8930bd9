/* Network files with random weights. */
#ifndef WH_SUPPORT_NETWORKS_H
#define WH_SUPPORT_NETWORKS_H

#include "base/random.h"
#include "nn/network.h"
#include "nn/tensor.h"

/* The layers are written as given, right or wrong. Weights reach their limits, and scales spread
 * the sums over the levels and somewhat beyond. */
whorl_bytes network_file(int channels, int outputs, const wh_layer *layers, size_t count,
                         wh_random *random);

/* A valid network that uses every kind of layer sooner or later. */
whorl_bytes random_network_file(int most_groups, wh_random *random);

/* The caller frees the values, of which some are beyond the limit. */
wh_batch random_batch(int count, int width, int height, int channels, wh_random *random);

#endif
