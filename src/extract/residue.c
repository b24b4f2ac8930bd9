#include "extract/residue.h"

#include <stdlib.h>

#include "enhance/components.h"

static const double FAINT_SHARE = 0.33; /* of the other island's contrast */
/* A blot or a letter that passes for ridges must not drive out a faint finger. */
static const double MIN_AREA_SHARE = 0.3;

typedef struct component {
    int *cells;
    int count;
    double contrast;
} component;

static void visit_pixels(wh_ridges *ridges, const component *part,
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
static double contrast_of(const whorl_image *image, wh_ridges *ridges, const component *part)
{
    moments sums = {.greys = image->pixels};
    visit_pixels(ridges, part, add_moments, &sums);
    const double spread = sums.count * sums.square - sums.response * sums.response;
    return fabs(sums.count * sums.product - sums.grey * sums.response) / (spread + 1);
}

static int by_falling_area(const void *left, const void *right)
{
    return WH_ORDER(((const component *)right)->count, ((const component *)left)->count);
}

static void drop_faint(const whorl_image *image, wh_ridges *ridges, component *components,
                       int count)
{
    for (int i = 0; i < count; i++)
        components[i].contrast = contrast_of(image, ridges, &components[i]);
    qsort(components, (size_t)count, sizeof *components, by_falling_area);
    double strongest = 0;
    for (int i = 0, large = 0; i < count; i++) {
        for (; large < count && components[large].count >= MIN_AREA_SHARE * components[i].count;
             large++)
            strongest = fmax(strongest, components[large].contrast);
        if (components[i].contrast >= FAINT_SHARE * strongest)
            continue;
        visit_pixels(ridges, &components[i], erase_response, NULL);
        for (int k = 0; k < components[i].count; k++)
            ridges->mask.values[components[i].cells[k]] = 0;
    }
}

whorl_status wh_drop_residue(const whorl_image *image, wh_ridges *ridges, whorl_error *error)
{
    const size_t area = wh_plane_area(&ridges->mask);
    int *cells = malloc(area * sizeof *cells);
    bool *seen = calloc(area, sizeof *seen);
    component *components = malloc((area / 2 + 1) * sizeof *components);
    const whorl_status status = cells && seen && components ? WHORL_OK : wh_fail_memory(error);
    int count = 0;
    for (int cell = 0, used = 0; status == WHORL_OK && cell < (int)area; cell++) {
        if (seen[cell] || ridges->mask.values[cell] == 0)
            continue;
        component *found = &components[count++];
        found->cells = cells + used;
        used += found->count = wh_flood(&ridges->mask, cell, seen, found->cells, &(bool){false});
    }
    if (count > 1)
        drop_faint(image, ridges, components, count);
    free(components);
    free(seen);
    free(cells);
    return status;
}
