/* Sharing the card among threads. */
#ifndef WH_ENHANCE_EXTRACTOR_H
#define WH_ENHANCE_EXTRACTOR_H

#include "enhance/card.h"
#include "nn/network.h"

/* WHORL_ERR_DEVICE, with the reason, if it found no card. The calls below need one. */
whorl_status wh_extractor_check(const whorl_extractor *extractor, whorl_error *error);

/* The ridge network, read once. */
const wh_network *wh_extractor_network(const whorl_extractor *extractor);

/* Waits for a stream, which is the caller's alone until it is given back. */
wh_gpu_stream *wh_extractor_borrow(whorl_extractor *extractor);
void wh_extractor_give_back(whorl_extractor *extractor, wh_gpu_stream *stream);

/* Fills the order in a batch with those of other threads, and returns its outcome. */
whorl_status wh_extractor_fill(whorl_extractor *extractor, wh_order *order, whorl_error *error);

/* Likewise, but alone and on the calling thread. */
whorl_status wh_extractor_watch(whorl_extractor *extractor, wh_order *order, const wh_watch *watch,
                                whorl_error *error);

#endif
