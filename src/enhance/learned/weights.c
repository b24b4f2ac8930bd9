#include "enhance/learned/weights.h"

__asm__(".pushsection .rodata\n"
        ".balign 64\n"
        "wh_ridge_net:\n"
        ".incbin \"" WH_RIDGE_NET_PATH "\"\n"
        "wh_ridge_net_end:\n"
        ".popsection\n");

__attribute__((visibility("hidden"))) extern const uint8_t wh_ridge_net[], wh_ridge_net_end[];

whorl_status wh_ridge_network(wh_network *network, whorl_error *error)
{
    const size_t size = (uintptr_t)wh_ridge_net_end - (uintptr_t)wh_ridge_net;
    return wh_network_read(wh_ridge_net, size, network, error);
}
