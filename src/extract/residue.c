#include "extract/residue.h"

#include <stdlib.h>

#include "enhance/islands.h"

static const double FAINT_SHARE = 0.33; /* of the other island's contrast */
/* A blot or a letter that passes for ridges must not drive out a faint finger. */
static const double MIN_AREA_SHARE = 0.3;

typedef struct island {
    int *cells;
    int count;
    double contrast;
} island;

static void visit_pixels(wh_ridges *ridges, const island *part,
                         void (*visit)(void *user, float *response, size_t pixel), void *user)
{
    wh_plane *response = &ridges->response;
    for (int i = 0; i < part->count; i++) {
        const int left = part->cells[i] % ridges->mask.width * ridges->step;
        const int top = part->cells[i] / ridges->mask.width * ridges->step;
        for (int y = top; y < wh_min(top + ridges->step, response->height); y++)
            for (int x = left; x < wh_min(left + ridges->step, response->width); x++)
                visit(user, &wh_plane_row(response, y)[x],
                      (size_t)y * (size_t)response->width + (size_t)x);
    }
}

typedef struct moments {
    const uint8_t *greys;
    double count, grey, response, product, square;
} moments;

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a visitor. */
static void add_moments(void *user, float *response, size_t pixel)
{
    moments *sums = user;
    const double value = *response;
    sums->count++;
    sums->grey += sums->greys[pixel];
    sums->response += value;
    sums->product += sums->greys[pixel] * value;
    sums->square += value * value;
}

static void erase_response(void *user, float *response, size_t pixel)
{
    (void)user, (void)pixel;
    *response = 0;
}

/* The grey levels to a unit of response: noise and shading do not follow the ridges. */
static double contrast_of(const whorl_image *image, wh_ridges *ridges, const island *part)
{
    moments sums = {.greys = image->pixels};
    visit_pixels(ridges, part, add_moments, &sums);
    const double spread = sums.count * sums.square - sums.response * sums.response;
    return fabs(sums.count * sums.product - sums.grey * sums.response) / (spread + 1);
}

static int by_falling_area(const void *left, const void *right)
{
    return WH_ORDER(((const island *)right)->count, ((const island *)left)->count);
}

static void drop_faint(wh_ridges *ridges, island *islands, int count)
{
    qsort(islands, (size_t)count, sizeof *islands, by_falling_area);
    double strongest = 0;
    for (int i = 0, large = 0; i < count; i++) {
        for (; large < count && islands[large].count >= MIN_AREA_SHARE * islands[i].count; large++)
            strongest = fmax(strongest, islands[large].contrast);
        if (islands[i].contrast >= FAINT_SHARE * strongest)
            continue;
        visit_pixels(ridges, &islands[i], erase_response, NULL);
        for (int k = 0; k < islands[i].count; k++)
            ridges->mask.values[islands[i].cells[k]] = 0;
    }
}

whorl_status wh_drop_residue(const whorl_image *image, wh_ridges *ridges, whorl_error *error)
{
    const size_t area = wh_plane_area(&ridges->mask);
    int *cells = malloc(area * sizeof *cells);
    bool *seen = calloc(area, sizeof *seen);
    island *islands = malloc((area / 2 + 1) * sizeof *islands);
    const whorl_status status = cells && seen && islands ? WHORL_OK : wh_fail_memory(error);
    int count = 0;
    for (int cell = 0, used = 0; status == WHORL_OK && cell < (int)area; cell++) {
        if (seen[cell] || ridges->mask.values[cell] == 0)
            continue;
        island *found = &islands[count++];
        found->cells = cells + used;
        used += found->count = wh_flood(&ridges->mask, cell, seen, found->cells, &(bool){false});
        found->contrast = contrast_of(image, ridges, found);
    }
    if (count > 1)
        drop_faint(ridges, islands, count);
    free(islands);
    free(seen);
    free(cells);
    return status;
}
