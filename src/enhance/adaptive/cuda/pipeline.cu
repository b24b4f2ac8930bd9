/* The twin of adaptive.c: lays a batch out in a stream, and takes it through the stages. */
#include "enhance/adaptive/cuda/pipeline.h"

#include <algorithm>

#include "enhance/adaptive/adaptive_common.h"
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/contrast.h"
#include "gpu/cuda.cuh"

namespace wh_enhance
{
namespace
{

constexpr size_t ALIGNMENT = 256;

/* Hands out consecutive pieces of the GPU's memory, or from address 0 just measures them. */
struct area {
    uintptr_t next;

    template <typename Item> Item *take(size_t count)
    {
        const uintptr_t start = next;
        next += (count * sizeof(Item) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        return reinterpret_cast<Item *>(start);
    }

    wh_plane take_plane(int width, int height)
    {
        return {width, height, take<float>(size_t(width) * height)};
    }
};

/* A stream holds the inputs, the states, the outputs and the scratch, in that order. The pinned
 * buffer mirrors the first three, so one transfer goes each way. */
struct areas {
    area inputs, outputs, scratch;
};

image_state lay_out(const wh_enhance_job &job, areas &memory)
{
    const int width = job.image->width;
    const int height = job.image->height;
    const int columns = (width + job.step - 1) / job.step;
    const int rows = (height + job.step - 1) / job.step;
    const size_t pixels = wh_image_area(job.image);
    const size_t cells = size_t(columns) * rows;

    image_state work = {};
    work.pixels = memory.inputs.take<uint8_t>(pixels);
    work.latent = job.latent;
    work.picture = job.picture ? memory.outputs.take<uint8_t>(pixels) : nullptr;

    wh_ridges &ridges = work.ridges;
    area &home = job.ridges ? memory.outputs : memory.scratch;
    ridges.step = job.step;
    ridges.response = home.take_plane(width, height);
    for (wh_plane *grid :
         {&ridges.flow_cos, &ridges.flow_sin, &ridges.period, &ridges.clarity, &ridges.mask})
        *grid = home.take_plane(columns, rows);

    area &scratch = memory.scratch;
    work.quantised = scratch.take<uint8_t>(pixels);
    work.detail = scratch.take_plane(width, height);
    work.waves = scratch.take<wh_wave>(cells);
    work.spare = scratch.take_plane(width, height);
    for (wh_plane &grid : work.spare_grids)
        grid = scratch.take_plane(columns, rows);
    work.half_blurred = scratch.take<float>(pixels);
    work.scratch = scratch.take<uint8_t>(
        std::max({smqt_scratch_size(), period_scratch_size(width, height), contrast_scratch_size(),
                  local_scratch_size(), components_scratch_size(cells), filter_scratch_size()}));
    return work;
}

void launch(const batch &all, wh_stage stage)
{
    switch (stage) {
    case WH_STAGE_SMQT:
        return smqt(all);
    case WH_STAGE_PERIOD:
        return global_period(all);
    case WH_STAGE_CONTRAST:
        return mask_by_contrast(all);
    case WH_STAGE_DETAIL:
        return ridge_detail(all);
    case WH_STAGE_LOCAL:
        return local_waves(all);
    case WH_STAGE_SMOOTH:
        return smooth_waves(all);
    case WH_STAGE_SEGMENT:
        return segment(all);
    case WH_STAGE_MATCHED:
        return filter(all, DETAIL, WH_KERNEL_MATCHED);
    case WH_STAGE_LONG:
        return filter(all, RESPONSE, WH_KERNEL_LONG);
    case WH_STAGE_CLARITY:
        return measure_clarity(all);
    default:
        return level(all, RESPONSE, FAINT_RESPONSE);
    }
}

whorl_status outcome_of(const image_state &work, wh_stage reached, whorl_error *error)
{
    if (work.flat)
        return wh_fail_flat(error);
    if (reached >= WH_STAGE_SEGMENT && !work.any_print)
        return wh_fail_no_print(work.any_ruled, error);
    return WHORL_OK;
}

/* Calls visit(host's plane, GPU's plane, the stage that first sets it). */
template <typename Visit> void each_plane(wh_ridges &host, const wh_ridges &gpu, Visit visit)
{
    visit(host.mask, gpu.mask, WH_STAGE_CONTRAST);
    visit(host.flow_cos, gpu.flow_cos, WH_STAGE_SMOOTH);
    visit(host.flow_sin, gpu.flow_sin, WH_STAGE_SMOOTH);
    visit(host.period, gpu.period, WH_STAGE_SMOOTH);
    visit(host.clarity, gpu.clarity, WH_STAGE_SMOOTH);
    visit(host.response, gpu.response, WH_STAGE_MATCHED);
}

/* A batch in its stream. */
struct staged_batch {
    wh_gpu_stream *stream;
    wh_enhance_job *const *jobs;
    batch all;
    size_t inputs_size, states_size, outputs_size;

    template <typename Item> Item *mirror(const Item *on_gpu) const
    {
        const size_t offset = reinterpret_cast<const uint8_t *>(on_gpu) - stream->device.bytes;
        return reinterpret_cast<Item *>(stream->pinned.bytes + offset);
    }

