/* The grid is a band between two long lines, with a third half way, that exactly four evenly spaced
 * lines cross. Its outer sides need not be drawn. Lengths here are in hundredths of an inch. */
#include "extract/card/grid.h"

#include "extract/card/lines.h"
#include "image/resample.h"

enum {
    PER_CELL = 2,
    MAX_LINES = 128,
    LINE_WIDTH = 4, /* peaks that are nearer are one line */
    SHORTEST_LEVEL = 400,
    LEAST_HEIGHT = 220, /* of both rows */
    MOST_HEIGHT = 460,
    LEAST_WIDTH = 110, /* of a box */
    MOST_WIDTH = 210,
    DOUBLE_LINE = 30, /* lines that are nearer part the same two boxes */
    END_REACH = 80,   /* a line with this much of the band on both sides is an inner one */
    DIVIDERS = WH_GRID_COLUMNS - 1,
};

static const float LEAST_COVER = 0.6F; /* ink hides some of a line */
static const float UNEVEN = 1.3F;      /* the most that one box or row is larger than another */

typedef struct line_list {
    int places[MAX_LINES];
    int count;
} line_list;

typedef struct candidate {
    float score;
    int down[WH_GRID_ROWS + 1], dividers[DIVIDERS];
} candidate;

/* Makes each value the sum of those up to it, along its line. */
static void accumulate(wh_lines *lines)
{
    for (int i = 1; i < lines->level.width; i++) {
        for (int k = 0; k < lines->level.width; k++) {
            wh_plane_row(&lines->level, k)[i] += wh_plane_row(&lines->level, k)[i - 1];
            wh_plane_row(&lines->upright, i)[k] += wh_plane_row(&lines->upright, i - 1)[k];
        }
    }
}

/* Of the level line at `y`, the share that is drawn. Paper is not quite flat, so it may stray. */
static float level_cover(const wh_lines *lines, int y, int left, int right)
{
    float most = 0;
    for (int row = y - 1; row <= y + 1; row++)
        most = wh_maxf(most, wh_plane_at(&lines->level, right, row) -
                                 wh_plane_at(&lines->level, left, row));
    return most / (float)(right - left);
}

static float upright_cover(const wh_lines *lines, int x, int top, int bottom)
{
    return (wh_plane_at(&lines->upright, x, bottom) - wh_plane_at(&lines->upright, x, top)) /
           (float)(bottom - top);
}

static line_list find_levels(const wh_lines *lines)
{
    line_list found = {0};
    const wh_plane *sums = &lines->level;
    for (int y = 0; y < sums->height && found.count < MAX_LINES; y++) {
        const float length = wh_plane_at(sums, sums->width, y);
        bool is_peak = length >= SHORTEST_LEVEL;
        for (int i = 1; i <= LINE_WIDTH; i++)
            is_peak &= length > wh_plane_at(sums, sums->width, y - i) &&
                       length >= wh_plane_at(sums, sums->width, y + i);
        if (is_peak)
            found.places[found.count++] = y;
    }
    return found;
}

static float band_cover(const wh_lines *lines, const int *down, int left, int right)
{
    float sum = 0;
    for (int i = 0; i <= WH_GRID_ROWS; i++)
        sum += level_cover(lines, down[i], left, right);
    return sum / (WH_GRID_ROWS + 1);
}

static float divider_cover(const wh_lines *lines, const int *down, int x)
{
    /* A print may lie along it in one row, but it must show in both. */
    const float least = wh_minf(upright_cover(lines, x, down[0], down[1]),
                                upright_cover(lines, x, down[1], down[2]));
    return wh_minf(upright_cover(lines, x, down[0], down[2]), 2 * least);
}

static line_list find_dividers(const wh_lines *lines, const int *down)
{
    line_list found = {0};
    for (int x = 0; x < lines->upright.width && found.count < MAX_LINES; x++) {
        const float cover = divider_cover(lines, down, x);
        bool is_peak = cover >= LEAST_COVER;
        for (int i = 1; is_peak && i <= DOUBLE_LINE; i++)
            is_peak = cover > divider_cover(lines, down, x - i) &&
                      cover >= divider_cover(lines, down, x + i);
        if (is_peak && band_cover(lines, down, x - END_REACH, x) >= LEAST_COVER &&
            band_cover(lines, down, x, x + END_REACH) >= LEAST_COVER)
            found.places[found.count++] = x;
    }
    return found;
}

static bool are_even(const int *places, int count, int least, int most)
{
    int smallest = INT32_MAX, largest = 0;
    for (int i = 1; i < count; i++) {
        smallest = wh_min(smallest, places[i] - places[i - 1]);
        largest = wh_max(largest, places[i] - places[i - 1]);
    }
    return smallest >= least && largest <= most && (float)largest <= UNEVEN * (float)smallest;
}

