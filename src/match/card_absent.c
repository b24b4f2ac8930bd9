/* A build without CUDA has no card to open. */
#include "gpu/cuda.h"
#include "match/card.h"

#ifndef WHORL_HAS_CUDA
whorl_status wh_card_open(size_t memory, wh_card **card, whorl_error *error)
{
    (void)memory;
    *card = NULL;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}

void wh_card_close(wh_card *card)
{
    (void)card;
}
#endif
