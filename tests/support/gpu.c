#include "support/gpu.h"

#include "support/support.h"

void require_gpu(void)
{
    whorl_error error;
    if (whorl_device_check(WHORL_DEVICE_CUDA, &error) != WHORL_OK) {
        print_message("skipped for want of a GPU: %s\n", error.message);
        skip();
    }
}
