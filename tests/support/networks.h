/* Network files with random weights. */
#ifndef WH_SUPPORT_NETWORKS_H
#define WH_SUPPORT_NETWORKS_H

#include "base/random.h"
#include "nn/network.h"
#include "nn/tensor.h"

/* The layers are written as given, right or wrong. Weights keep the sums near 1 in size. */
whorl_bytes network_file(int channels, const wh_layer *layers, size_t count, wh_random *random);

/* A valid network that uses every kind of layer sooner or later. */
whorl_bytes random_network_file(wh_random *random);

wh_tensor random_tensor(int width, int height, int channels, wh_random *random);

#endif
