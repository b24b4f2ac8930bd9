#include "enhance/looks.h"

#include <string.h>

#include "base/numeric.h"
#include "image/orient.h"

static const float SURELY_LIGHT = 0.5f;

enum {
    AS_IT_IS = 1, /* orientations, as wh_image_orient numbers them */
    TRANSPOSED = 5,
};

/* Where a channel of the transposed image's answer belongs in the image's own. */
typedef struct counterpart {
    int channel;
    float sign;
} counterpart;

static const counterpart COARSE_COUNTERPARTS[WH_COARSE_CHANNELS] = {
    [WH_FLOW_COS] = {WH_FLOW_COS, -1},    [WH_FLOW_SIN] = {WH_FLOW_SIN, 1},
    [WH_LOG_PERIOD] = {WH_LOG_PERIOD, 1}, [WH_PRESENCE] = {WH_PRESENCE, 1},
    [WH_CLARITY] = {WH_CLARITY, 1},       [WH_LIGHT] = {WH_LIGHT, 1},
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

typedef struct study {
    const wh_network *network;
    const whorl_image *image;
    const whorl_enhance_options *options;
    bool light;
} study;

static whorl_status look(const study *work, unsigned orientation, wh_answer *answer,
                         whorl_error *error)
{
    const whorl_image *image = work->image;
    whorl_image *view;
    WH_TRY(wh_image_new(image->width, image->height, &view, error));
    for (size_t i = 0; i < wh_image_area(image); i++)
        view->pixels[i] = work->light ? UINT8_MAX - image->pixels[i] : image->pixels[i];
    whorl_status status = wh_image_orient(&view, orientation, error);
    if (status == WHORL_OK)
        status = wh_ask_network(work->network, view, work->options, answer, error);
    whorl_image_free(view);
    return status;
}

/* Each cell votes as strongly as it holds clear ridges. */
static bool has_light_ridges(const wh_tensor *coarse)
{
    double votes = 0;
    for (size_t i = 0; i < wh_tensor_size(coarse); i += WH_COARSE_CHANNELS) {
        const float *cell = coarse->values + i;
        votes += wh_square(cell[WH_PRESENCE] * cell[WH_CLARITY]) * (cell[WH_LIGHT] - SURELY_LIGHT);
    }
    return votes > 0;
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

whorl_status wh_study_mark(const wh_network *network, const whorl_image *image,
                           const whorl_enhance_options *options, wh_answer *answer,
                           whorl_error *error)
{
    study work = {.network = network, .image = image, .options = options};
    WH_TRY(wh_ask_network(network, image, options, answer, error));
    if (has_light_ridges(&answer->coarse)) {
        work.light = true;
        wh_answer_free(answer);
        WH_TRY(look(&work, AS_IT_IS, answer, error));
    }
    wh_answer second = {0};
    const whorl_status status = look(&work, TRANSPOSED, &second, error);
    if (status == WHORL_OK) {
        average_with_transposed(&answer->coarse, &second.coarse, COARSE_COUNTERPARTS);
        average_with_transposed(&answer->fine, &second.fine, FINE_COUNTERPARTS);
    }
    wh_answer_free(&second);
    return status;
}