/* The score is highest for the band that the dividers just fill, between whole lines. */
static void consider(const wh_lines *lines, candidate next, candidate *best)
{
    if (!are_even(next.down, WH_GRID_ROWS + 1, LEAST_HEIGHT / 2, MOST_HEIGHT / 2))
        return;
    const line_list dividers = find_dividers(lines, next.down);
    if (dividers.count != DIVIDERS || !are_even(dividers.places, DIVIDERS, LEAST_WIDTH, MOST_WIDTH))
        return;
    const int top = next.down[0], bottom = next.down[WH_GRID_ROWS];
    for (int i = 0; i < DIVIDERS; i++) {
        next.dividers[i] = dividers.places[i];
        next.score += (upright_cover(lines, dividers.places[i], top, bottom) - LEAST_COVER) *
                      (float)(bottom - top);
    }
    next.score *= band_cover(lines, next.down, next.dividers[0], next.dividers[DIVIDERS - 1]);
    if (next.score > best->score)
        *best = next;
}

static candidate best_band(wh_lines *lines)
{
    accumulate(lines);
    const line_list levels = find_levels(lines);
    candidate best = {0};
    for (int top = 0; top < levels.count; top++)
        for (int middle = top + 1; middle < levels.count; middle++)
            for (int bottom = middle + 1; bottom < levels.count; bottom++)
                consider(lines,
                         (candidate){.down = {levels.places[top], levels.places[middle],
                                              levels.places[bottom]}},
                         &best);
    return best;
}

/* In a third row of such boxes, nothing says which two are the hands. */
static bool has_third_row(const wh_lines *lines, const candidate *band)
{
    const int top = band->down[0], bottom = band->down[WH_GRID_ROWS], height = (bottom - top) / 2;
    bool above = true, below = true;
    for (int i = 0; i < DIVIDERS; i++) {
        above &= upright_cover(lines, band->dividers[i], top - height, top) >= LEAST_COVER;
        below &= upright_cover(lines, band->dividers[i], bottom, bottom + height) >= LEAST_COVER;
    }
    return above || below;
}

static wh_grid grid_of(const candidate *band, double angle, const wh_plane *greys, int side)
{
    const whorl_point middle =
        wh_into_frame(angle, (whorl_point){greys->width / 2.0, greys->height / 2.0});
    const double shift = (1 - side) / 2.0;
    wh_grid grid = {.found = true, .angle = angle};
    for (int i = 0; i < DIVIDERS; i++)
        grid.across[i + 1] = (band->dividers[i] + shift + middle.x) / PER_CELL;
    const double width = (grid.across[DIVIDERS] - grid.across[1]) / (DIVIDERS - 1);
    grid.across[0] = grid.across[1] - width;
    grid.across[WH_GRID_COLUMNS] = grid.across[DIVIDERS] + width;
    for (int i = 0; i <= WH_GRID_ROWS; i++)
        grid.down[i] = (band->down[i] + shift + middle.y) / PER_CELL;
    return grid;
}

static whorl_status try_angle(const wh_plane *greys, double angle, wh_grid *grid,
                              whorl_error *error)
{
    wh_lines lines;
    const whorl_status status = wh_find_lines(greys, angle, &lines, error);
    const candidate band = status == WHORL_OK ? best_band(&lines) : (candidate){0};
    if (band.score > 0 && !has_third_row(&lines, &band))
        *grid = grid_of(&band, angle, greys, lines.level.width);
    wh_lines_free(&lines);
    return status;
}

whorl_status wh_find_grid(const whorl_image *image, double scale, wh_grid *grid, whorl_error *error)
{
    *grid = (wh_grid){0};
    const int width = wh_cells_along(image->width, image->ppi_x * scale) * PER_CELL;
    const int height = wh_cells_along(image->height, image->ppi_y * scale) * PER_CELL;
    whorl_image *small;
    WH_TRY(wh_image_resample(image, width, height, &small, error));
    wh_plane greys;
    whorl_status status = wh_plane_from_image(small, &greys, error);
    whorl_image_free(small);
    double skew = 0;
    if (status == WHORL_OK)
        status = wh_find_skew(&greys, &skew, error);
    for (int sideways = 0; sideways < 2 && status == WHORL_OK && !grid->found; sideways++)
        status = try_angle(&greys, skew + sideways * WH_PI_DOUBLE / 2, grid, error);
    wh_plane_free(&greys);
    return status;
}

wh_grid wh_grid_turned(wh_grid grid)
{
    wh_grid turned = {.found = grid.found, .angle = grid.angle + WH_PI_DOUBLE};
    for (int i = 0; i <= WH_GRID_COLUMNS; i++)
        turned.across[i] = -grid.across[WH_GRID_COLUMNS - i];
    for (int i = 0; i <= WH_GRID_ROWS; i++)
        turned.down[i] = -grid.down[WH_GRID_ROWS - i];
    return turned;
}
