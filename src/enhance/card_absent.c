/* In a build without CUDA. */
#include "enhance/card.h"

#ifndef WHORL_HAS_CUDA
whorl_status wh_card_enhance(wh_gpu_stream *stream, wh_order *const *orders, int count,
                             const wh_watch *watch, whorl_error *error)
{
    (void)stream, (void)orders, (void)count, (void)watch;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}
#endif
