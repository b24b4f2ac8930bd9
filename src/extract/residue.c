#include "extract/residue.h"

#include <stdlib.h>

#include "base/error.h"
#include "extract/map.h"
#include "template/watershed.h"

static const float FAINT_SHARE = 0.33f; /* of the other part's contrast */
/* A blot or a letter that passes for ridges must not drive out a faint finger. */
static const float MIN_AREA_SHARE = 0.3f;
/* A step falls to this share of the contrast within so many cells. A finger's own fades slower. */
static const float STEP_SHARE = 0.4f;
static const int STEP_REACH = 4;

typedef struct part {
    wh_contrast sums;
    bool is_residue;
} part;

/* The grey levels to a unit of response: noise does not follow the ridges. */
static float contrast_of(wh_contrast sums)
{
    return fabsf(sums.product) / (sums.response + 1);
}

static float strongest_near(const wh_contrast_grid *grid, const float *contrasts, int cell)
{
    const int column = cell % grid->columns, row = cell / grid->columns;
    const int left = wh_max(column - STEP_REACH, 0), top = wh_max(row - STEP_REACH, 0);
    float strongest = 0;
    for (int y = top; y <= wh_min(row + STEP_REACH, grid->rows - 1); y++)
        for (int x = left; x <= wh_min(column + STEP_REACH, grid->columns - 1); x++)
            strongest = wh_maxf(strongest, contrasts[y * grid->columns + x]);
    return strongest;
}

/* Where a finger covers part of the residue, only the step in contrast parts them. */
static void crease_steps(const wh_contrast_grid *grid, float *contrasts, wh_map_cell *map)
{
    const int cells = grid->columns * grid->rows;
    for (int cell = 0; cell < cells; cell++)
        if (map[cell].quality)
            contrasts[cell] = contrast_of(wh_contrast_around(grid, cell));
    for (int cell = 0; cell < cells; cell++)
        if (map[cell].quality &&
            contrasts[cell] < STEP_SHARE * strongest_near(grid, contrasts, cell))
            map[cell].quality = 1;
}

static int by_falling_area(const void *left, const void *right)
{
    return WH_ORDER((*(part *const *)right)->sums.pixels, (*(part *const *)left)->sums.pixels);
}

static void mark_residue(part **parts, size_t count)
{
    qsort((void *)parts, count, sizeof *parts, by_falling_area);
    float strongest = 0;
    for (size_t i = 0, large = 0; i < count; i++) {
        const float least_area = MIN_AREA_SHARE * parts[i]->sums.pixels;
        for (; large < count && parts[large]->sums.pixels >= least_area; large++)
            strongest = wh_maxf(strongest, contrast_of(parts[large]->sums));
        parts[i]->is_residue = contrast_of(parts[i]->sums) < FAINT_SHARE * strongest;
    }
}

/* `parts` has a place for each cell, and `found` room to list them. */
static void drop_faint(const wh_contrast_grid *grid, const int *basins, part *parts, part **found,
                       wh_ridges *ridges)
{
    const int cells = grid->columns * grid->rows;
    size_t count = 0;
    for (int cell = 0; cell < cells; cell++) {
        if (basins[cell] != WH_NO_BASIN)
            wh_add_contrast(&parts[basins[cell]].sums, grid->cells[cell]);
        if (basins[cell] == cell)
            found[count++] = &parts[cell];
    }
    mark_residue(found, count);
    for (int cell = 0; cell < cells; cell++)
        if (basins[cell] != WH_NO_BASIN && parts[basins[cell]].is_residue)
            wh_erase_cell(grid, cell, ridges);
}

whorl_status wh_drop_residue(const wh_contrast_grid *grid, wh_ridges *ridges, whorl_error *error)
{
    const size_t cells = (size_t)grid->columns * (size_t)grid->rows + 1;
    whorl_template outline = {.map = calloc(cells, sizeof(wh_map_cell)),
                              .map_columns = grid->columns,
                              .map_rows = grid->rows};
    part *parts = calloc(cells, sizeof *parts);
    part **found = (part **)calloc(cells, sizeof *found);
    float *contrasts = calloc(cells, sizeof *contrasts);
    int *basins = NULL;
    whorl_status status =
        outline.map && parts && found && contrasts ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK) {
        wh_fill_clarity(ridges, &outline);
        crease_steps(grid, contrasts, outline.map);
        status = wh_watershed(&outline, &basins, error);
    }
    if (status == WHORL_OK)
        drop_faint(grid, basins, parts, found, ridges);
    free(basins);
    free(contrasts);
    free((void *)found);
    free(parts);
    free(outline.map);
    return status;
}
