#include "enhance/adaptive/stages.h"

#include <stdlib.h>

#include "enhance/adaptive/local_common.h"

typedef struct windows {
    wh_fourier_window usual, larger, smaller;
} windows;

/* A larger window sees through noise, and a smaller one follows tight curves. */
static wh_wave examine(const windows *sizes, const wh_plane *detail, int x, int y)
{
    const wh_wave wave = wh_dominant_wave(&sizes->usual, detail, x, y);
    if (wave.quality >= REEXAMINE_BELOW)
        return wave;
    return better(better(wave, wh_dominant_wave(&sizes->larger, detail, x, y)),
                  wh_dominant_wave(&sizes->smaller, detail, x, y));
}

whorl_status wh_local_waves(const wh_plane *detail, const wh_ridges *ridges, int threads,
                            wh_wave **waves, whorl_error *error)
{
    const wh_plane *mask = &ridges->mask;
    wh_wave *found = *waves = calloc(wh_plane_area(mask), sizeof *found);
    if (!found)
        return wh_fail_memory(error);
    windows sizes;
    wh_window_init(&sizes.usual, ridges->typical_period, WH_WINDOW_PERIODS);
    wh_window_init(&sizes.larger, ridges->typical_period, WH_WINDOW_PERIODS * (1 + WINDOW_CHANGE));
    wh_window_init(&sizes.smaller, ridges->typical_period, WH_WINDOW_PERIODS * (1 - WINDOW_CHANGE));

#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int row = 0; row < mask->height; row++)
        for (int column = 0; column < mask->width; column++)
            if (wh_plane_row(mask, row)[column] > 0)
                found[row * mask->width + column] = examine(
                    &sizes, detail, wh_cell_centre(ridges, column), wh_cell_centre(ridges, row));
    return WHORL_OK;
}
