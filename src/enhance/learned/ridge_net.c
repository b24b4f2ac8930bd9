#include "enhance/learned/ridge_net.h"

#include "enhance/extractor.h"
#include "enhance/plane.h"
#include "nn/infer.h"
#include "os/embedded.h"

/* The input is fixed by the training: the greys, and their detail at an even contrast. */
enum {
    GREY,
    DETAIL,
    INPUT_CHANNELS,
};
static const int LEVEL_RADIUS = 8;
static const float LEVEL_FLOOR = 0.02f;
static const float LEVEL_LIMIT = 4;

extern const wh_embedded_file wh_ridge_net_file[];

whorl_status wh_ridge_network(wh_network *network, whorl_error *error)
{
    return wh_network_read(wh_ridge_net_file->data, wh_ridge_net_file->size, network, error);
}

static whorl_status fill_input(const whorl_image *image, wh_plane *mean, wh_tensor *input,
                               whorl_error *error)
{
    float(*pixels)[INPUT_CHANNELS] = (float(*)[INPUT_CHANNELS])input->values;
    const size_t area = wh_image_area(image);
    for (size_t i = 0; i < area; i++)
        mean->values[i] = pixels[i][GREY] = (float)image->pixels[i] / (UINT8_MAX / 2.0f) - 1;
    WH_TRY(wh_plane_blur(mean, LEVEL_RADIUS, error));
    for (size_t i = 0; i < area; i++) {
        pixels[i][DETAIL] = pixels[i][GREY] - mean->values[i];
        mean->values[i] = wh_square(pixels[i][DETAIL]);
    }
    WH_TRY(wh_plane_blur(mean, LEVEL_RADIUS, error));
    for (size_t i = 0; i < area; i++) {
        const float levelled = pixels[i][DETAIL] / (sqrtf(fabsf(mean->values[i])) + LEVEL_FLOOR);
        pixels[i][DETAIL] = wh_clampf(levelled, -LEVEL_LIMIT, LEVEL_LIMIT);
    }
    return WHORL_OK;
}

static whorl_status make_input(const whorl_image *image, wh_tensor *input, whorl_error *error)
{
    *input = (wh_tensor){image->width, image->height, INPUT_CHANNELS, NULL};
    WH_TRY(wh_tensor_allocate(input, error));
    wh_plane mean;
    WH_TRY(wh_plane_new(image->width, image->height, &mean, error));
    const whorl_status status = fill_input(image, &mean, input, error);
    wh_plane_free(&mean);
    return status;
}

static void logits_to_chances(wh_tensor *tensor, int channel)
{
    const size_t size = wh_tensor_size(tensor);
    for (size_t i = (size_t)channel; i < size; i += (size_t)tensor->channels)
        tensor->values[i] = 1 / (1 + expf(-tensor->values[i]));
}

static whorl_status infer(const wh_network *network, const wh_tensor *input,
                          const whorl_enhance_options *options, wh_tensor outputs[WH_OUTPUTS],
                          whorl_error *error)
{
    if (options->extractor) {
        wh_gpu_stream *stream = wh_extractor_acquire(options->extractor);
        const whorl_status status =
            wh_infer(network, input, stream, options->threads, outputs, error);
        wh_extractor_release(options->extractor, stream);
        if (status != WHORL_ERR_DEVICE || options->device == WHORL_DEVICE_CUDA)
            return status;
        for (int i = 0; i < WH_OUTPUTS; i++) /* nobody asked for the GPU, so the CPU steps in */
            wh_tensor_free(&outputs[i]);
    }
    return wh_infer(network, input, NULL, options->threads, outputs, error);
}

whorl_status wh_ridge_net_infer(const wh_network *network, const whorl_image *image,
                                const whorl_enhance_options *options, wh_ridge_net_output *output,
                                whorl_error *error)
{
    *output = (wh_ridge_net_output){0};
    if (network->tensors[wh_output_tensor(network, 0)].shrink != WH_COARSE_STEP ||
        network->tensors[wh_output_tensor(network, 1)].shrink != WH_FINE_STEP)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the network's outputs have the wrong sizes");
    wh_tensor input;
    wh_tensor outputs[WH_OUTPUTS] = {{.channels = WH_COARSE_CHANNELS},
                                     {.channels = WH_FINE_CHANNELS}};
    whorl_status status = make_input(image, &input, error);
    if (status == WHORL_OK)
        status = infer(network, &input, options, outputs, error);
    wh_tensor_free(&input);
    *output = (wh_ridge_net_output){outputs[0], outputs[1]};
    WH_TRY(status);
    logits_to_chances(&output->coarse, WH_PRESENCE);
    logits_to_chances(&output->coarse, WH_CLARITY);
    logits_to_chances(&output->fine, WH_HEAT);
    return WHORL_OK;
}

void wh_ridge_net_output_free(wh_ridge_net_output *output)
{
    wh_tensor_free(&output->coarse);
    wh_tensor_free(&output->fine);
}
