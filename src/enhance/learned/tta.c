#include "enhance/learned/tta.h"

#include "base/cpu.h"
#include "base/progress.h"

enum {
    BAND = 16, /* rows that are taken together, so that both planes stay in the cache */
};

/* Which plane of the transposed image's output goes with each of the image's own. */
typedef struct counterpart {
    int plane;
    float sign;
} counterpart;

static const counterpart COUNTERPARTS[WH_RIDGE_PLANES] = {
    [WH_FLOW_COS] = {WH_FLOW_COS, -1},
    [WH_FLOW_SIN] = {WH_FLOW_SIN, 1},
    [WH_LOG_PERIOD] = {WH_LOG_PERIOD, 1},
    [WH_PRESENCE] = {WH_PRESENCE, 1},
    [WH_CLARITY] = {WH_CLARITY, 1},
    [WH_RESPONSE] = {WH_RESPONSE, 1},
    [WH_HEAT] = {WH_HEAT, 1},
    [WH_HEAT_COS] = {WH_HEAT_SIN, -1},
    [WH_HEAT_SIN] = {WH_HEAT_COS, -1},
};

static whorl_status infer_transposed(const wh_network *network, const whorl_image *image,
                                     const whorl_enhance_options *options,
                                     wh_ridge_net_output *output, whorl_error *error)
{
    whorl_image *view;
    WH_TRY(wh_image_new(image->height, image->width, &view, error));
    const size_t width = (size_t)image->width, height = (size_t)image->height;
#pragma omp parallel for num_threads(wh_thread_count(options->threads))
    for (size_t left = 0; left < width; left += BAND)
        for (size_t y = 0; y < height; y++)
            for (size_t x = left; x < wh_min_size(left + BAND, width); x++)
                view->pixels[x * height + y] = image->pixels[y * width + x];
    const whorl_status status = wh_ridge_net_infer(network, view, options, output, error);
    whorl_image_free(view);
    return status;
}

static void average_with_transposed(const wh_plane *own, const wh_plane *transposed, float sign,
                                    int threads)
{
#pragma omp parallel for num_threads(threads)
    for (int top = 0; top < own->height; top += BAND) {
        const int end = wh_min(top + BAND, own->height);
        for (int x = 0; x < own->width; x++) {
            const float *other = wh_plane_row(transposed, x);
            for (int y = top; y < end; y++)
                wh_plane_row(own, y)[x] = (wh_plane_row(own, y)[x] + sign * other[y]) / 2;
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
    for (int i = 0; status == WHORL_OK && i < WH_RIDGE_PLANES; i++)
        average_with_transposed(&output->planes[i], &second.planes[COUNTERPARTS[i].plane],
                                COUNTERPARTS[i].sign, wh_thread_count(options->threads));
    wh_ridge_net_output_free(&second);
    return status;
}
