/* The OpenCL engine. Frames gather in pinned memory and go to the device a batch at a time, and
 * each batch starts with the frames that the last one could not yet centre on. */
#include <stdlib.h>
#include <string.h>

#include "gpu/opencl.h"
#include "liveness/lbptop/engine.h"
#include "liveness/lbptop/opencl_source.h"

enum {
    BATCH_BYTES = 4 << 20,
    MIN_BATCH_FRAMES = 4, /* of the largest size, they still hold under 2^32 centres */
    GROUP_ITEMS = 256,
    GROUPS_PER_UNIT = 8,
};

typedef struct device_engine {
    wh_lbp_engine engine;
    const wh_lbp_plan *plan;
    wh_opencl opencl;
    cl_program program;
    cl_kernel kernel;
    size_t group_items, most_groups;
    cl_mem pinned, frames, table, counts;

    uint8_t *batch; /* `pinned`, mapped */
    size_t frame_size;
    size_t held, overlap, capacity; /* in frames */

    /* The device counts in 32 bits, and is drained into the totals before it could overflow. */
    size_t bins; /* of all planes */
    uint64_t undrained;
    uint32_t *drained;
    uint64_t *totals;
} device_engine;

static whorl_status drain(device_engine *device, whorl_error *error)
{
    if (device->undrained == 0)
        return WHORL_OK;
    const cl_int code =
        clEnqueueReadBuffer(device->opencl.queue, device->counts, CL_TRUE, 0,
                            device->bins * sizeof(cl_uint), device->drained, 0, NULL, NULL);
    WH_TRY(wh_opencl_check(&device->opencl, code, "count the codes", error));
    for (size_t bin = 0; bin < device->bins; bin++)
        device->totals[bin] += device->drained[bin];
    device->undrained = 0;
    return WHORL_OK;
}

static cl_int launch(const device_engine *device, size_t centre_frames)
{
    const wh_lbp_plan *plan = device->plan;
    const cl_mem buffers[] = {device->frames, device->table, device->counts};
    const cl_uint numbers[] = {(cl_uint)plan->width, (cl_uint)plan->height,
                               (cl_uint)plan->options.border, (cl_uint)centre_frames};
    cl_int code = CL_SUCCESS;
    cl_uint argument = 0;
    for (size_t i = 0; code == CL_SUCCESS && i < sizeof buffers / sizeof(cl_mem); i++)
        code = clSetKernelArg(device->kernel, argument++, sizeof(cl_mem), &buffers[i]);
    for (size_t i = 0; code == CL_SUCCESS && i < sizeof numbers / sizeof *numbers; i++)
        code = clSetKernelArg(device->kernel, argument++, sizeof *numbers, &numbers[i]);
    if (code != CL_SUCCESS)
        return code;
    const size_t tiles = (size_t)((plan->columns + WH_LBP_TILE_X - 1) / WH_LBP_TILE_X) *
                         (size_t)((plan->rows + WH_LBP_TILE_Y - 1) / WH_LBP_TILE_Y) * centre_frames;
    const size_t items =
        (tiles < device->most_groups ? tiles : device->most_groups) * device->group_items;
    return clEnqueueNDRangeKernel(device->opencl.queue, device->kernel, 1, NULL, &items,
                                  &device->group_items, 0, NULL, NULL);
}

