#include "picture/mix_steps.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "image/image.h"
#include "os/text/decimal.h"

bool wh_has_colour(const whorl_picture *picture)
{
    const whorl_raster *colour = &picture->samples;
    for (int y = 0; colour->channels > 1 && y < colour->height; y++) {
        const uint8_t *row = wh_raster_row(colour, y);
        for (size_t at = 0; at < wh_row_samples(colour); at++)
            if (wh_sample_get(row, colour->depth, at) !=
                wh_sample_get(row, colour->depth, at - at % 3))
                return true;
    }
    return false;
}

whorl_status wh_picture_find_mix(const whorl_picture *picture, const whorl_print *print,
                                 wh_best_mix *best, whorl_error *error)
{
    const whorl_box area = picture->info.area;
    const whorl_region *region = &print->region;
    whorl_point *corners = calloc(region->corner_count + 1, sizeof *corners);
    if (!corners)
        return wh_fail_memory(error);
    for (size_t i = 0; i < region->corner_count; i++)
        corners[i] = (whorl_point){fmin(fmax(region->corners[i].x - area.x, 0), area.width),
                                   fmin(fmax(region->corners[i].y - area.y, 0), area.height)};
    whorl_print moved = *print;
    moved.region.corners = corners;
    const whorl_status status = wh_find_best_mix(&picture->samples, &moved, best, error);
    free(corners);
    return status;
}

typedef struct decimal {
    char text[WH_DECIMAL_SIZE + 1];
} decimal;

static decimal decimal_of(double value)
{
    decimal spelt = {""};
    wh_decimal_write((float)value, spelt.text);
    return spelt;
}

static double rounded(double value, double parts)
{
    return round(value * parts) / parts;
}

static whorl_note steps_of(const wh_best_mix *best, unsigned white)
{
    static const double WEIGHT_PARTS = 1e4, LEVEL_PARTS = 1e3;
    const whorl_channel_mix *mix = &best->weights;
    const double least = fmin(mix->red, 0) + fmin(mix->green, 0) + fmin(mix->blue, 0);
    const double middle = 100 * (best->level / white - least);
    const double reach = fmax(100 * WH_SPREADS_IN_RANGE * best->spread / white, 2 / LEVEL_PARTS);
    return wh_note("mix:%s,%s,%s levels:%s,%s", decimal_of(rounded(mix->red, WEIGHT_PARTS)).text,
                   decimal_of(rounded(mix->green, WEIGHT_PARTS)).text,
                   decimal_of(rounded(mix->blue, WEIGHT_PARTS)).text,
                   decimal_of(rounded(fmax(middle - reach, 0), LEVEL_PARTS)).text,
                   decimal_of(rounded(fmin(middle + reach, 100), LEVEL_PARTS)).text);
}

whorl_status whorl_picture_best_mix(const whorl_picture *picture, const whorl_print *mark,
                                    whorl_note *steps, whorl_error *error)
{
    *steps = (whorl_note){""};
    if (!wh_has_colour(picture))
        return WHORL_OK;
    whorl_print print = mark ? *mark : (whorl_print){0};
    print.ppi_origin = print.ppi_x > 0 ? WHORL_PPI_GIVEN : picture->info.ppi_origin;
    print.ppi_x = print.ppi_x > 0 ? print.ppi_x : picture->info.ppi_x;
    WH_TRY(wh_check_ppi(print.ppi_x, error));
    wh_best_mix best;
    WH_TRY(wh_picture_find_mix(picture, &print, &best, error));
    if (best.found)
        *steps = steps_of(&best, picture->white);
    return WHORL_OK;
}
