/* What Whorl offers an examiner: the marks of an image, and the minutiae and clarity of a mark. */
#include "examination/analyses.h"
#include "template/template.h"

enum {
    CLARITY_LEVELS = 4 /* above the background */
};

/* Takes over the analysis. */
static json_t *proposal(const whorl_region *region, size_t minutiae, json_t *quality,
                        json_t *analysis)
{
    return json_pack("{so sI so so}", "region", wh_corners_view(region), "minutiae",
                     (json_int_t)minutiae, "quality", quality, "analysis", analysis);
}

static whorl_status list_proposals(whorl_probe_input *input, const whorl_extract_options *how,
                                   json_t **list, whorl_error *error)
{
    const whorl_print *print = &input->print;
    const whorl_print *stated = whorl_input_print(input->file.input, input->number - 1);
    if (stated->region.corner_count || print->minutia_count) {
        json_t *analysis;
        const whorl_status status = wh_analysis_of_print(print, NULL, &analysis, error);
        *list = wh_json_appended(
            *list, proposal(&stated->region, print->minutia_count, json_null(), analysis));
        return status;
    }
    whorl_status status = whorl_probe_input_extract(input, how, error);
    if (status == WHORL_OK)
        status = whorl_find_marks(input->features, &input->marks, error);
    for (size_t i = 0; i < input->marks.count; i++) {
        const whorl_found_mark *found = &input->marks.items[i];
        *list = wh_json_appended(
            *list, proposal(&(whorl_region){found->corners, found->corner_count},
                            found->minutia_count, json_integer(found->quality), json_null()));
    }
    return status == WHORL_ERR_POOR ? WHORL_OK : status;
}

whorl_status whorl_case_image_propose(whorl_gallery *gallery, int64_t image,
                                      const char *adjustments, const whorl_extract_options *how,
                                      whorl_bytes *json, whorl_error *error)
{
    *json = (whorl_bytes){0};
    whorl_image_source source;
    whorl_bytes file;
    WH_TRY(whorl_case_image_file(gallery, image, &source, &file, error));
    const whorl_overrides overrides = {.read = source.read,
                                       .print = source.print,
                                       .latent = true,
                                       .adjustments = adjustments,
                                       .progress = how ? how->progress : (whorl_progress){0},
                                       .threads = how ? how->threads : 0};
    const whorl_note name = wh_note("image %" PRId64, image);
    whorl_probe_input input;
    whorl_status status = whorl_probe_input_decode(
        (whorl_named_bytes){name.text, file.data, file.size}, &overrides, &input, error);
    whorl_bytes_free(&file);
    json_t *list = json_array(), *notes = json_array();
    if (status == WHORL_OK)
        status = list_proposals(&input, how, &list, error);
    whorl_probe_note each;
    for (size_t i = 0; status == WHORL_OK && whorl_probe_input_note(&input, i, &each); i++)
        notes = wh_json_appended(notes, json_string(each.note.text));
    whorl_probe_input_free(&input);
    json_t *view = json_pack("{so so}", "marks", list, "notes", notes);
    return wh_give_view(status, &view, json, error);
}

/* A row of digits for each row of the map, within the box of the cells that have ridges. */
static json_t *clarity_view(const whorl_template *features, wh_arena *arena)
{
    const int columns = features->map_columns;
    int left = columns, top = features->map_rows, right = -1, bottom = -1;
    for (int i = 0; i < columns * features->map_rows; i++)
        if (features->map[i].quality) {
            left = wh_min(left, i % columns), right = wh_max(right, i % columns);
            top = wh_min(top, i / columns), bottom = i / columns;
        }
    char *digits = wh_arena_take(arena, (size_t)columns + 1);
    json_t *rows = digits ? json_array() : NULL;
    for (int y = top; digits && y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            const int quality = features->map[y * columns + x].quality;
            digits[x - left] =
                (char)('0' + (quality * CLARITY_LEVELS + WH_MAX_QUALITY - 1) / WH_MAX_QUALITY);
        }
        rows = wh_json_appended(rows, json_stringn(digits, (size_t)(right - left) + 1));
    }
    const double width = WH_MAP_CELL * features->source_ppi_x / WHORL_PPI;
    const double height = WH_MAP_CELL * features->source_ppi_y / WHORL_PPI;
    return json_pack("{sf sf sf sf so}", "x", left * width, "y", top * height, "cell_width", width,
                     "cell_height", height, "rows", rows);
}

static json_t *features_view(const whorl_template *features, wh_arena *arena)
{
    const whorl_template_info about = whorl_template_describe(features);
    json_t *list = json_array();
    for (size_t i = 0; i < about.minutia_count; i++)
        list = wh_json_appended(list,
                                wh_feature_view(whorl_template_minutia(features, i), "automatic"));
    return json_pack("{si sf so so}", "quality", about.quality, "ppi", about.ppi_x, "features",
                     list, "clarity", clarity_view(features, arena));
}

whorl_status whorl_mark_features(whorl_gallery *gallery, int64_t mark,
                                 const whorl_extract_options *how, whorl_bytes *json,
                                 whorl_error *error)
{
    wh_mark_probe probe = {0};
    whorl_status status = wh_mark_probe_open(gallery, mark, WH_AS_REVIEWER, &probe, error);
    if (status == WHORL_OK)
        status = wh_mark_probe_extract(gallery, &probe, WH_AUTOMATIC_MINUTIAE, how, error);
    json_t *view = status == WHORL_OK ? features_view(probe.markup->features, &probe.arena) : NULL;
    wh_mark_probe_close(&probe);
    return wh_give_view(status, &view, json, error);
}
