#include "embed/patch.h"

#include <string.h>

#include "embed/patch_common.h"

static void draw_minutia(const wh_minutia *minutia, const wh_frame *frame, int direction,
                         wh_patch *patch)
{
    const wh_point peak = peak_of(minutia, frame);
    if (wh_maxf(fabsf(peak.x - MIDDLE), fabsf(peak.y - MIDDLE)) >= MIDDLE + TENT)
        return;
    const int column = wh_round(peak.x), row = wh_round(peak.y);
    for (int y = wh_max(row - TENT, 0); y <= wh_min(row + TENT, WH_PATCH_SIDE - 1); y++)
        for (int x = wh_max(column - TENT, 0); x <= wh_min(column + TENT, WH_PATCH_SIDE - 1); x++)
            add_minutia(minutia, direction, peak, x, y, patch->samples[y][x]);
}

static void cut_patch(const whorl_template *features, const circle *table, const wh_minutia *anchor,
                      wh_patch *patch)
{
    const wh_frame frame = wh_frame_of(anchor);
    memset(patch, 0, sizeof *patch);
    for (int y = 0; y < WH_PATCH_SIDE; y++)
        for (int x = 0; x < WH_PATCH_SIDE; x++)
            sample_ridges(features, table, sample_place(&frame, x, y), anchor->angle,
                          patch->samples[y][x]);
    for (int i = 0; i < features->minutia_count; i++)
        draw_minutia(&features->minutiae[i], &frame, anchor->angle, patch);
}

void wh_cut_patches(const whorl_template *features, int first, int count, wh_patch *patches)
{
    circle table;
    for (int i = 0; i < HALF_STEPS; i++)
        set_half_step(&table, i);
    for (int i = 0; i < count; i++)
        cut_patch(features, &table, &features->minutiae[first + i], &patches[i]);
}
