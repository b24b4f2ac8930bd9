#include "match/sample_grid.h"

enum {
    STRIDE = 2, /* cells; neighbouring ones say almost the same */
    MIN_QUALITY = 25,
};

static int strides(int cells)
{
    return (cells + STRIDE - 1) / STRIDE;
}

/* NULL where the ridges are too unclear to compare. */
static const wh_map_cell *usable_cell(const whorl_template *features, int column, int row)
{
    const wh_map_cell *cell = &features->map[(row * features->map_columns + column) * STRIDE];
    return cell->quality >= MIN_QUALITY && cell->period ? cell : NULL;
}

void wh_sample_grid_lay_out(wh_sample_grid *sample_grid, const whorl_template *features,
                            wh_bump *bump)
{
    sample_grid->count = 0;
    for (int row = 0; row < strides(features->map_rows); row++)
        for (int column = 0; column < strides(features->map_columns); column++)
            sample_grid->count += usable_cell(features, column, row) != NULL;
    sample_grid->samples = WH_BUMP_ALLOC(bump, wh_sample, sample_grid->count);
    wh_spline_points_lay_out(&sample_grid->points, sample_grid->count, bump);
}

bool wh_sample_grid_fill(wh_sample_grid *sample_grid, const whorl_template *features,
                         wh_point centre)
{
    const int columns = strides(features->map_columns);
    const int rows = strides(features->map_rows);
    int *numbers = calloc((size_t)columns * (size_t)rows + 1, sizeof *numbers);
    if (!numbers)
        return false;
    sample_grid->points.centre = centre;
    for (int at = 0, count = 0; at < columns * rows; at++) {
        const int column = at % columns;
        const int row = at / columns;
        const wh_map_cell *cell = usable_cell(features, column, row);
        numbers[at] = cell ? count++ : WH_NO_SAMPLE;
        if (!cell)
            continue;
        wh_sample *sample = &sample_grid->samples[numbers[at]];
        sample->cell = *cell;
        sample->links[0] = column > 0 ? numbers[at - 1] : WH_NO_SAMPLE;
        sample->links[1] = row > 0 ? numbers[at - columns] : WH_NO_SAMPLE;
        const wh_point pixel = {(float)wh_map_centre(column * STRIDE),
                                (float)wh_map_centre(row * STRIDE)};
        const wh_frame frame = wh_frame_at(pixel, cell->flow / 2);
        wh_spline_points_place(&sample_grid->points, numbers[at], &frame);
    }
    free(numbers);
    return true;
}