    /* A failure is reported by wh_gpu_stream_wait. */
    void transfer(void *to, const void *from, size_t size) const
    {
        cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream->handle);
    }
};

whorl_status send(staged_batch &staged, whorl_error *error)
{
    batch &all = staged.all;
    areas sizes = {};
    size_t pixels = 0;
    size_t cells = 0;
    for (int i = 0; i < all.count; i++) {
        const image_state work = lay_out(*staged.jobs[i], sizes);
        pixels += wh_plane_area(&work.detail);
        cells += wh_plane_area(&work.ridges.mask);
    }
    area table = {};
    table.take<image_state>(all.count);
    staged.inputs_size = sizes.inputs.next;
    staged.states_size = table.next;
    staged.outputs_size = sizes.outputs.next;
    const size_t sent = staged.inputs_size + staged.states_size;
    const size_t mirrored = sent + staged.outputs_size;
    WH_TRY(wh_gpu_stream_reserve(staged.stream, mirrored + sizes.scratch.next, mirrored, error));

    const uintptr_t start = reinterpret_cast<uintptr_t>(staged.stream->device.bytes);
    areas memory = {{start}, {start + sent}, {start + mirrored}};
    all = {reinterpret_cast<image_state *>(start + staged.inputs_size), all.count,
           int(pixels / all.count), int(cells / all.count), staged.stream->handle};
    for (int i = 0; i < all.count; i++) {
        const whorl_image *image = staged.jobs[i]->image;
        const image_state &work = staged.mirror(all.states)[i] = lay_out(*staged.jobs[i], memory);
        memcpy(staged.mirror(work.pixels), image->pixels, wh_image_area(image));
    }
    staged.transfer(staged.stream->device.bytes, staged.stream->pinned.bytes, sent);
    /* The gaps between the outputs come back too, so let them be defined. */
    cudaMemsetAsync(staged.stream->device.bytes + sent, 0, staged.outputs_size, all.stream);
    return WHORL_OK;
}

void copy_result(const staged_batch &staged, const image_state &work, wh_enhance_job &job)
{
    job.outcome.status = outcome_of(work, WH_STAGES, &job.outcome);
    if (job.outcome.status != WHORL_OK)
        return;
    job.info = {work.ridges.typical_period,
                double(work.print_cells) / double(wh_plane_area(&work.ridges.mask))};
    if (job.picture)
        memcpy(job.picture->pixels, staged.mirror(work.picture), wh_image_area(job.image));
    if (!job.ridges)
        return;
    job.ridges->typical_period = work.ridges.typical_period;
    each_plane(*job.ridges, work.ridges, [&](wh_plane &host, const wh_plane &gpu, wh_stage) {
        memcpy(host.values, staged.mirror(gpu.values), wh_plane_area(&gpu) * sizeof(float));
    });
}

whorl_status receive(const staged_batch &staged, whorl_error *error)
{
    image_state *states = staged.mirror(staged.all.states);
    staged.transfer(states, staged.all.states, staged.states_size + staged.outputs_size);
    WH_TRY(wh_gpu_stream_wait(staged.stream, error));
    for (int i = 0; i < staged.all.count; i++)
        copy_result(staged, states[i], *staged.jobs[i]);
    return WHORL_OK;
}

/* Leaves `run` as the C stages up to this one would. */
whorl_status read_back(const staged_batch &staged, wh_stage stage, wh_adaptive &run,
                       whorl_error *error)
{
    image_state &work = *staged.mirror(staged.all.states);
    const size_t pixels = wh_plane_area(&work.detail);
    const size_t cells = wh_plane_area(&work.ridges.mask);
    if (stage == WH_STAGE_SMQT) {
        WH_TRY(wh_image_new(work.width(), work.height(), &run.quantised, error));
        staged.transfer(run.quantised->pixels, work.quantised, pixels);
    } else if (stage == WH_STAGE_DETAIL) {
        WH_TRY(wh_plane_new(work.width(), work.height(), &run.detail, error));
        staged.transfer(run.detail.values, work.detail.values, pixels * sizeof(float));
    } else if (stage == WH_STAGE_LOCAL) {
        if (!(run.waves = static_cast<wh_wave *>(calloc(cells, sizeof(wh_wave)))))
            return wh_fail_memory(error);
        staged.transfer(run.waves, work.waves, cells * sizeof(wh_wave));
    }
    each_plane(run.ridges, work.ridges, [&](wh_plane &host, const wh_plane &gpu, wh_stage first) {
        if (stage >= first)
            staged.transfer(host.values, gpu.values, wh_plane_area(&gpu) * sizeof(float));
    });
    staged.transfer(&work, staged.all.states, sizeof work);
    WH_TRY(wh_gpu_stream_wait(staged.stream, error));
    run.ridges.typical_period = work.ridges.typical_period;
    return outcome_of(work, stage, error);
}

whorl_status pause(const staged_batch &staged, wh_stage stage, const wh_stage_callback &callback,
                   whorl_error *error)
{
    WH_TRY(wh_gpu_stream_wait(staged.stream, error));
    if (callback.first)
        WH_TRY(read_back(staged, stage, *callback.first, error));
    return callback.after(callback.user, stage, error);
}

} // namespace
} // namespace wh_enhance

whorl_status wh_adaptive_cuda(wh_gpu_stream *stream, wh_enhance_job *const *jobs, int count,
                              const wh_stage_callback *callback, whorl_error *error)
{
    using namespace wh_enhance;
    const wh_gpu_scope scope(stream->gpu);
    staged_batch staged = {stream, jobs, {.count = count}};
    WH_TRY(send(staged, error));
    for (int stage = 0; stage < WH_STAGES; stage++) {
        launch(staged.all, wh_stage(stage));
        if (callback)
            WH_TRY(pause(staged, wh_stage(stage), *callback, error));
    }
    ridge_picture(staged.all);
    return receive(staged, error);
}
