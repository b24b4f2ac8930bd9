#include "extract/card/cut.h"

#include <tiff.h>

#include "base/error.h"
#include "base/numeric.h"
#include "extract/region.h"
#include "image/orient.h"

enum {
    LEVELS = 256,
    PAPER_SHARE = 10, /* the paper's grey is that of the lightest tenth */
};

static uint8_t paper_of(const whorl_image *image)
{
    size_t counts[LEVELS] = {0};
    for (size_t i = 0; i < wh_image_area(image); i++)
        counts[image->pixels[i]]++;
    int level = LEVELS - 1;
    for (size_t above = counts[level]; above < wh_image_area(image) / PAPER_SHARE;)
        above += counts[--level];
    return (uint8_t)level;
}

static void blank_outside(const whorl_region *region, int left, int top, whorl_image *image)
{
    const uint8_t paper = paper_of(image);
    uint8_t *pixel = image->pixels;
    for (int y = top; y < top + image->height; y++)
        for (int x = left; x < left + image->width; x++, pixel++)
            *pixel = wh_region_holds(region, x + 0.5, y + 0.5) ? *pixel : paper;
}

whorl_status wh_image_of_place(const whorl_image *whole, const whorl_source_place *place,
                               whorl_image **image, whorl_error *error)
{
    static const unsigned TURNS[] = {ORIENTATION_TOPLEFT, ORIENTATION_LEFTBOT, ORIENTATION_BOTRIGHT,
                                     ORIENTATION_RIGHTTOP};
    if (!place->cut.is_cut)
        return wh_image_copy(whole, image, error);
    const whorl_region region = whorl_outline_region(&place->outline);
    int left = whole->width - 1, top = whole->height - 1, right = 0, bottom = 0;
    for (size_t i = 0; i < region.corner_count; i++) {
        const int x = wh_clamp((int)region.corners[i].x, 0, whole->width);
        const int y = wh_clamp((int)region.corners[i].y, 0, whole->height);
        left = wh_min(left, x);
        top = wh_min(top, y);
        right = wh_max(right, x);
        bottom = wh_max(bottom, y);
    }
    const size_t stride = (size_t)whole->width;
    WH_TRY(whorl_image_create(whole->pixels + (size_t)top * stride + left, wh_max(right - left, 1),
                              wh_max(bottom - top, 1), stride, whole->ppi_x, image, error));
    (*image)->ppi_y = whole->ppi_y;
    blank_outside(&region, left, top, *image);
    const whorl_status status =
        wh_image_orient(image, TURNS[(unsigned)place->cut.quarter_turns % WH_COUNT(TURNS)], error);
    if (status != WHORL_OK) {
        whorl_image_free(*image);
        *image = NULL;
    }
    return status;
}
