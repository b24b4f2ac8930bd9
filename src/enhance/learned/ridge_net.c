#include "enhance/learned/ridge_net.h"

#include "enhance/extractor.h"
#include "enhance/learned/ridge_input.h"
#include "os/embedded.h"

extern const wh_embedded_file wh_ridge_net_file[];

whorl_status wh_ridge_network(wh_network *network, whorl_error *error)
{
    return wh_network_read(wh_ridge_net_file->data, wh_ridge_net_file->size, network, error);
}

static void logits_to_chances(wh_tensor *tensor, int channel)
{
    const size_t size = wh_tensor_size(tensor);
    for (size_t i = (size_t)channel; i < size; i += (size_t)tensor->channels)
        tensor->values[i] = 1 / (1 + expf(-tensor->values[i]));
}

whorl_status wh_ridge_net_infer(const wh_network *network, const whorl_image *image,
                                const whorl_enhance_options *options, wh_ridge_net_output *output,
                                whorl_error *error)
{
    *output = (wh_ridge_net_output){0};
    if (network->output_count != 2 ||
        network->tensors[wh_output_tensor(network, 0)].shrink != WH_COARSE_STEP ||
        network->tensors[wh_output_tensor(network, 1)].shrink != WH_FINE_STEP)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the network's outputs have the wrong sizes");
    int8_t *values;
    WH_TRY(wh_ridge_input(image, &values, error));
    const wh_batch input = {1, image->width, image->height, WH_INPUT_CHANNELS, values};
    wh_tensor outputs[] = {{.channels = WH_COARSE_CHANNELS}, {.channels = WH_FINE_CHANNELS}};
    const whorl_status status = wh_extractor_infer(options, network, &input, outputs, error);
    free(values);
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
