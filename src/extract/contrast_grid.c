#include "extract/contrast_grid.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/vectorised.h"
#include "extract/map.h"

typedef struct column_sums {
    float grey[WH_MAP_CELL], response[WH_MAP_CELL];
    float grey_square[WH_MAP_CELL], response_square[WH_MAP_CELL], product[WH_MAP_CELL];
} column_sums;

static float total(const float *columns)
{
    float sum = 0;
    for (int x = 0; x < WH_MAP_CELL; x++)
        sum += columns[x];
    return sum;
}

/* Summing by columns lets the compiler use vectors, and keeps the order of the sums fixed. */
WH_VECTORISED static wh_contrast measure_cell(const whorl_image *image, const wh_plane *response,
                                              int left, int top)
{
    column_sums sums = {0};
    for (int y = top; y < top + WH_MAP_CELL; y++) {
        const uint8_t *greys = image->pixels + (size_t)y * (size_t)image->width + left;
        const float *values = wh_plane_row(response, y) + left;
        for (int x = 0; x < WH_MAP_CELL; x++) {
            const float grey = greys[x];
            sums.grey[x] += grey;
            sums.response[x] += values[x];
            sums.grey_square[x] += grey * grey;
            sums.response_square[x] += values[x] * values[x];
            sums.product[x] += grey * values[x];
        }
    }
    const float pixels = WH_MAP_CELL * WH_MAP_CELL;
    const float grey = total(sums.grey), value = total(sums.response);
    return (wh_contrast){pixels, total(sums.grey_square) - grey * grey / pixels,
                         total(sums.response_square) - value * value / pixels,
                         total(sums.product) - grey * value / pixels};
}

whorl_status wh_measure_contrast(const whorl_image *image, const wh_ridges *ridges,
                                 wh_contrast_grid *grid, whorl_error *error)
{
    wh_map_size(ridges, &grid->columns, &grid->rows);
    grid->cells = calloc((size_t)grid->columns * (size_t)grid->rows + 1, sizeof *grid->cells);
    if (!grid->cells)
        return wh_fail_memory(error);
    /* Cells that the image's edge cuts stay empty, as do those off the print. */
    for (int row = 0; row < wh_min(grid->rows, image->height / WH_MAP_CELL); row++)
        for (int column = 0; column < wh_min(grid->columns, image->width / WH_MAP_CELL); column++)
            if (wh_on_print(ridges, wh_map_centre(column), wh_map_centre(row)))
                grid->cells[row * grid->columns + column] =
                    measure_cell(image, &ridges->response, column * WH_MAP_CELL, row * WH_MAP_CELL);
    return WHORL_OK;
}

wh_contrast wh_contrast_around(const wh_contrast_grid *grid, int cell)
{
    const int column = cell % grid->columns, row = cell / grid->columns;
    wh_contrast sum = {0};
    for (int y = wh_max(row - 1, 0); y < wh_min(row + 2, grid->rows); y++)
        for (int x = wh_max(column - 1, 0); x < wh_min(column + 2, grid->columns); x++)
            wh_add_contrast(&sum, grid->cells[y * grid->columns + x]);
    return sum;
}

void wh_erase_cell(const wh_contrast_grid *grid, int cell, wh_ridges *ridges)
{
    const int left = cell % grid->columns * WH_MAP_CELL, top = cell / grid->columns * WH_MAP_CELL;
    for (int y = top; y < wh_min(top + WH_MAP_CELL, ridges->response.height); y++) {
        for (int x = left; x < wh_min(left + WH_MAP_CELL, ridges->response.width); x++) {
            wh_plane_row(&ridges->response, y)[x] = 0;
            wh_plane_row(&ridges->mask, y / ridges->step)[x / ridges->step] = 0;
        }
    }
}
