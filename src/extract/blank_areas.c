#include "extract/blank_areas.h"

static const float MAX_DEVIATION = 3; /* grey levels */
/* A mark may be as faint as that, but then its greys follow the ridges. */
static const float MAX_CORRELATION = 0.35f;

static bool is_blank(wh_contrast sum)
{
    return sum.grey < wh_square(MAX_DEVIATION) * sum.pixels &&
           wh_square(sum.product) <= wh_square(MAX_CORRELATION) * sum.grey * sum.response + 1;
}

void wh_drop_blank_areas(const wh_contrast_grid *grid, wh_ridges *ridges)
{
    for (int cell = 0; cell < grid->columns * grid->rows; cell++)
        if (grid->cells[cell].pixels > 0 && is_blank(wh_contrast_around(grid, cell)))
            wh_erase_cell(grid, cell, ridges);
}
