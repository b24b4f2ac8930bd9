/* The twin of adaptive.c: lays a batch out in a stream, and takes it through the stages. */
#include "enhance/card.h"

#include <algorithm>

#include "enhance/adaptive_dual.h"
#include "enhance/batch.cuh"
#include "enhance/contrast.h"
#include "gpu/cuda.h"

namespace wh_enhance
{
namespace
{

constexpr size_t ALIGNMENT = 256;

/* Hands out consecutive pieces of the card's memory, or from address 0 just measures them. */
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

/* A stream holds the inputs, the jobs, the outputs and the scratch, in that order. The pinned
 * buffer mirrors the first three, so one transfer goes each way. */
struct areas {
    area inputs, outputs, scratch;
};

job lay_out(const wh_order &order, areas &memory)
{
    const int width = order.image->width;
    const int height = order.image->height;
    const int columns = (width + order.step - 1) / order.step;
    const int rows = (height + order.step - 1) / order.step;
    const size_t pixels = wh_image_area(order.image);
    const size_t cells = size_t(columns) * rows;

    job work = {};
    work.pixels = memory.inputs.take<uint8_t>(pixels);
    work.latent = order.latent;
    work.picture = order.picture ? memory.outputs.take<uint8_t>(pixels) : nullptr;

    wh_ridges &ridges = work.ridges;
    area &home = order.ridges ? memory.outputs : memory.scratch;
    ridges.step = order.step;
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
    work.room =
        scratch.take<uint8_t>(std::max({smqt_room(), period_room(width, height), contrast_room(),
                                        local_room(), islands_room(cells), filter_room()}));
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

whorl_status verdict(const job &work, wh_stage reached, whorl_error *error)
{
    if (work.flat)
        return wh_fail_flat(error);
    if (reached >= WH_STAGE_SEGMENT && !work.any_print)
        return wh_fail_no_print(work.any_ruled, error);
    return WHORL_OK;
}

/* Calls visit(host's plane, card's plane, the stage that first sets it). */
template <typename Visit> void each_plane(wh_ridges &host, const wh_ridges &card, Visit visit)
{
    visit(host.mask, card.mask, WH_STAGE_CONTRAST);
    visit(host.flow_cos, card.flow_cos, WH_STAGE_SMOOTH);
    visit(host.flow_sin, card.flow_sin, WH_STAGE_SMOOTH);
    visit(host.period, card.period, WH_STAGE_SMOOTH);
    visit(host.clarity, card.clarity, WH_STAGE_SMOOTH);
    visit(host.response, card.response, WH_STAGE_MATCHED);
}

/* A batch in its stream. */
struct shipment {
    wh_gpu_stream *stream;
    wh_order *const *orders;
    batch all;
    size_t inputs_size, jobs_size, outputs_size;

    template <typename Item> Item *mirror(const Item *on_card) const
    {
        const size_t offset = reinterpret_cast<const uint8_t *>(on_card) - stream->device.bytes;
        return reinterpret_cast<Item *>(stream->pinned.bytes + offset);
    }

    /* A failure is reported by wh_gpu_stream_wait. */
    void transfer(void *to, const void *from, size_t size) const
    {
        cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream->handle);
    }
};

whorl_status send(shipment &load, whorl_error *error)
{
    batch &all = load.all;
    areas sizes = {};
    size_t pixels = 0;
    size_t cells = 0;
    for (int i = 0; i < all.count; i++) {
        const job work = lay_out(*load.orders[i], sizes);
        pixels += wh_plane_area(&work.detail);
        cells += wh_plane_area(&work.ridges.mask);
    }
    area table = {};
    table.take<job>(all.count);
    load.inputs_size = sizes.inputs.next;
    load.jobs_size = table.next;
    load.outputs_size = sizes.outputs.next;
    const size_t sent = load.inputs_size + load.jobs_size;
    const size_t mirrored = sent + load.outputs_size;
    WH_TRY(wh_gpu_stream_reserve(load.stream, mirrored + sizes.scratch.next, mirrored, error));

    const uintptr_t start = reinterpret_cast<uintptr_t>(load.stream->device.bytes);
    areas memory = {{start}, {start + sent}, {start + mirrored}};
    all = {reinterpret_cast<job *>(start + load.inputs_size), all.count, int(pixels / all.count),
           int(cells / all.count), load.stream->handle};
    for (int i = 0; i < all.count; i++) {
        const whorl_image *image = load.orders[i]->image;
        const job &work = load.mirror(all.jobs)[i] = lay_out(*load.orders[i], memory);
        memcpy(load.mirror(work.pixels), image->pixels, wh_image_area(image));
    }
    load.transfer(load.stream->device.bytes, load.stream->pinned.bytes, sent);
    /* The gaps between the outputs come back too, so let them be defined. */
    cudaMemsetAsync(load.stream->device.bytes + sent, 0, load.outputs_size, all.stream);
    return WHORL_OK;
}

void deliver(const shipment &load, const job &work, wh_order &order)
{
    order.outcome.status = verdict(work, WH_STAGES, &order.outcome);
    if (order.outcome.status != WHORL_OK)
        return;
    order.info = {work.ridges.typical_period,
                  double(work.print_cells) / double(wh_plane_area(&work.ridges.mask))};
    if (order.picture)
        memcpy(order.picture->pixels, load.mirror(work.picture), wh_image_area(order.image));
    if (!order.ridges)
        return;
    order.ridges->typical_period = work.ridges.typical_period;
    each_plane(*order.ridges, work.ridges, [&](wh_plane &host, const wh_plane &card, wh_stage) {
        memcpy(host.values, load.mirror(card.values), wh_plane_area(&card) * sizeof(float));
    });
}

whorl_status receive(const shipment &load, whorl_error *error)
{
    job *jobs = load.mirror(load.all.jobs);
    load.transfer(jobs, load.all.jobs, load.jobs_size + load.outputs_size);
    WH_TRY(wh_gpu_stream_wait(load.stream, error));
    for (int i = 0; i < load.all.count; i++)
        deliver(load, jobs[i], *load.orders[i]);
    return WHORL_OK;
}

/* Leaves `run` as the C stages up to this one would. */
whorl_status catch_up(const shipment &load, wh_stage stage, wh_adaptive &run, whorl_error *error)
{
    job &work = *load.mirror(load.all.jobs);
    const size_t pixels = wh_plane_area(&work.detail);
    const size_t cells = wh_plane_area(&work.ridges.mask);
    if (stage == WH_STAGE_SMQT) {
        WH_TRY(wh_image_new(work.width(), work.height(), &run.quantised, error));
        load.transfer(run.quantised->pixels, work.quantised, pixels);
    } else if (stage == WH_STAGE_DETAIL) {
        WH_TRY(wh_plane_new(work.width(), work.height(), &run.detail, error));
        load.transfer(run.detail.values, work.detail.values, pixels * sizeof(float));
    } else if (stage == WH_STAGE_LOCAL) {
        if (!(run.waves = static_cast<wh_wave *>(calloc(cells, sizeof(wh_wave)))))
            return wh_fail_memory(error);
        load.transfer(run.waves, work.waves, cells * sizeof(wh_wave));
    }
    each_plane(run.ridges, work.ridges, [&](wh_plane &host, const wh_plane &card, wh_stage first) {
        if (stage >= first)
            load.transfer(host.values, card.values, wh_plane_area(&card) * sizeof(float));
    });
    load.transfer(&work, load.all.jobs, sizeof work);
    WH_TRY(wh_gpu_stream_wait(load.stream, error));
    run.ridges.typical_period = work.ridges.typical_period;
    return verdict(work, stage, error);
}

whorl_status pause(const shipment &load, wh_stage stage, const wh_watch &watch, whorl_error *error)
{
    WH_TRY(wh_gpu_stream_wait(load.stream, error));
    if (watch.first)
        WH_TRY(catch_up(load, stage, *watch.first, error));
    return watch.after(watch.user, stage, error);
}

} // namespace
} // namespace wh_enhance

whorl_status wh_card_enhance(wh_gpu_stream *stream, wh_order *const *orders, int count,
                             const wh_watch *watch, whorl_error *error)
{
    using namespace wh_enhance;
    shipment load = {stream, orders, {.count = count}};
    WH_TRY(send(load, error));
    for (int stage = 0; stage < WH_STAGES; stage++) {
        launch(load.all, wh_stage(stage));
        if (watch)
            WH_TRY(pause(load, wh_stage(stage), *watch, error));
    }
    ridge_picture(load.all);
    return receive(load, error);
}
