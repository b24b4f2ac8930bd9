#include "whorl/filter.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/error.h"
#include "filter/cuda/convolve.h"
#include "filter/kernel.h"
#include "gpu/list.h"
#include "image/raster.h"

struct whorl_filter {
    whorl_filter_options options;
    wh_taps same, deeper, shallower; /* by how the result's white compares with the source's */
    wh_gpu_stream stream;
    bool gpu_failed; /* so that it is not tried again unasked */
    whorl_device used;
};

whorl_status whorl_filter_create(const whorl_kernel *kernel, const whorl_filter_options *options,
                                 whorl_filter **filter, whorl_error *error)
{
    *filter = NULL;
    const whorl_filter_options chosen = options ? *options : (whorl_filter_options){0};
    if ((unsigned)chosen.border > WHORL_BORDER_ZERO)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no border number %d",
                       (int)chosen.border);
    WH_TRY(wh_kernel_check(kernel, error));
    WH_TRY(wh_device_check_cuda(chosen.device, error));
    whorl_filter *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    made->options = chosen;
    wh_taps_of_kernel(kernel, &made->same);
    made->deeper = made->shallower = made->same;
    wh_taps_scale(&made->deeper, (double)UINT16_MAX / UINT8_MAX);
    wh_taps_scale(&made->shallower, (double)UINT8_MAX / UINT16_MAX);
    *filter = made;
    return WHORL_OK;
}

void whorl_filter_free(whorl_filter *filter)
{
    if (filter)
        wh_gpu_stream_close(&filter->stream);
    free(filter);
}

static bool ends_before(const whorl_raster *first, const whorl_raster *second)
{
    return (uintptr_t)wh_raster_row(first, first->height - 1) + wh_row_bytes(first) <=
           (uintptr_t)second->samples;
}

static whorl_status make_job(const whorl_filter *filter, const whorl_raster *source,
                             const whorl_raster *target, wh_convolution *job, whorl_error *error)
{
    WH_TRY(wh_raster_check(source, error));
    WH_TRY(wh_raster_check(target, error));
    if (source->width != target->width || source->height != target->height ||
        source->channels != target->channels)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the result needs the source's size and channels");
    if (!ends_before(source, target) && !ends_before(target, source))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the result must not overlap the source");
    *job = (wh_convolution){source, target, &filter->same, filter->options.border};
    if (source->depth == WHORL_DEPTH_8 && target->depth == WHORL_DEPTH_16)
        job->taps = &filter->deeper;
    if (source->depth == WHORL_DEPTH_16 && target->depth == WHORL_DEPTH_8)
        job->taps = &filter->shallower;
    return WHORL_OK;
}

static whorl_status apply_on_gpu(whorl_filter *filter, const wh_convolution *job,
                                 whorl_error *error)
{
    if (!filter->stream.handle) {
        wh_gpu_list gpus;
        WH_TRY(wh_gpu_list_resolve(&filter->options.gpus, &gpus, error));
        filter->stream.gpu = gpus.items[0];
    }
    return wh_convolve_staged(job, filter->options.threads, &filter->stream, error);
}

whorl_status whorl_filter_apply(whorl_filter *filter, const whorl_raster *source,
                                const whorl_raster *target, whorl_error *error)
{
    wh_convolution job;
    WH_TRY(make_job(filter, source, target, &job, error));
    const int threads = filter->options.threads;
    filter->used = WHORL_DEVICE_CUDA;
    if (filter->options.device == WHORL_DEVICE_CUDA)
        return apply_on_gpu(filter, &job, error);
    if (filter->options.device == WHORL_DEVICE_AUTO && !filter->gpu_failed &&
        wh_gpu_is_faster(&job, wh_cpu_features(), threads, filter->stream.handle != NULL)) {
        if (apply_on_gpu(filter, &job, NULL) == WHORL_OK)
            return WHORL_OK;
        filter->gpu_failed = true;
    }
    filter->used = WHORL_DEVICE_CPU;
    return wh_convolve_raster(&job, wh_cpu_features(), threads, error);
}

whorl_status whorl_filter_apply_cuda(const whorl_filter *filter, const whorl_raster *source,
                                     const whorl_raster *target, void *stream, whorl_error *error)
{
    wh_convolution job;
    WH_TRY(make_job(filter, source, target, &job, error));
    return wh_convolve_resident(&job, stream, error);
}

whorl_filter_info whorl_filter_describe(const whorl_filter *filter)
{
    return (whorl_filter_info){.parts = filter->same.parts,
                               .products = wh_taps_count(&filter->same),
                               .device = filter->used};
}
