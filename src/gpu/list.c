#include "gpu/list.h"

static bool has_one_like(const wh_gpu_list *list, wh_gpu gpu)
{
    for (int i = 0; i < list->count; i++)
        if (wh_gpus_alike(list->items[i], gpu))
            return true;
    return false;
}

/* Checking a GPU starts it, which takes time and memory that a small job would never use. So one
 * stands for all that are like it. */
static whorl_status add(wh_gpu gpu, wh_gpu_list *list, whorl_error *error)
{
    char name[WH_DEVICE_NAME_SIZE];
    if (!has_one_like(list, gpu))
        WH_TRY(wh_gpu_find(gpu, name, error));
    list->items[list->count++] = gpu;
    return WHORL_OK;
}

static whorl_status add_usable(wh_gpu_list *list, whorl_error *error)
{
    const whorl_status first = add(WH_FIRST_GPU, list, error);
    const int visible = wh_gpu_count();
    for (int number = 1; number < visible && list->count < WHORL_MAX_GPUS; number++)
        add((wh_gpu){number}, list, NULL);
    return list->count ? WHORL_OK : first;
}

static whorl_status add_named(const whorl_gpus *wanted, wh_gpu_list *list, whorl_error *error)
{
    if (wanted->count > WHORL_MAX_GPUS)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "at most %d GPUs can be named, not %zu",
                       WHORL_MAX_GPUS, wanted->count);
    const int visible = wh_gpu_count();
    for (size_t i = 0; i < wanted->count; i++) {
        const int number = wanted->numbers[i];
        if (visible > 0 && number >= visible)
            return wh_fail(error, WHORL_ERR_DEVICE,
                           "there is no GPU %d: CUDA shows %d, and numbers them from 0", number,
                           visible);
        whorl_error cause;
        if (add((wh_gpu){number}, list, &cause) != WHORL_OK)
            return wh_fail(error, cause.status, "GPU %d: %s", number, cause.message);
    }
    return WHORL_OK;
}

whorl_status wh_gpu_list_resolve(const whorl_gpus *wanted, wh_gpu_list *list, whorl_error *error)
{
    list->count = 0;
    return wanted && wanted->count ? add_named(wanted, list, error) : add_usable(list, error);
}

whorl_status whorl_gpus_check(const whorl_gpus *gpus, whorl_error *error)
{
    wh_gpu_list list;
    return wh_gpu_list_resolve(gpus, &list, error);
}
