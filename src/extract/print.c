/* From a print as an examiner hands it over: cut out its region, extract from that, and lay the
 * result, or the examiner's own minutiae, on the whole image. */
#include "whorl/extract.h"

#include "base/cpu.h"
#include "base/error.h"
#include "embed/embed.h"
#include "extract/region.h"
#include "template/position.h"
#include "whorl/resolution.h"

static const int CLEAR_QUALITY = 85;

/* What a run must free however it ends. */
typedef struct parts {
    wh_cutting cutting;
    whorl_template *found;  /* in the cutting; NULL if a marked print has no usable ridges */
    whorl_template *marked; /* or NULL */
} parts;

/* Automatic ones are found afresh, since the region or the resolution may have changed. */
static bool is_marked(const whorl_print *print)
{
    return print->minutiae && print->minutia_count && !print->automatic;
}

/* For a point at WHORL_PPI. */
static bool in_region(const whorl_print *print, int x, int y)
{
    return wh_region_holds(&print->region, x * print->image->ppi_x / WHORL_PPI,
                           y * print->image->ppi_y / WHORL_PPI);
}

static whorl_status import_marked(const whorl_print *print, whorl_template **marked,
                                  whorl_error *error)
{
    const whorl_image *image = print->image;
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *minutia = &print->minutiae[i];
        if (!wh_image_holds(image, minutia->x, minutia->y))
            return wh_fail(error, WHORL_ERR_ARGUMENT,
                           "marked minutia %zu, at (%g, %g), lies off the image, which is %d x %d",
                           i + 1, minutia->x, minutia->y, image->width, image->height);
    }
    const whorl_print alone = {.minutiae = print->minutiae,
                               .minutia_count = print->minutia_count,
                               .ppi_x = image->ppi_x,
                               .ppi_y = image->ppi_y};
    WH_TRY(whorl_template_import(&alone, marked, error));
    (*marked)->origin = WHORL_ORIGIN_MARKED;
    return WHORL_OK;
}

/* Moves the minutiae by whole cells, and drops those that are then outside the region. */
static void place_minutiae(const whorl_print *print, int column, int row, whorl_template *features)
{
    int kept = 0;
    for (int i = 0; i < features->minutia_count; i++) {
        wh_minutia minutia = features->minutiae[i];
        minutia.x = (int16_t)(minutia.x + column * WH_MAP_CELL);
        minutia.y = (int16_t)(minutia.y + row * WH_MAP_CELL);
        if (in_region(print, minutia.x, minutia.y))
            features->minutiae[kept++] = minutia;
    }
    features->minutia_count = kept;
}

static void place_map(const whorl_print *print, const parts *work, whorl_template *whole)
{
    const wh_cutting *cutting = &work->cutting;
    const wh_map_cell *cell = work->found->map;
    for (int row = cutting->row; row < cutting->row + work->found->map_rows; row++)
        for (int column = cutting->column; column < cutting->column + work->found->map_columns;
             column++, cell++)
            if (in_region(print, wh_map_centre(column), wh_map_centre(row)))
                whole->map[row * whole->map_columns + column] = *cell;
}

static whorl_status assemble(const whorl_print *print, const parts *work, whorl_template **result,
                             whorl_error *error)
{
    int columns = work->found ? work->cutting.column + work->found->map_columns : 0;
    int rows = work->found ? work->cutting.row + work->found->map_rows : 0;
    if (wh_max(columns, rows) * WH_MAP_CELL > WH_MAX_COORDINATE + 1)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "the region reaches past the limit of %d pixels at %d ppi",
                       WH_MAX_COORDINATE, WHORL_PPI);
    whorl_template *chosen = work->marked ? work->marked : work->found;
    place_minutiae(print, work->marked ? 0 : work->cutting.column,
                   work->marked ? 0 : work->cutting.row, chosen);
    /* An examiner sees further than the front end, and a map must span every minutia. */
    for (int i = 0; work->found && i < chosen->minutia_count; i++) {
        columns = wh_max(columns, chosen->minutiae[i].x / WH_MAP_CELL + 1);
        rows = wh_max(rows, chosen->minutiae[i].y / WH_MAP_CELL + 1);
    }

    const whorl_status status =
        wh_template_new((size_t)chosen->minutia_count, columns, rows, result, error);
    WH_TRY(wh_error_prefix(error, status, "in the region"));
    whorl_template *whole = *result;
    whole->origin = chosen->origin;
    whole->extractor_version = chosen->extractor_version;
    whole->source_width = print->image->width;
    whole->source_height = print->image->height;
    whole->source_ppi_x = print->image->ppi_x;
    whole->source_ppi_y = print->image->ppi_y;
    for (int i = 0; i < chosen->minutia_count; i++)
        whole->minutiae[i] = chosen->minutiae[i];
    if (work->found)
        place_map(print, work, whole);
    return WHORL_OK;
}

