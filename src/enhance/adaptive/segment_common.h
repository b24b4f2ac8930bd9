/* What segment.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_SEGMENT_COMMON_H
#define WH_ENHANCE_ADAPTIVE_SEGMENT_COMMON_H

#include "enhance/components.h"

/* Lengths are in periods and areas in square periods. */
static const float CLARITY_RADIUS = 1;
static const float MIN_CLARITY = 0.1f;
static const float OUTLINE_RADIUS = 1.5f;

/* Somewhere a print is sure: its flow holds over several ridges, at about the typical period.
 * Noise and text lack the first; the edges in a photograph, the second. */
static const float STEADY_RADIUS = 1.8f;
static const float SURE_STEADINESS = 0.2f;
static const float SURE_STRETCH = 1.25f; /* local period over typical period */
static const wh_component_rule COMPONENT_RULE = {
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

WH_INLINE float stretch(const wh_ridges *ridges, size_t cell)
{
    return ridges->period.values[cell] / ridges->typical_period;
}

WH_INLINE bool is_sure(const segmenter *work, size_t cell)
{
    const float steadiness =
        sqrtf(hypotf(work->flow_cos.values[cell], work->flow_sin.values[cell]));
    return steadiness >= (work->latent ? LATENT_SURE_STEADINESS : SURE_STEADINESS) &&
           stretch(work->ridges, cell) <= (work->latent ? LATENT_SURE_STRETCH : SURE_STRETCH);
}

WH_INLINE float credit(const segmenter *work, size_t cell)
{
    if (!work->latent)
        return 1;
    const float room = LATENT_MAX_STRETCH - stretch(work->ridges, cell);
    return wh_clampf(room / (LATENT_MAX_STRETCH - LATENT_SURE_STRETCH), 0, 1);
}

#endif
