/* Skin is where the grey level ripples, over an area wider than any line or lettering. */
#include <stdlib.h>

#include "extract/slap/tips.h"
#include "image/resample.h"

enum {
    CELL = 5,           /* pixels, at the half of WHORL_PPI that still shows ridges */
    RIPPLE_RADIUS = 2,  /* pixels */
    CLUTTER_RADIUS = 3, /* cells */
    LEVELS = 256,
};

static const float STRONG_SHARE = 0.05F; /* of the cells: less than the smallest hand covers */
static const float FAINTEST = 0.3F;      /* of the strong cells' ripple */
static const float LEAST_RIPPLE = 2;     /* grey levels */

static int cells_along(int pixels, double ppi)
{
    return wh_max((int)lround(pixels * WH_SLAP_CPI / ppi), 1);
}

static whorl_status measure_ripple(const whorl_image *small, wh_plane *ripple, whorl_error *error)
{
    wh_plane mean;
    whorl_status status = wh_plane_from_image(small, &mean, error);
    if (status == WHORL_OK)
        status = wh_plane_blur(&mean, RIPPLE_RADIUS, error);
    for (int y = 0; status == WHORL_OK && y < small->height; y++) {
        const uint8_t *grey = small->pixels + (size_t)y * (size_t)small->width;
        for (int x = 0; x < small->width; x++)
            wh_plane_row(ripple, y / CELL)[x / CELL] +=
                fabsf((float)grey[x] - wh_plane_row(&mean, y)[x]) / (CELL * CELL);
    }
    wh_plane_free(&mean);
    return status;
}

static float strong_ripple(const wh_plane *ripple)
{
    size_t counts[LEVELS] = {0};
    for (size_t i = 0; i < wh_plane_area(ripple); i++)
        counts[wh_clamp((int)ripple->values[i], 0, LEVELS - 1)]++;
    int level = LEVELS - 1;
    for (size_t above = 0; level > 0; level--) {
        above += counts[level];
        if ((float)above >= STRONG_SHARE * (float)wh_plane_area(ripple))
            break;
    }
    return (float)level;
}

whorl_status wh_slap_skin(const whorl_image *image, wh_plane *skin, whorl_error *error)
{
    WH_TRY(wh_plane_new(cells_along(image->width, image->ppi_x),
                        cells_along(image->height, image->ppi_y), skin, error));
    whorl_image *small;
    WH_TRY(wh_image_resample(image, skin->width * CELL, skin->height * CELL, &small, error));
    const whorl_status status = measure_ripple(small, skin, error);
    whorl_image_free(small);
    WH_TRY(status);
    WH_TRY(wh_plane_open(skin, CLUTTER_RADIUS, error));
    const float least = wh_maxf(FAINTEST * strong_ripple(skin), LEAST_RIPPLE);
    for (size_t i = 0; i < wh_plane_area(skin); i++)
        skin->values[i] = skin->values[i] >= least ? 1 : 0;
    return WHORL_OK;
}
