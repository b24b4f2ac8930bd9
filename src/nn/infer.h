/* A network's answer for a batch of images of any size. */
#ifndef WH_NN_INFER_H
#define WH_NN_INFER_H

#include "gpu/stream.h"
#include "nn/network.h"
#include "nn/tensor.h"

/* An input with a longer side goes in tiles, whose margins are seen but not kept. */
enum {
    WH_TILE_SIDE = 1280,
    WH_TILE_MARGIN = 128,
};

/* Each image gets zeros at its right and bottom up to the network's granule, and the outputs cover
 * just the images. The caller zeroes each of the network's outputs but for `channels`, the number
 * of leading ones to keep, and frees it even after a failure. With a stream, the GPU does the work.
 */
whorl_status wh_infer(const wh_network *network, const wh_batch *input, wh_gpu_stream *stream,
                      int threads, const whorl_progress *progress, wh_tensor *outputs,
                      whorl_error *error);

#endif
