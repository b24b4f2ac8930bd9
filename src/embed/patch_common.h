/* What patch.c shares with its twin on the GPU. */
#ifndef WH_EMBED_PATCH_COMMON_H
#define WH_EMBED_PATCH_COMMON_H

#include "embed/patch.h"
#include "nn/tensor.h"
#include "template/frame.h"
#include "template/quality.h"

static const float MIDDLE = (WH_PATCH_SIDE - 1) / 2.0f;
static const float USUAL_PERIOD = 9;
static const float PERIOD_RANGE = 4; /* pixels either side of that */

enum {
    TENT = 2, /* samples from a minutia to where it fades out */
    HALF_STEPS = 2 * WH_TURN,
};

/* By half steps of angle, in which a cell's flow is its ridges' direction. */
typedef struct circle {
    float cos[HALF_STEPS], sin[HALF_STEPS];
} circle;

WH_INLINE void set_half_step(circle *table, int i)
{
    table->cos[i] = (wh_angle_cos(i / 2) + wh_angle_cos((i + 1) / 2)) / 2;
    table->sin[i] = (wh_angle_sin(i / 2) + wh_angle_sin((i + 1) / 2)) / 2;
}

WH_INLINE int around(int half_steps)
{
    return half_steps & (HALF_STEPS - 1);
}

WH_INLINE wh_point sample_place(const wh_frame *frame, int x, int y)
{
    return wh_frame_leave(frame, (wh_point){((float)x - MIDDLE) * WH_PATCH_STEP,
                                            ((float)y - MIDDLE) * WH_PATCH_STEP});
}

WH_INLINE void sample_ridges(const whorl_template *features, const circle *table, wh_point at,
                             int direction, int8_t sample[WH_PATCH_PLANES])
{
    const int x = wh_round(at.x), y = wh_round(at.y);
    const wh_map_cell *cell = wh_template_cell(features, x, y);
    if (!cell || !cell->quality || !cell->period)
        return;
    const float period = (float)cell->period / WH_PERIOD_STEPS;
    const float right = (at.x - (float)wh_map_centre(x / WH_MAP_CELL)) * table->sin[cell->flow] +
                        (at.y - (float)wh_map_centre(y / WH_MAP_CELL)) * table->cos[cell->flow];
    const int phase = around(2 * cell->phase + wh_round(right * HALF_STEPS / period));
    const int turn = around(cell->flow - 2 * direction);
    float planes[WH_PATCH_MINUTIA_COS];
    planes[WH_PATCH_CLARITY] = 1;
    planes[WH_PATCH_FLOW_COS] = table->cos[around(2 * turn)];
    planes[WH_PATCH_FLOW_SIN] = table->sin[around(2 * turn)];
    planes[WH_PATCH_PERIOD] = wh_clampf((period - USUAL_PERIOD) / PERIOD_RANGE, -1, 1);
    planes[WH_PATCH_WAVE] = table->cos[phase];
    planes[WH_PATCH_SLOPE] = table->sin[phase] * table->cos[turn];
    const float scale =
        (float)wh_min(cell->quality, WH_MAX_QUALITY) * ((float)WH_INPUT_LIMIT / WH_MAX_QUALITY);
    for (int plane = 0; plane < WH_PATCH_MINUTIA_COS; plane++)
        sample[plane] = (int8_t)wh_round(planes[plane] * scale);
}

WH_INLINE float tent(int sample, float peak)
{
    return wh_maxf(1 - fabsf((float)sample - peak) / TENT, 0);
}

WH_INLINE void add_level(int8_t *level, float amount)
{
    *level = (int8_t)wh_clamp(*level + wh_round(amount * WH_INPUT_LIMIT), -WH_INPUT_LIMIT,
                              WH_INPUT_LIMIT);
}

/* Where a minutia lies, in samples. */
WH_INLINE wh_point peak_of(const wh_minutia *minutia, const wh_frame *frame)
{
    const wh_point offset = wh_frame_enter(frame, wh_position(minutia));
    return (wh_point){offset.x / (float)WH_PATCH_STEP + MIDDLE,
                      offset.y / (float)WH_PATCH_STEP + MIDDLE};
}

WH_INLINE void add_minutia(const wh_minutia *minutia, int direction, wh_point peak, int x, int y,
                           int8_t sample[WH_PATCH_PLANES])
{
    const int turn = minutia->angle - direction;
    const float amount = wh_confidence(minutia) * tent(x, peak.x) * tent(y, peak.y);
    add_level(&sample[WH_PATCH_MINUTIA_COS], amount * wh_angle_cos(turn));
    add_level(&sample[WH_PATCH_MINUTIA_SIN], amount * wh_angle_sin(turn));
}

#endif
