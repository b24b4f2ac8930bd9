#include "enhance/learned/tta.h"

#include "base/progress.h"
#include "image/orient.h"

enum {
    TRANSPOSED = 5 /* as wh_image_orient numbers orientations */
};

/* Where a channel of the transposed image's output belongs in the image's own. */
typedef struct counterpart {
    int channel;
    float sign;
} counterpart;

static const counterpart COARSE_COUNTERPARTS[WH_COARSE_CHANNELS] = {
    [WH_FLOW_COS] = {WH_FLOW_COS, -1},    [WH_FLOW_SIN] = {WH_FLOW_SIN, 1},
    [WH_LOG_PERIOD] = {WH_LOG_PERIOD, 1}, [WH_PRESENCE] = {WH_PRESENCE, 1},
    [WH_CLARITY] = {WH_CLARITY, 1},
};

static const counterpart FINE_COUNTERPARTS[WH_FINE_CHANNELS] = {
    [WH_RESPONSE] = {WH_RESPONSE, 1},
    [WH_RESPONSE + 1] = {WH_RESPONSE + 2, 1},
    [WH_RESPONSE + 2] = {WH_RESPONSE + 1, 1},
    [WH_RESPONSE + 3] = {WH_RESPONSE + 3, 1},
    [WH_HEAT] = {WH_HEAT, 1},
    [WH_HEAT_COS] = {WH_HEAT_SIN, -1},
    [WH_HEAT_SIN] = {WH_HEAT_COS, -1},
};

static whorl_status infer_transposed(const wh_network *network, const whorl_image *image,
                                     const whorl_enhance_options *options,
                                     wh_ridge_net_output *output, whorl_error *error)
{
    whorl_image *view;
    WH_TRY(wh_image_copy(image, &view, error));
    whorl_status status = wh_image_orient(&view, TRANSPOSED, error);
    if (status == WHORL_OK)
        status = wh_ridge_net_infer(network, view, options, output, error);
    whorl_image_free(view);
    return status;
}

static void average_with_transposed(wh_tensor *own, const wh_tensor *transposed,
                                    const counterpart *counterparts)
{
    for (int y = 0; y < own->height; y++) {
        for (int x = 0; x < own->width; x++) {
            float *cell = wh_tensor_at(own, x, y);
            const float *other = wh_tensor_at(transposed, y, x);
            for (int i = 0; i < own->channels; i++)
                cell[i] = (cell[i] + counterparts[i].sign * other[counterparts[i].channel]) / 2;
        }
    }
}

whorl_status wh_ridge_net_infer_tta(const wh_network *network, const whorl_image *image,
                                    const whorl_enhance_options *options,
                                    wh_ridge_net_output *output, whorl_error *error)
{
    wh_progress_part pass = {&options->progress, 0, 2};
    whorl_enhance_options each = *options;
    each.progress = wh_progress_of_part(&pass);
    WH_TRY(wh_ridge_net_infer(network, image, &each, output, error));
    pass.number++;
    wh_ridge_net_output second = {0};
    const whorl_status status = infer_transposed(network, image, &each, &second, error);
    if (status == WHORL_OK) {
        average_with_transposed(&output->coarse, &second.coarse, COARSE_COUNTERPARTS);
        average_with_transposed(&output->fine, &second.fine, FINE_COUNTERPARTS);
    }
    wh_ridge_net_output_free(&second);
    return status;
}