/* Those that were found still hold, unless a region or markup has changed what lies round them. */
static whorl_status place_embeddings(const whorl_print *print, const whorl_extract_options *options,
                                     parts *work, whorl_template *whole, whorl_error *error)
{
    if (!work->found || !work->found->embeddings)
        return WHORL_OK;
    const whorl_enhance_options on_cpu = {.threads =
                                              wh_thread_count(options ? options->threads : 0)};
    if (work->marked || print->region.corner_count)
        return wh_embed(whole, &on_cpu, error);
    whole->embeddings = work->found->embeddings;
    work->found->embeddings = NULL;
    return WHORL_OK;
}

static int clear_cells(const whorl_template *features)
{
    int count = 0;
    for (int i = 0; features && i < features->map_columns * features->map_rows; i++)
        count += features->map[i].quality >= CLEAR_QUALITY;
    return count;
}

/* The network has seen no real palm, so a palm goes to the adaptive front end if that finds more
 * clear ridges. */
static whorl_status extract_cutting(const whorl_print *print, const whorl_extract_options *options,
                                    parts *work, whorl_error *error)
{
    whorl_extract_options how = options ? *options : (whorl_extract_options){0};
    how.latent |= print->latent;
    const whorl_status status = whorl_extract(work->cutting.image, &how, &work->found, error);
    if ((status != WHORL_OK && status != WHORL_ERR_POOR) ||
        how.front_end != WHORL_FRONT_END_DEFAULT || how.step || !wh_is_palm(print->position))
        return status;
    how.front_end = WHORL_FRONT_END_ADAPTIVE;
    if (!work->found)
        return whorl_extract(work->cutting.image, &how, &work->found, error);

    how.stages = (whorl_stage_hook){0};
    whorl_template *other;
    if (whorl_extract(work->cutting.image, &how, &other, NULL) == WHORL_ERR_MEMORY)
        return wh_fail_memory(error);
    const bool is_better = clear_cells(other) > clear_cells(work->found);
    whorl_template_free(is_better ? work->found : other);
    work->found = is_better ? other : work->found;
    return WHORL_OK;
}

static whorl_status extract_examined(const whorl_print *print, const whorl_extract_options *options,
                                     parts *work, whorl_template **result, whorl_error *error)
{
    if (is_marked(print))
        WH_TRY(import_marked(print, &work->marked, error));
    WH_TRY(wh_cut_region(print, &work->cutting, error));
    whorl_error cause;
    const whorl_status status = extract_cutting(print, options, work, &cause);
    if (status != WHORL_OK && !(status == WHORL_ERR_POOR && work->marked))
        return wh_fail(error, status, "%s", cause.message);
    WH_TRY(assemble(print, work, result, error));
    return place_embeddings(print, options, work, *result, error);
}

/* Ridges are often unusable only because they were sought at the wrong scale. */
static void explain_refusal(const whorl_print *print, whorl_error *error)
{
    whorl_resolution measured;
    if (whorl_check_resolution(print, &measured, NULL) != WHORL_OK ||
        measured.spacing != WHORL_SPACING_CONTRADICTS)
        return;
    const whorl_error cause = *error;
    wh_describe(error, cause.status, "%s; the ridge spacing, %.1f pixels, suggests %g ppi, not %g",
                cause.message, measured.period, measured.ppi, measured.stated_ppi);
}

whorl_status whorl_extract_print(const whorl_print *print, const whorl_extract_options *options,
                                 whorl_template **result, whorl_error *error)
{
    *result = NULL;
    WH_TRY(wh_check_region(print, error));
    if (!print->image)
        return whorl_template_import(print, result, error);

    parts work = {0};
    const whorl_status status = extract_examined(print, options, &work, result, error);
    whorl_image_free(work.cutting.image);
    whorl_template_free(work.found);
    whorl_template_free(work.marked);
    if (status != WHORL_OK) {
        whorl_template_free(*result);
        *result = NULL;
    }
    if (status == WHORL_ERR_POOR && error)
        explain_refusal(print, error);
    return status;
}
