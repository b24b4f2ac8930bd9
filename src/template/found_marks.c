#include "template/found_marks.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"
#include "template/quality.h"
#include "template/watershed.h"

/* Each further mark is one more chance for a non-mate, which a scrap of ridges is not worth. */
static const int LEAST_QUALITY = 5;

typedef struct basin {
    int minutia_count;
    float trusted;
    uint8_t mark;
} basin;

static int basin_under(const whorl_template *features, const int *basins, const wh_minutia *minutia)
{
    const wh_map_cell *cell = wh_template_cell(features, minutia->x, minutia->y);
    return cell ? basins[cell - features->map] : WH_NO_BASIN;
}

/* NULL if none is left that could be matched. */
static basin *best_unnumbered(basin *totals, int count)
{
    basin *best = NULL;
    for (basin *each = totals; each < totals + count; each++)
        if (!each->mark && each->minutia_count >= WHORL_MIN_MINUTIAE &&
            (!best || each->trusted > best->trusted))
            best = each;
    return best;
}

static void number_marks(const whorl_template *features, const int *basins, basin *totals,
                         wh_mark_labels *labels)
{
    const int cells = features->map_columns * features->map_rows;
    for (int i = 0; i < features->minutia_count; i++) {
        const int under = basin_under(features, basins, &features->minutiae[i]);
        if (under == WH_NO_BASIN)
            continue;
        totals[under].minutia_count++;
        totals[under].trusted += wh_trust(&features->minutiae[i]);
    }
    while (labels->count < WHORL_MAX_FOUND_MARKS) {
        basin *best = best_unnumbered(totals, cells);
        if (!best || (labels->count && wh_quality_of(best->trusted) < LEAST_QUALITY))
            break;
        labels->qualities[labels->count++] = wh_quality_of(best->trusted);
        best->mark = (uint8_t)labels->count;
    }
    for (int cell = 0; cell < cells; cell++)
        labels->of_cells[cell] = basins[cell] == WH_NO_BASIN ? 0 : totals[basins[cell]].mark;
    for (int i = 0; i < features->minutia_count; i++) {
        const int under = basin_under(features, basins, &features->minutiae[i]);
        labels->of_minutiae[i] = under == WH_NO_BASIN ? 0 : totals[under].mark;
    }
}

whorl_status wh_label_marks(const whorl_template *features, wh_mark_labels *labels,
                            whorl_error *error)
{
    *labels = (wh_mark_labels){0};
    if (features->origin != WHORL_ORIGIN_EXTRACTED || !features->map)
        return WHORL_OK;
    const size_t cells = (size_t)features->map_columns * (size_t)features->map_rows;
    labels->of_minutiae = malloc((size_t)features->minutia_count);
    labels->of_cells = malloc(cells);
    basin *totals = calloc(cells, sizeof *totals);
    int *basins = NULL;
    const whorl_status status = labels->of_minutiae && labels->of_cells && totals
                                    ? wh_watershed(features, &basins, error)
                                    : wh_fail_memory(error);
    if (status == WHORL_OK)
        number_marks(features, basins, totals, labels);
    free(basins);
    free(totals);
    return status;
}

void wh_mark_labels_free(wh_mark_labels *labels)
{
    free(labels->of_minutiae);
    free(labels->of_cells);
}

static size_t minutiae_of(const whorl_template *features, const wh_mark_labels *labels, int mark)
{
    size_t count = 0;
    for (int i = 0; i < features->minutia_count; i++)
        count += labels->of_minutiae[i] == mark;
    return count;
}

whorl_status wh_template_of_mark(const whorl_template *features, const wh_mark_labels *labels,
                                 int mark, whorl_template **result, whorl_error *error)
{
    WH_TRY(wh_template_copy(features, result, error));
    whorl_template *part = *result;
    part->minutia_count = 0;
    for (int i = 0; i < features->minutia_count; i++) {
        if (labels->of_minutiae[i] != mark)
            continue;
        if (part->embeddings)
            part->embeddings[part->minutia_count] = features->embeddings[i];
        part->minutiae[part->minutia_count++] = features->minutiae[i];
    }
    for (int cell = 0; cell < part->map_columns * part->map_rows; cell++)
        if (labels->of_cells[cell] != mark)
            part->map[cell] = (wh_map_cell){0};
    return WHORL_OK;
}

/* The corner of a mark's cells that lies furthest in a direction, in the image's pixels. */
static whorl_point extreme_corner(const whorl_template *features, const wh_mark_labels *labels,
                                  int mark, double direction)
{
    const double right = cos(direction), down = sin(direction);
    whorl_point best = {0};
    double furthest = -INFINITY;
    for (int cell = 0; cell < features->map_columns * features->map_rows; cell++) {
        if (labels->of_cells[cell] != mark)
            continue;
        const int x = (cell % features->map_columns + (right > 0)) * WH_MAP_CELL;
        const int y = (cell / features->map_columns + (down > 0)) * WH_MAP_CELL;
        if (x * right + y * down > furthest) {
            furthest = x * right + y * down;
            best = (whorl_point){x, y};
        }
    }
    return (whorl_point){
        fmin(round(best.x * features->source_ppi_x / WHORL_PPI), features->source_width),
        fmin(round(best.y * features->source_ppi_y / WHORL_PPI), features->source_height)};
}

static void outline_mark(const whorl_template *features, const wh_mark_labels *labels, int mark,
                         whorl_found_mark *found)
{
    for (int i = 0; i < WHORL_MAX_FOUND_CORNERS; i++) {
        /* Half a step off the axes, along which many corners would tie. */
        const double direction = 2 * WH_PI_DOUBLE * (i + 0.5) / WHORL_MAX_FOUND_CORNERS;
        const whorl_point corner = extreme_corner(features, labels, mark, direction);
        const whorl_point *last = &found->corners[found->corner_count - (i > 0)];
        if (i == 0 || corner.x != last->x || corner.y != last->y)
            found->corners[found->corner_count++] = corner;
    }
}

whorl_status whorl_find_marks(const whorl_template *features, whorl_found_marks *marks,
                              whorl_error *error)
{
    wh_mark_labels labels;
    const whorl_status status = wh_label_marks(features, &labels, error);
    marks->count = (size_t)labels.count;
    for (int mark = 1; mark <= labels.count; mark++) {
        whorl_found_mark *found = &marks->items[mark - 1];
        *found = (whorl_found_mark){.minutia_count = minutiae_of(features, &labels, mark),
                                    .quality = labels.qualities[mark - 1]};
        outline_mark(features, &labels, mark, found);
    }
    wh_mark_labels_free(&labels);
    return status;
}
