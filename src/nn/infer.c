#include "nn/infer.h"

#include <string.h>

#include "base/numeric.h"
#include "nn/forward.h"
#include "os/processor.h"

_Static_assert(WH_TILE_SIDE % WH_MAX_SHRINK == 0 && WH_TILE_MARGIN % WH_MAX_SHRINK == 0,
               "tiles start on whole pixels of every tensor");

/* A tile along one axis, in input pixels. */
typedef struct span {
    int start, end;
    int kept_start, kept_end;
} span;

typedef struct inference {
    const wh_network *network;
    wh_gpu_stream *stream;
    int threads;
} inference;

/* The span that keeps pixels from `kept_start`, when `length` is shared out evenly. */
static span span_from(int kept_start, int length, int granule)
{
    const int padded = wh_divide_up(length, granule) * granule;
    const int count =
        padded <= WH_TILE_SIDE ? 1 : wh_divide_up(padded, WH_TILE_SIDE - 2 * WH_TILE_MARGIN);
    const int kept_end = kept_start + wh_divide_up(padded, count * granule) * granule;
    return (span){.start = wh_max(kept_start - WH_TILE_MARGIN, 0),
                  .end = wh_min(kept_end + WH_TILE_MARGIN, length),
                  .kept_start = kept_start,
                  .kept_end = wh_min(kept_end, length)};
}

static wh_tensor_kind output_kind(const wh_network *network, int output)
{
    return network->tensors[wh_output_tensor(network, output)];
}

static whorl_status allocate_outputs(const wh_network *network, const wh_batch *input,
                                     wh_tensor *outputs, whorl_error *error)
{
    for (int i = 0; i < network->output_count; i++) {
        const int shrink = output_kind(network, i).shrink;
        outputs[i].width = wh_divide_up(input->width, shrink);
        outputs[i].height = wh_divide_up(input->height, shrink) * input->count;
        WH_TRY(wh_tensor_allocate(&outputs[i], error));
    }
    return WHORL_OK;
}

static whorl_status forward(const inference *work, const wh_batch *input, const wh_tensor *outputs,
                            whorl_error *error)
{
    if (work->stream)
        return wh_forward_cuda(work->network, work->stream, input, outputs, error);
    return wh_forward_cpu(work->network, input, wh_processor_features(), work->threads, outputs,
                          error);
}

static void cut_tile(const wh_batch *input, span across, span down, int8_t *tile)
{
    const size_t channels = (size_t)input->channels;
    const size_t length = (size_t)(across.end - across.start) * channels;
    for (int image = 0; image < input->count; image++) {
        for (int y = down.start; y < down.end; y++, tile += length) {
            const size_t row = (size_t)image * (size_t)input->height + (size_t)y;
            const size_t pixel = row * (size_t)input->width + (size_t)across.start;
            memcpy(tile, input->values + pixel * channels, length);
        }
    }
}

static void keep(const wh_tensor *made, int count, int shrink, span across, span down,
                 const wh_tensor *output)
{
    const int first_x = across.kept_start / shrink;
    const int width = wh_divide_up(across.kept_end, shrink) - first_x;
    for (int image = 0; image < count; image++)
        for (int y = down.kept_start / shrink; y < wh_divide_up(down.kept_end, shrink); y++)
            memcpy(wh_tensor_at(output, first_x, output->height / count * image + y),
                   wh_tensor_at(made, first_x - across.start / shrink,
                                made->height / count * image + y - down.start / shrink),
                   (size_t)width * (size_t)output->channels * sizeof(float));
}

static whorl_status run_tile(const inference *work, const wh_batch *input, span across, span down,
                             const wh_tensor *outputs, whorl_error *error)
{
    const wh_network *network = work->network;
    wh_batch tile = {input->count, across.end - across.start, down.end - down.start,
                     input->channels, NULL};
    int8_t *values = malloc((size_t)tile.count * wh_batch_image_size(&tile));
    if (!values)
        return wh_fail_memory(error);
    cut_tile(input, across, down, values);
    tile.values = values;
    wh_tensor made[WH_MAX_OUTPUTS] = {0};
    for (int i = 0; i < network->output_count; i++)
        made[i].channels = outputs[i].channels;
    whorl_status status = allocate_outputs(network, &tile, made, error);
    if (status == WHORL_OK)
        status = forward(work, &tile, made, error);
    for (int i = 0; i < network->output_count; i++) {
        if (status == WHORL_OK)
            keep(&made[i], tile.count, output_kind(network, i).shrink, across, down, &outputs[i]);
        wh_tensor_free(&made[i]);
    }
    free(values);
    return status;
}

static bool channels_fit(const wh_network *network, const wh_batch *input, const wh_tensor *outputs)
{
    bool fit = input->channels == network->tensors[0].channels;
    for (int i = 0; i < network->output_count; i++)
        fit &= outputs[i].channels <= output_kind(network, i).channels;
    return fit;
}

whorl_status wh_infer(const wh_network *network, const wh_batch *input, wh_gpu_stream *stream,
                      int threads, const whorl_progress *progress, wh_tensor *outputs,
                      whorl_error *error)
{
    if (!channels_fit(network, input, outputs))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the network has other channels than are needed");
    if (input->count == 0)
        return WHORL_OK;
    WH_TRY(allocate_outputs(network, input, outputs, error));
    const inference work = {network, stream, wh_thread_count(threads)};
    WH_TRY(wh_progress(progress, 0, 1, error));
    if (input->width <= WH_TILE_SIDE && input->height <= WH_TILE_SIDE)
        return forward(&work, input, outputs, error);
    for (span down = {0}; down.kept_end < input->height;) {
        down = span_from(down.kept_end, input->height, network->granule);
        for (span across = {0}; across.kept_end < input->width;) {
            across = span_from(across.kept_end, input->width, network->granule);
            const uint64_t width = (uint64_t)input->width;
            const uint64_t done =
                (uint64_t)down.kept_start * width +
                (uint64_t)across.kept_start * (uint64_t)(down.kept_end - down.kept_start);
            WH_TRY(wh_progress(progress, done, width * (uint64_t)input->height, error));
            WH_TRY(run_tile(&work, input, across, down, outputs, error));
        }
    }
    return WHORL_OK;
}
