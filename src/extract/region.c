#include "extract/region.h"

#include "base/error.h"

enum {
    MIN_CORNERS = 3,
    MAX_CORNERS = 1000,
    MARGIN_CELLS = 5, /* so that the front end does not take the region's edge for the print's */
};

typedef struct span {
    int cell, first, length;
} span;

/* Twice the area of the triangle that the first corner makes with corner `number` and the next. */
static double fan_area(const whorl_point *corners, size_t number)
{
    const whorl_point a = corners[0], b = corners[number], c = corners[number + 1];
    return fabs((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
}

whorl_status wh_check_region(const whorl_print *print, whorl_error *error)
{
    const whorl_point *corners = print->region.corners;
    const size_t count = print->region.corner_count;
    const whorl_image *image = print->image;
    if (count == 0)
        return WHORL_OK;
    if (!image)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a region needs an image, and there is none");
    if (!corners || count < MIN_CORNERS || count > MAX_CORNERS)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a region has %d to %d corners, not %zu",
                       MIN_CORNERS, MAX_CORNERS, count);
    for (size_t i = 0; i < count; i++)
        if (!wh_image_holds(image, corners[i].x, corners[i].y))
            return wh_fail(error, WHORL_ERR_ARGUMENT,
                           "the region's corner (%g, %g) lies off the image, which is %d x %d",
                           corners[i].x, corners[i].y, image->width, image->height);
    for (size_t i = 1; i + 1 < count; i++)
        if (fan_area(corners, i) > 0)
            return WHORL_OK;
    return wh_fail(error, WHORL_ERR_ARGUMENT, "the region has no area");
}

/* A point is inside if a ray from it crosses the outline an odd number of times. */
bool wh_region_holds(const whorl_region *region, double x, double y)
{
    bool inside = region->corner_count == 0;
    for (size_t i = 0; i < region->corner_count; i++) {
        const whorl_point a = region->corners[i];
        const whorl_point b = region->corners[(i + 1) % region->corner_count];
        if ((a.y > y) != (b.y > y) && x < a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
            inside = !inside;
    }
    return inside;
}

/* It starts on a cell's edge, so that the cutting's maps fit the whole image's grid. */
static span widen(double low, double high, int side, double ppi)
{
    const double cell_size = WH_MAP_CELL * ppi / WHORL_PPI;
    const int cell = wh_max((int)(low / cell_size) - MARGIN_CELLS, 0);
    const int first = (int)lround(cell * cell_size);
    return (span){cell, first, wh_min((int)ceil(high + MARGIN_CELLS * cell_size), side) - first};
}

whorl_status wh_cut_region(const whorl_print *print, wh_cutting *cutting, whorl_error *error)
{
    const whorl_image *whole = print->image;
    const whorl_region *region = &print->region;
    whorl_point low = region->corner_count ? region->corners[0] : (whorl_point){0, 0};
    whorl_point high = region->corner_count ? low : (whorl_point){whole->width, whole->height};
    for (size_t i = 1; i < region->corner_count; i++) {
        const whorl_point corner = region->corners[i];
        low = (whorl_point){fmin(low.x, corner.x), fmin(low.y, corner.y)};
        high = (whorl_point){fmax(high.x, corner.x), fmax(high.y, corner.y)};
    }
    const span across = widen(low.x, high.x, whole->width, whole->ppi_x);
    const span down = widen(low.y, high.y, whole->height, whole->ppi_y);
    *cutting = (wh_cutting){NULL, across.first, down.first, across.cell, down.cell};

    const size_t stride = (size_t)whole->width;
    WH_TRY(whorl_image_create(whole->pixels + (size_t)down.first * stride + across.first,
                              across.length, down.length, stride, whole->ppi_x, &cutting->image,
                              error));
    whorl_image *image = cutting->image;
    image->ppi_y = whole->ppi_y;
    for (size_t i = 0; print->light_ridges && i < wh_image_area(image); i++)
        image->pixels[i] = (uint8_t)(UINT8_MAX - image->pixels[i]);
    return WHORL_OK;
}
