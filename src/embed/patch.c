#include "embed/patch.h"

#include <string.h>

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

static void fill_circle(circle *table)
{
    for (int i = 0; i < HALF_STEPS; i++) {
        table->cos[i] = (wh_angle_cos(i / 2) + wh_angle_cos((i + 1) / 2)) / 2;
        table->sin[i] = (wh_angle_sin(i / 2) + wh_angle_sin((i + 1) / 2)) / 2;
    }
}

static int around(int half_steps)
{
    return half_steps & (HALF_STEPS - 1);
}

static void sample_ridges(const whorl_template *features, const circle *table, wh_point at,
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
    const float planes[WH_PATCH_MINUTIA_COS] = {
        [WH_PATCH_CLARITY] = 1,
        [WH_PATCH_FLOW_COS] = table->cos[around(2 * turn)],
        [WH_PATCH_FLOW_SIN] = table->sin[around(2 * turn)],
        [WH_PATCH_PERIOD] = wh_clampf((period - USUAL_PERIOD) / PERIOD_RANGE, -1, 1),
        [WH_PATCH_WAVE] = table->cos[phase],
        [WH_PATCH_SLOPE] = table->sin[phase] * table->cos[turn],
    };
    const float scale =
        (float)wh_min(cell->quality, WH_MAX_QUALITY) * ((float)WH_INPUT_LIMIT / WH_MAX_QUALITY);
    for (int plane = 0; plane < WH_PATCH_MINUTIA_COS; plane++)
        sample[plane] = (int8_t)wh_round(planes[plane] * scale);
}

static float tent(int sample, float peak)
{
    return wh_maxf(1 - fabsf((float)sample - peak) / TENT, 0);
}

static void add_level(int8_t *level, float amount)
{
    *level = (int8_t)wh_clamp(*level + wh_round(amount * WH_INPUT_LIMIT), -WH_INPUT_LIMIT,
                              WH_INPUT_LIMIT);
}

static void draw_minutia(const wh_minutia *minutia, const wh_frame *frame, int direction,
                         wh_patch *patch)
{
    const wh_point offset = wh_frame_enter(frame, wh_position(minutia));
    const wh_point peak = {offset.x / WH_PATCH_STEP + MIDDLE, offset.y / WH_PATCH_STEP + MIDDLE};
    if (wh_maxf(fabsf(peak.x - MIDDLE), fabsf(peak.y - MIDDLE)) >= MIDDLE + TENT)
        return;
    const int column = wh_round(peak.x), row = wh_round(peak.y);
    const int turn = minutia->angle - direction;
    for (int y = wh_max(row - TENT, 0); y <= wh_min(row + TENT, WH_PATCH_SIDE - 1); y++) {
        for (int x = wh_max(column - TENT, 0); x <= wh_min(column + TENT, WH_PATCH_SIDE - 1); x++) {
            const float amount = wh_confidence(minutia) * tent(x, peak.x) * tent(y, peak.y);
            add_level(&patch->samples[y][x][WH_PATCH_MINUTIA_COS], amount * wh_angle_cos(turn));
            add_level(&patch->samples[y][x][WH_PATCH_MINUTIA_SIN], amount * wh_angle_sin(turn));
        }
    }
}

static void cut_patch(const whorl_template *features, const circle *table, const wh_minutia *anchor,
                      wh_patch *patch)
{
    const wh_frame frame = wh_frame_of(anchor);
    memset(patch, 0, sizeof *patch);
    for (int y = 0; y < WH_PATCH_SIDE; y++) {
        for (int x = 0; x < WH_PATCH_SIDE; x++) {
            const wh_point offset = {((float)x - MIDDLE) * WH_PATCH_STEP,
                                     ((float)y - MIDDLE) * WH_PATCH_STEP};
            sample_ridges(features, table, wh_frame_leave(&frame, offset), anchor->angle,
                          patch->samples[y][x]);
        }
    }
    for (int i = 0; i < features->minutia_count; i++)
        draw_minutia(&features->minutiae[i], &frame, anchor->angle, patch);
}

void wh_cut_patches(const whorl_template *features, int first, int count, wh_patch *patches)
{
    circle table;
    fill_circle(&table);
    for (int i = 0; i < count; i++)
        cut_patch(features, &table, &features->minutiae[first + i], &patches[i]);
}
