#include "nn/infer.h"

#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "nn/forward.h"

_Static_assert(WH_TILE_SIDE % WH_MAX_SHRINK == 0 && WH_TILE_MARGIN % WH_MAX_SHRINK == 0,
               "tiles start on whole pixels of every tensor");

/* A tile along one axis, in input pixels. */
typedef struct span {
    int start, end;
    int kept_start, kept_end;
} span;

typedef struct inference {
    const wh_network *network;
    const wh_tensor *input;
    wh_gpu_stream *stream;
    int threads;
    wh_tensor *outputs;
    wh_tensor tile, tile_outputs[WH_OUTPUTS];
} inference;

static int divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/* The span that keeps pixels from `kept_start`, when `length` is shared out evenly. */
static span span_from(int kept_start, int length, int granule)
{
    const int padded = divide_up(length, granule) * granule;
    const int count =
        padded <= WH_TILE_SIDE ? 1 : divide_up(padded, WH_TILE_SIDE - 2 * WH_TILE_MARGIN);
    const int kept_end = kept_start + divide_up(padded, count * granule) * granule;
    return (span){.start = wh_max(kept_start - WH_TILE_MARGIN, 0),
                  .end = wh_min(kept_end + WH_TILE_MARGIN, padded),
                  .kept_start = kept_start,
                  .kept_end = wh_min(kept_end, length)};
}

static whorl_status cut_tile(inference *work, span across, span down, whorl_error *error)
{
    const wh_tensor *input = work->input;
    wh_tensor *tile = &work->tile;
    *tile = (wh_tensor){across.end - across.start, down.end - down.start, input->channels, NULL};
    WH_TRY(wh_tensor_allocate(tile, error));
    const size_t pixel_bytes = (size_t)input->channels * sizeof(float);
    const int within = wh_min(across.end, input->width) - across.start;
    memset(tile->values, 0, wh_tensor_size(tile) * sizeof(float));
    for (int y = down.start; y < wh_min(down.end, input->height); y++)
        memcpy(wh_tensor_at(tile, 0, y - down.start), wh_tensor_at(input, across.start, y),
               (size_t)within * pixel_bytes);
    return WHORL_OK;
}

static wh_tensor_kind output_kind(const inference *work, int output)
{
    return work->network->tensors[wh_output_tensor(work->network, output)];
}

static whorl_status allocate_output(const wh_tensor *input, int shrink, int channels,
                                    wh_tensor *output, whorl_error *error)
{
    *output = (wh_tensor){divide_up(input->width, shrink), divide_up(input->height, shrink),
                          channels, NULL};
    return wh_tensor_allocate(output, error);
}

static whorl_status forward(const inference *work, whorl_error *error)
{
    if (work->stream)
        return wh_forward_cuda(work->network, work->stream, &work->tile, work->tile_outputs, error);
    return wh_forward_cpu(work->network, &work->tile, wh_cpu_features(), work->threads,
                          work->tile_outputs, error);
}

static void keep(const wh_tensor *made, int shrink, span across, span down, wh_tensor *output)
{
    const int left = across.start / shrink;
    const int top = down.start / shrink;
    const int end_x = divide_up(across.kept_end, shrink);
    for (int y = down.kept_start / shrink; y < divide_up(down.kept_end, shrink); y++)
        for (int x = across.kept_start / shrink; x < end_x; x++)
            memcpy(wh_tensor_at(output, x, y), wh_tensor_at(made, x - left, y - top),
                   (size_t)output->channels * sizeof(float));
}

static whorl_status fill_tile(inference *work, span across, span down, whorl_error *error)
{
    WH_TRY(cut_tile(work, across, down, error));
    for (int i = 0; i < WH_OUTPUTS; i++)
        WH_TRY(allocate_output(&work->tile, output_kind(work, i).shrink,
                               output_kind(work, i).channels, &work->tile_outputs[i], error));
    WH_TRY(forward(work, error));
    for (int i = 0; i < WH_OUTPUTS; i++)
        keep(&work->tile_outputs[i], output_kind(work, i).shrink, across, down, &work->outputs[i]);
    return WHORL_OK;
}

static whorl_status run_tile(inference work, span across, span down, whorl_error *error)
{
    const whorl_status status = fill_tile(&work, across, down, error);
    wh_tensor_free(&work.tile);
    for (int i = 0; i < WH_OUTPUTS; i++)
        wh_tensor_free(&work.tile_outputs[i]);
    return status;
}

static whorl_status prepare(const inference *work, whorl_error *error)
{
    bool fits = work->input->channels == work->network->tensors[0].channels;
    for (int i = 0; i < WH_OUTPUTS; i++)
        fits &= work->outputs[i].channels <= output_kind(work, i).channels;
    if (!fits)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the network has other channels than are needed");
    for (int i = 0; i < WH_OUTPUTS; i++)
        WH_TRY(allocate_output(work->input, output_kind(work, i).shrink, work->outputs[i].channels,
                               &work->outputs[i], error));
    return WHORL_OK;
}

whorl_status wh_infer(const wh_network *network, const wh_tensor *input, wh_gpu_stream *stream,
                      int threads, wh_tensor outputs[WH_OUTPUTS], whorl_error *error)
{
    const inference work = {.network = network,
                            .input = input,
                            .stream = stream,
                            .threads = wh_thread_count(threads),
                            .outputs = outputs};
    WH_TRY(prepare(&work, error));
    for (span down = {0}; down.kept_end < input->height;) {
        down = span_from(down.kept_end, input->height, network->granule);
        for (span across = {0}; across.kept_end < input->width;) {
            across = span_from(across.kept_end, input->width, network->granule);
            WH_TRY(run_tile(work, across, down, error));
        }
    }
    return WHORL_OK;
}
