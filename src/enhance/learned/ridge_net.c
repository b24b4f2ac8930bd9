#include "enhance/learned/ridge_net.h"

#include "enhance/extractor.h"
#include "enhance/learned/cuda/ridge_net.h"
#include "enhance/learned/ridge_input.h"
#include "nn/infer.h"
#include "os/embedded.h"

extern const wh_embedded_file wh_ridge_net_file[];

whorl_status wh_ridge_network(wh_network *network, whorl_error *error)
{
    return wh_network_read_trusted(wh_ridge_net_file->data, wh_ridge_net_file->size, network,
                                   error);
}

static bool has_shape(const wh_network *network, int output, int step, int channels)
{
    const wh_tensor_kind kind = network->tensors[wh_output_tensor(network, output)];
    return kind.shrink == step && kind.channels >= channels;
}

typedef struct pass {
    const wh_network *network;
    const whorl_image *image;
    const whorl_enhance_options *options;
    wh_ridge_net_output *output;
} pass;

/* The GPU makes the input and the planes too, unless the image goes in tiles. */
static whorl_status run_pass(void *user, wh_gpu_stream *stream, whorl_error *error)
{
    const pass *work = user;
    const whorl_image *image = work->image;
    const whorl_progress *progress = &work->options->progress;
    const bool all_on_gpu = stream && wh_max(image->width, image->height) <= WH_TILE_SIDE;
    wh_ridge_net_output_free(work->output); /* of a try that failed */
    WH_TRY(wh_ridge_net_output_new(all_on_gpu ? wh_extractor_pool(work->options->extractor) : NULL,
                                   image->width, image->height, work->output, error));
    if (all_on_gpu) {
        WH_TRY(wh_progress(progress, 0, 1, error));
        return wh_ridge_net_cuda(work->network, stream, image, work->output, error);
    }
    int8_t *values;
    WH_TRY(wh_ridge_input(image, &values, error));
    const wh_batch input = {1, image->width, image->height, WH_INPUT_CHANNELS, values};
    wh_tensor tensors[] = {{.channels = WH_COARSE_CHANNELS}, {.channels = WH_FINE_CHANNELS}};
    const whorl_status status =
        wh_infer(work->network, &input, stream, work->options->threads, progress, tensors, error);
    if (status == WHORL_OK)
        wh_fill_ridge_planes(tensors, work->output);
    for (size_t i = 0; i < WH_COUNT(tensors); i++)
        wh_tensor_free(&tensors[i]);
    free(values);
    return status;
}

whorl_status wh_ridge_net_infer(const wh_network *network, const whorl_image *image,
                                const whorl_enhance_options *options, wh_ridge_net_output *output,
                                whorl_error *error)
{
    *output = (wh_ridge_net_output){0};
    if (network->tensors[0].channels != WH_INPUT_CHANNELS || network->output_count != 2 ||
        !has_shape(network, 0, WH_COARSE_STEP, WH_COARSE_CHANNELS) ||
        !has_shape(network, 1, WH_FINE_STEP, WH_FINE_CHANNELS))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the network has not the ridge network's shape");
    return wh_extractor_run(options, run_pass, &(pass){network, image, options, output}, error);
}
