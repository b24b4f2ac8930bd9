#include "enhance/learned/learned.h"

#include "base/vectorised.h"
#include "enhance/components.h"
#include "enhance/contrast.h"
#include "enhance/extractor_run.h"
#include "enhance/learned/cuda/response.h"
#include "enhance/learned/tta.h"
#include "enhance/pictures.h"

_Static_assert((int)WH_FINE_STEP == (int)WH_HEAT_STEP, "the heat is kept as it comes");

static const float MIN_PRESENCE = 0.4f;
static const float MIN_CLARITY = 0.2f;
static const float OUTLINE_RADIUS = 0.5f; /* periods */
static const float FAINT_RESPONSE = 0.1f;

/* Clutter that the network takes for ridges has long waves. Clarity fades to nothing between these
 * multiples of the typical period, which is capped in case the clutter outweighs the print. */
static const float SURE_STRETCH = 1.25f;
static const float MAX_STRETCH = 1.6f;
static const float MAX_TYPICAL_PERIOD = 12.5f;
static const float MAX_TYPICAL_PERIOD_LATENT = 11;

/* Somewhere a print is clear over several ridges, as a photograph or a texture seldom is. */
static const float SURE_RADIUS = 1.3f; /* periods */
static const float SURE_CLARITY = 0.85f;
static const float SURE_CLARITY_LATENT = 0.7f;
static const wh_component_rule COMPONENT_RULE = {
    .min_area = 20, .min_sure_area = 5, .max_straightness = 0.995f};

/* The period is as yet a logarithm, and the mask a chance. */
static wh_ridges take_planes(wh_ridge_net_output *output)
{
    const wh_ridge_net_output taken = *output;
    *output = (wh_ridge_net_output){0};
    return (wh_ridges){.response = taken.planes[WH_RESPONSE],
                       .step = WH_COARSE_STEP,
                       .flow_cos = taken.planes[WH_FLOW_COS],
                       .flow_sin = taken.planes[WH_FLOW_SIN],
                       .period = taken.planes[WH_LOG_PERIOD],
                       .clarity = taken.planes[WH_CLARITY],
                       .mask = taken.planes[WH_PRESENCE],
                       .heat = taken.planes[WH_HEAT],
                       .heat_cos = taken.planes[WH_HEAT_COS],
                       .heat_sin = taken.planes[WH_HEAT_SIN],
                       .block = taken.block};
}

static void settle_grid(wh_ridges *ridges)
{
    const size_t area = wh_plane_area(&ridges->mask);
    float *period = ridges->period.values;
    for (size_t i = 0; i < area; i++)
        period[i] = expf(period[i]);
    for (size_t i = 0; i < area; i++)
        period[i] = wh_clampf(WH_USUAL_PERIOD * period[i], WH_MIN_PERIOD, WH_MAX_PERIOD);
    double periods = 0;
    double weights = 0;
    for (size_t i = 0; i < area; i++) {
        const float weight =
            wh_square(wh_square(ridges->clarity.values[i])); /* the clearest decide */
        periods += weight * period[i];
        weights += weight;
    }
    ridges->typical_period = weights > 0 ? (float)(periods / weights) : WH_USUAL_PERIOD;
}

WH_VECTORISED static void discount_clutter(bool latent, wh_ridges *ridges)
{
    const float typical = ridges->typical_period =
        wh_minf(ridges->typical_period, latent ? MAX_TYPICAL_PERIOD_LATENT : MAX_TYPICAL_PERIOD);
    const size_t area = wh_plane_area(&ridges->mask);
    float *clarity = ridges->clarity.values, *mask = ridges->mask.values;
    for (size_t i = 0; i < area; i++) {
        const float room = MAX_STRETCH - ridges->period.values[i] / typical;
        clarity[i] *= wh_clampf(room / (MAX_STRETCH - SURE_STRETCH), 0, 1);
        mask[i] = (float)((mask[i] >= MIN_PRESENCE) & (clarity[i] >= MIN_CLARITY));
    }
}

static whorl_status clean_mask(bool latent, wh_ridges *ridges, whorl_error *error)
{
    WH_TRY(wh_round_outline(ridges, OUTLINE_RADIUS, error));
    wh_plane sure;
    WH_TRY(wh_plane_copy(&ridges->clarity, &sure, error));
    whorl_status status = wh_plane_blur(&sure, wh_cells(ridges, SURE_RADIUS), error);
    const float least = latent ? SURE_CLARITY_LATENT : SURE_CLARITY;
    for (size_t i = 0; i < wh_plane_area(&sure); i++)
        sure.values[i] = sure.values[i] >= least;
    if (status == WHORL_OK)
        status = wh_keep_prints(ridges, &sure, COMPONENT_RULE, error);
    wh_plane_free(&sure);
    return status;
}

static void mask_response(const wh_ridges *ridges)
{
    const wh_plane *response = &ridges->response;
    for (int y = 0; y < response->height; y++) {
        const float *mask = wh_plane_row(&ridges->mask, y / WH_COARSE_STEP);
        float *row = wh_plane_row(response, y);
        int x = 0;
        for (; x + WH_COARSE_STEP <= response->width; x += WH_COARSE_STEP, mask++)
            if (*mask == 0)
                memset(row + x, 0, WH_COARSE_STEP * sizeof *row);
        for (; x < response->width && *mask == 0; x++)
            row[x] = 0;
    }
}

static whorl_status level_response(void *user, wh_gpu_stream *stream, whorl_error *error)
{
    wh_ridges *ridges = user;
    if (stream)
        return wh_level_response_cuda(stream, ridges, FAINT_RESPONSE, error);
    mask_response(ridges);
    return wh_level(&ridges->response, ridges->typical_period, FAINT_RESPONSE, error);
}

static whorl_status interpret(wh_ridge_net_output *output, const whorl_image *image,
                              const whorl_enhance_options *options, wh_ridges *ridges,
                              whorl_error *error)
{
    const whorl_stage_hook *hook = &options->stages;
    *ridges = take_planes(output);
    settle_grid(ridges);
    discount_clutter(options->latent, ridges);
    WH_TRY(wh_show_grid(hook, "clarity", ridges, &ridges->clarity, 1, error));
    WH_TRY(wh_show_flow(hook, "flow", ridges, image, error));
    WH_TRY(wh_show_grid(hook, "period", ridges, &ridges->period, WH_MAX_PERIOD, error));
    WH_TRY(clean_mask(options->latent, ridges, error));
    WH_TRY(wh_show_grid(hook, "mask", ridges, &ridges->mask, 1, error));
    WH_TRY(wh_extractor_run(options, level_response, ridges, error));
    WH_TRY(wh_show_response(hook, "ridges", ridges, error));
    return wh_show_grid(hook, "heat", ridges, &ridges->heat, 1, error);
}

whorl_status wh_learned_ridges(const whorl_image *image, const whorl_enhance_options *options,
                               wh_ridges *ridges, whorl_error *error)
{
    wh_network network;
    WH_TRY(wh_ridge_network(&network, error));
    wh_ridge_net_output output;
    whorl_status status = options->latent
                              ? wh_ridge_net_infer_tta(&network, image, options, &output, error)
                              : wh_ridge_net_infer(&network, image, options, &output, error);
    if (status == WHORL_OK)
        status = interpret(&output, image, options, ridges, error);
    wh_ridge_net_output_free(&output);
    return status;
}
