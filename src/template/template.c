#include "template/template.h"

#include <string.h>

#include "base/error.h"
#include "image/image.h"
#include "template/quality.h"

whorl_status wh_check_minutia_count(size_t minutia_count, whorl_error *error)
{
    if (minutia_count < WHORL_MIN_MINUTIAE)
        return wh_fail(error, WHORL_ERR_POOR, "too few minutiae: %zu, where a comparison needs %d",
                       minutia_count, WHORL_MIN_MINUTIAE);
    if (minutia_count > WHORL_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu minutiae; the limit is %d", minutia_count,
                       WHORL_MAX_MINUTIAE);
    return WHORL_OK;
}

whorl_status wh_template_new(size_t minutia_count, int map_columns, int map_rows,
                             whorl_template **result, whorl_error *error)
{
    *result = NULL;
    WH_TRY(wh_check_minutia_count(minutia_count, error));
    const size_t cells = (size_t)map_columns * (size_t)map_rows;
    whorl_template *features = calloc(1, sizeof *features + minutia_count * sizeof(wh_minutia) +
                                             cells * sizeof(wh_map_cell));
    if (!features)
        return wh_fail_memory(error);
    features->source_ppi_x = features->source_ppi_y = WHORL_PPI;
    features->minutia_count = (int)minutia_count;
    features->minutiae = (wh_minutia *)(features + 1);
    if (cells) {
        features->map_columns = map_columns;
        features->map_rows = map_rows;
        features->map = (wh_map_cell *)(features->minutiae + minutia_count);
    }
    *result = features;
    return WHORL_OK;
}

whorl_status wh_template_allocate_embeddings(whorl_template *features, whorl_error *error)
{
    if (!features->embeddings)
        features->embeddings = malloc((size_t)features->minutia_count * sizeof(wh_embedding));
    return features->embeddings ? WHORL_OK : wh_fail_memory(error);
}

whorl_status wh_template_copy(const whorl_template *features, whorl_template **copy,
                              whorl_error *error)
{
    const size_t count = (size_t)features->minutia_count;
    WH_TRY(wh_template_new(count, features->map_columns, features->map_rows, copy, error));
    if (features->embeddings && wh_template_allocate_embeddings(*copy, error) != WHORL_OK) {
        whorl_template_free(*copy);
        *copy = NULL;
        return WHORL_ERR_MEMORY;
    }
    whorl_template header = *features;
    if (features->embeddings)
        header.embeddings =
            memcpy((*copy)->embeddings, features->embeddings, count * sizeof(wh_embedding));
    header.minutiae = memcpy((*copy)->minutiae, features->minutiae, count * sizeof(wh_minutia));
    header.map = (*copy)->map;
    if (header.map)
        memcpy(header.map, features->map,
               (size_t)header.map_columns * (size_t)header.map_rows * sizeof(wh_map_cell));
    **copy = header;
    return WHORL_OK;
}

void whorl_template_free(whorl_template *features)
{
    if (features)
        free(features->embeddings);
    free(features);
}

static whorl_status import_minutia(const whorl_print *print, size_t number, wh_minutia *minutia,
                                   whorl_error *error)
{
    const whorl_minutia *given = &print->minutiae[number];
    const double scale_x = WHORL_PPI / print->ppi_x;
    const double scale_y = WHORL_PPI / print->ppi_y;
    const double x = round(given->x * scale_x);
    const double y = round(given->y * scale_y);
    if (!(x >= 0 && x <= WH_MAX_COORDINATE && y >= 0 && y <= WH_MAX_COORDINATE))
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "minutia %zu lies at (%g, %g); the limits are 0 to %d at %d ppi", number + 1,
                       given->x, given->y, WH_MAX_COORDINATE, WHORL_PPI);
    if (!isfinite(given->angle) || (unsigned)given->type > WHORL_MINUTIA_BIFURCATION)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "minutia %zu has no valid angle or type",
                       number + 1);
    *minutia = (wh_minutia){
        .x = (int16_t)x,
        .y = (int16_t)y,
        .angle =
            (uint8_t)lround(wh_stretch_direction(given->angle, scale_x, scale_y) * WH_TURN / 360),
        .type = (uint8_t)given->type,
        .quality = (uint8_t)wh_clamp(given->quality, 0, WH_MAX_QUALITY),
    };
    return WHORL_OK;
}

whorl_status whorl_template_import(const whorl_print *print, whorl_template **result,
                                   whorl_error *error)
{
    *result = NULL;
    if (print->features)
        return wh_template_copy(print->features, result, error);
    WH_TRY(wh_check_ppi(print->ppi_x, error));
    WH_TRY(wh_check_ppi(print->ppi_y, error));
    whorl_template *features;
    WH_TRY(wh_template_new(print->minutiae ? print->minutia_count : 0, 0, 0, &features, error));
    features->origin = WHORL_ORIGIN_IMPORTED;
    features->source_width = wh_max(print->width, 0);
    features->source_height = wh_max(print->height, 0);
    features->source_ppi_x = print->ppi_x;
    features->source_ppi_y = print->ppi_y;
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_status status = import_minutia(print, i, &features->minutiae[i], error);
        if (status != WHORL_OK) {
            whorl_template_free(features);
            return status;
        }
    }
    *result = features;
    return WHORL_OK;
}

whorl_status whorl_print_check_reading(const whorl_print *print, whorl_error *error)
{
    if (print->other_reading == WHORL_NO_OTHER_READING)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "ambiguous: all %zu angles are below 180, as in the M1 convention of .xyt; "
                   "give --from xyt-m1 (top-left origin, half angles) or --from xyt (bottom-left "
                   "origin, degrees)",
                   print->minutia_count);
}

whorl_template_info whorl_template_describe(const whorl_template *features)
{
    return (whorl_template_info){
        .origin = features->origin,
        .extractor_version = features->extractor_version,
        .width = features->source_width,
        .height = features->source_height,
        .ppi_x = features->source_ppi_x,
        .ppi_y = features->source_ppi_y,
        .minutia_count = (size_t)features->minutia_count,
        .has_maps = features->map != NULL,
        .quality = wh_quality_of(wh_trusted_minutiae(features)),
    };
}

whorl_minutia whorl_template_minutia(const whorl_template *features, size_t number)
{
    const wh_minutia *minutia = &features->minutiae[number];
    const double scale_x = features->source_ppi_x / WHORL_PPI;
    const double scale_y = features->source_ppi_y / WHORL_PPI;
    const double angle = wh_stretch_direction(minutia->angle * 360.0 / WH_TURN, scale_x, scale_y);
    return (whorl_minutia){
        .x = minutia->x * scale_x,
        .y = minutia->y * scale_y,
        .angle = angle < 0 ? angle + 360 : angle,
        .type = (whorl_minutia_type)minutia->type,
        .quality = minutia->quality,
    };
}
