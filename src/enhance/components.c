#include "enhance/components.h"

#include <stdlib.h>

#include "enhance/components_common.h"

typedef struct labelling {
    wh_ridges *ridges;
    const wh_plane *sure;
    wh_component_rule rule;
    int *region; /* the cells of the component or hole in hand */
    bool *seen;
    float cell_area;
} labelling;

whorl_status wh_round_outline(wh_ridges *ridges, float radius, whorl_error *error)
{
    wh_plane *mask = &ridges->mask;
    WH_TRY(wh_plane_blur(mask, wh_cells(ridges, radius), error));
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        mask->values[i] = mask->values[i] > MAJORITY ? 1 : 0;
    return WHORL_OK;
}

int wh_flood(const wh_plane *mask, int start, bool *seen, int *cells, bool *touches_edge)
{
    const float *values = mask->values;
    const float own = values[start];
    const int width = mask->width;
    const int last_row = width * (mask->height - 1);
    bool at_edge = false;
    int count = 0;
    cells[count++] = start;
    seen[start] = true;
    for (int next = 0; next < count; next++) {
        const int cell = cells[next];
        const int x = cell % width;
        const int around[] = {cell + 1, cell - 1, cell + width, cell - width};
        const bool exists[] = {x<width - 1, x> 0, cell < last_row, cell >= width};
        for (size_t i = 0; i < WH_COUNT(around); i++) {
            if (!exists[i]) {
                at_edge = true;
            } else if (!seen[around[i]] && values[around[i]] == own) {
                seen[around[i]] = true;
                cells[count++] = around[i];
            }
        }
    }
    *touches_edge |= at_edge;
    return count;
}

/* Rulers, bar codes and hatching are straighter than any skin. */
static bool is_ruled(const labelling *work, int count)
{
    double cosines = 0;
    double sines = 0;
    double lengths = 0;
    for (int i = 0; i < count; i++) {
        const float cosine = work->ridges->flow_cos.values[work->region[i]];
        const float sine = work->ridges->flow_sin.values[work->region[i]];
        cosines += cosine;
        sines += sine;
        lengths += sqrtf(cosine * cosine + sine * sine);
    }
    return is_straight(work->rule, cosines, sines, lengths);
}

static bool is_print(const labelling *work, int count)
{
    float sure = 0;
    for (int i = 0; i < count; i++)
        sure += work->sure->values[work->region[i]];
    return is_large_enough(work->rule, (float)count * work->cell_area, sure * work->cell_area);
}

static void paint(labelling *work, int count, float value)
{
    for (int i = 0; i < count; i++)
        work->ridges->mask.values[work->region[i]] = value;
}

static whorl_status judge_regions(labelling *work, whorl_error *error)
{
    const wh_plane *mask = &work->ridges->mask;
    bool any_print = false;
    bool any_ruled = false;
    for (int cell = 0; cell < (int)wh_plane_area(mask); cell++) {
        if (work->seen[cell])
            continue;
        bool touches_edge = false;
        const int count = wh_flood(mask, cell, work->seen, work->region, &touches_edge);
        if (mask->values[cell] == 0) {
            if (is_small_hole((float)count * work->cell_area, touches_edge))
                paint(work, count, 1);
        } else if (!is_print(work, count)) {
            paint(work, count, 0);
        } else if (is_ruled(work, count)) {
            paint(work, count, 0);
            any_ruled = true;
        } else {
            any_print = true;
        }
    }
    return any_print ? WHORL_OK : wh_fail_no_print(any_ruled, error);
}

whorl_status wh_keep_prints(wh_ridges *ridges, const wh_plane *sure, wh_component_rule rule,
                            whorl_error *error)
{
    const size_t cells = wh_plane_area(&ridges->mask);
    labelling work = {
        .ridges = ridges,
        .sure = sure,
        .rule = rule,
        .region = malloc(cells * sizeof *work.region),
        .seen = calloc(cells, sizeof *work.seen),
        .cell_area = cell_area(ridges),
    };
    const whorl_status status =
        work.region && work.seen ? judge_regions(&work, error) : wh_fail_memory(error);
    free(work.region);
    free(work.seen);
    return status;
}
