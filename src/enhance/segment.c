#include "enhance/segment.h"

#include "enhance/islands.h"

/* Lengths are in periods and areas in square periods. */
static const float CLARITY_RADIUS = 1;
static const float MIN_CLARITY = 0.1f;
static const float OUTLINE_RADIUS = 1.5f;

/* Somewhere a print is sure: its flow holds over several ridges, at about the typical period.
 * Noise and text lack the first; the edges in a photograph, the second. */
static const float STEADY_RADIUS = 1.8f;
static const float SURE_STEADINESS = 0.2f;
static const float SURE_STRETCH = 1.25f; /* local period over typical period */
static const wh_island_rule ISLAND_RULE = {
    .min_area = 40, .min_sure_area = 10, .max_straightness = 0.998f};

/* Under a mark lies clutter, whose waves are long: clarity fades to nothing between these. */
static const float LATENT_SURE_STEADINESS = 0.17f;
static const float LATENT_SURE_STRETCH = 1.4f;
static const float LATENT_MAX_STRETCH = 1.7f;

typedef struct segmenter {
    wh_ridges *ridges;
    wh_plane clarity, flow_cos, flow_sin; /* blurred */
    wh_plane sure;
    bool latent;
} segmenter;

static float stretch(const wh_ridges *ridges, size_t cell)
{
    return ridges->period.values[cell] / ridges->typical_period;
}

static bool is_sure(const segmenter *work, size_t cell)
{
    const float steadiness =
        sqrtf(hypotf(work->flow_cos.values[cell], work->flow_sin.values[cell]));
    return steadiness >= (work->latent ? LATENT_SURE_STEADINESS : SURE_STEADINESS) &&
           stretch(work->ridges, cell) <= (work->latent ? LATENT_SURE_STRETCH : SURE_STRETCH);
}

static float credit(const segmenter *work, size_t cell)
{
    if (!work->latent)
        return 1;
    const float room = LATENT_MAX_STRETCH - stretch(work->ridges, cell);
    return wh_clampf(room / (LATENT_MAX_STRETCH - LATENT_SURE_STRETCH), 0, 1);
}

static whorl_status outline(segmenter *work, whorl_error *error)
{
    wh_plane *mask = &work->ridges->mask;
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        if (work->clarity.values[i] * credit(work, i) < MIN_CLARITY)
            mask->values[i] = 0;
    return wh_round_outline(work->ridges, OUTLINE_RADIUS, error);
}

static whorl_status blurred(const wh_plane *source, int radius, wh_plane *result,
                            whorl_error *error)
{
    WH_TRY(wh_plane_copy(source, result, error));
    return wh_plane_blur(result, radius, error);
}

static whorl_status segment(segmenter *work, whorl_error *error)
{
    const wh_ridges *ridges = work->ridges;
    WH_TRY(blurred(&ridges->clarity, wh_cells(ridges, CLARITY_RADIUS), &work->clarity, error));
    WH_TRY(blurred(&ridges->flow_cos, wh_cells(ridges, STEADY_RADIUS), &work->flow_cos, error));
    WH_TRY(blurred(&ridges->flow_sin, wh_cells(ridges, STEADY_RADIUS), &work->flow_sin, error));
    WH_TRY(outline(work, error));
    WH_TRY(wh_plane_new(ridges->mask.width, ridges->mask.height, &work->sure, error));
    for (size_t i = 0; i < wh_plane_area(&work->sure); i++)
        work->sure.values[i] = is_sure(work, i);
    return wh_keep_prints(work->ridges, &work->sure, ISLAND_RULE, error);
}

whorl_status wh_segment(wh_ridges *ridges, bool latent, whorl_error *error)
{
    segmenter work = {.ridges = ridges, .latent = latent};
    const whorl_status status = segment(&work, error);
    wh_plane_free(&work.clarity);
    wh_plane_free(&work.flow_cos);
    wh_plane_free(&work.flow_sin);
    wh_plane_free(&work.sure);
    return status;
}