static whorl_status send_batch(device_engine *device, whorl_error *error)
{
    if (device->held <= device->overlap)
        return WHORL_OK;
    const size_t centre_frames = device->held - device->overlap;
    const uint64_t centres =
        (uint64_t)centre_frames * (uint64_t)device->plan->columns * (uint64_t)device->plan->rows;
    if (device->undrained + centres > UINT32_MAX)
        WH_TRY(drain(device, error));

    cl_command_queue queue = device->opencl.queue;
    const cl_uint zero = 0;
    cl_int code = CL_SUCCESS;
    if (device->undrained == 0)
        code = clEnqueueFillBuffer(queue, device->counts, &zero, sizeof zero, 0,
                                   device->bins * sizeof zero, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code =
            clEnqueueWriteBuffer(queue, device->frames, CL_TRUE, 0,
                                 device->held * device->frame_size, device->batch, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = launch(device, centre_frames);
    if (code == CL_SUCCESS)
        code = clFlush(queue);
    WH_TRY(wh_opencl_check(&device->opencl, code, "start on the frames", error));

    device->undrained += centres;
    device->held = device->overlap;
    memmove(device->batch, device->batch + centre_frames * device->frame_size,
            device->held * device->frame_size);
    return WHORL_OK;
}

static whorl_status add_frame(wh_lbp_engine *engine, const uint8_t *pixels, size_t stride,
                              whorl_error *error)
{
    device_engine *device = (device_engine *)engine;
    if (device->held == device->capacity)
        WH_TRY(send_batch(device, error));
    wh_lbp_pack(device->plan, pixels, stride, device->batch + device->held++ * device->frame_size);
    return WHORL_OK;
}

static whorl_status read_counts(wh_lbp_engine *engine, whorl_lbp_plane plane, uint64_t *counts,
                                whorl_error *error)
{
    device_engine *device = (device_engine *)engine;
    WH_TRY(send_batch(device, error));
    WH_TRY(drain(device, error));
    const uint64_t *totals = device->totals;
    for (int earlier = 0; earlier < (int)plane; earlier++)
        totals += device->plan->bins[earlier];
    memcpy(counts, totals, device->plan->bins[plane] * sizeof *counts);
    return WHORL_OK;
}

static void reset(wh_lbp_engine *engine)
{
    device_engine *device = (device_engine *)engine;
    device->held = 0;
    device->undrained = 0;
    memset(device->totals, 0, device->bins * sizeof *device->totals);
}

static void close_engine(wh_lbp_engine *engine)
{
    device_engine *device = (device_engine *)engine;
    if (device->batch)
        clEnqueueUnmapMemObject(device->opencl.queue, device->pinned, device->batch, 0, NULL, NULL);
    const cl_mem buffers[] = {device->pinned, device->frames, device->table, device->counts};
    for (size_t i = 0; i < sizeof buffers / sizeof(cl_mem); i++)
        if (buffers[i])
            clReleaseMemObject(buffers[i]);
    if (device->kernel)
        clReleaseKernel(device->kernel);
    if (device->program)
        clReleaseProgram(device->program);
    wh_opencl_close(&device->opencl);
    free(device->drained);
    free(device->totals);
    free(device);
}

static whorl_status build_kernel(device_engine *device, whorl_error *error)
{
    const wh_opencl *opencl = &device->opencl;
    wh_writer text = {0};
    whorl_bytes source;
    wh_lbp_source(device->plan, &text);
    WH_TRY(wh_writer_finish(&text, &source, error));
    const whorl_status status =
        wh_opencl_build(opencl, (const char *)source.data, &device->program, error);
    whorl_bytes_free(&source);
    WH_TRY(status);

    cl_int code;
    cl_uint units = 1;
    size_t most_items = 1;
    device->kernel = clCreateKernel(device->program, "count_codes", &code);
    if (code == CL_SUCCESS)
        code = clGetKernelWorkGroupInfo(device->kernel, opencl->device, CL_KERNEL_WORK_GROUP_SIZE,
                                        sizeof most_items, &most_items, NULL);
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(opencl->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units,
                               NULL);
    device->group_items = most_items < GROUP_ITEMS ? most_items : GROUP_ITEMS;
    device->most_groups = (size_t)units * GROUPS_PER_UNIT;
    return wh_opencl_check(opencl, code, "load the kernel", error);
}

static cl_int make_buffers(device_engine *device)
{
    cl_context context = device->opencl.context;
    const whorl_lbp_table *table = &device->plan->options.table;
    const size_t size = device->capacity * device->frame_size;
    cl_int code;
    device->frames = clCreateBuffer(context, CL_MEM_READ_ONLY, size, NULL, &code);
    if (code == CL_SUCCESS)
        device->counts =
            clCreateBuffer(context, CL_MEM_READ_WRITE, device->bins * sizeof(cl_uint), NULL, &code);
    if (code == CL_SUCCESS && table->bin_of)
        device->table = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                       table->code_count * sizeof(cl_uint), table->bin_of, &code);
    if (code == CL_SUCCESS)
        device->pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &code);
    if (code == CL_SUCCESS)
        device->batch =
            clEnqueueMapBuffer(device->opencl.queue, device->pinned, CL_TRUE,
                               CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    return code;
}

whorl_status wh_lbp_opencl_open(const wh_lbp_plan *plan, wh_lbp_engine **engine, whorl_error *error)
{
    device_engine *device = calloc(1, sizeof *device);
    if (!device)
        return wh_fail_memory(error);
    *engine = &device->engine;
    device->engine = (wh_lbp_engine){add_frame, read_counts, reset, close_engine};
    device->plan = plan;
    device->frame_size = (size_t)plan->width * (size_t)plan->height;
    device->overlap = (size_t)plan->before + (size_t)plan->after;
    const size_t fitting = BATCH_BYTES / device->frame_size;
    device->capacity = device->overlap + (fitting > MIN_BATCH_FRAMES ? fitting : MIN_BATCH_FRAMES);
    device->bins = plan->bins[WHORL_LBP_XY] + plan->bins[WHORL_LBP_XT] + plan->bins[WHORL_LBP_YT];
    device->drained = malloc(device->bins * sizeof *device->drained);
    device->totals = calloc(device->bins, sizeof *device->totals);
    if (!device->drained || !device->totals)
        return wh_fail_memory(error);
    WH_TRY(wh_opencl_open(&device->opencl, error));
    WH_TRY(build_kernel(device, error));
    return wh_opencl_check(&device->opencl, make_buffers(device), "hold the frames", error);
}
