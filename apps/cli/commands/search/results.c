#include "cli/commands/search/results.h"

#include <string.h>

#include "common/console.h"
#include "common/options.h"
#include "common/results.h"
#include "common/text.h"

static const column columns[] = {
    {.name = "probe", .kind = COLUMN_TEXT},
    {.name = "rank", .kind = COLUMN_INTEGER},
    {.name = "id", .kind = COLUMN_TEXT},
    {.name = "position", .kind = COLUMN_INTEGER},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "pairs", .kind = COLUMN_INTEGER},
    {.name = "fpir", .kind = COLUMN_RATE},
    {.name = "decision", .kind = COLUMN_TEXT},
    {.name = "rotation", .kind = COLUMN_FIXED},
    {.name = "mirrored", .kind = COLUMN_BOOLEAN},
    {.name = "print", .kind = COLUMN_INTEGER},
    {.name = "probe_print", .kind = COLUMN_INTEGER},
    {.name = "probe_quality", .kind = COLUMN_INTEGER},
    {.name = "logged", .kind = COLUMN_BOOLEAN},
    {.name = "probe_mark", .kind = COLUMN_FIXED},
    {.name = "probe_marks", .kind = COLUMN_JSON},
    {.name = "path", .kind = COLUMN_JSON},
    {.name = "picture", .kind = COLUMN_JSON},
    {.name = "report", .kind = COLUMN_JSON},
    {.name = "paired_minutiae", .kind = COLUMN_JSON},
    {.name = "probes", .kind = COLUMN_JSON},
};

void results_begin(const search_run *search)
{
    output_field(search->out, "device",
                 text_to_json(whorl_searcher_device_name(search->session.searcher)));
    output_columns(search->out, columns, COUNT_OF(columns));
}

whorl_note results_explain_none(const search_run *search, const whorl_probe_input *input)
{
    const whorl_search_options options = search_options(search->args, (whorl_progress){0});
    const whorl_query filters = {.position = input->position, .sources = input->steering.sources};
    return whorl_explain_empty_list(&filters, &options);
}

/* Without its image a print can still be drawn, as minutiae on a blank page. */
static whorl_image *image_if_kept(whorl_gallery *gallery, int64_t print)
{
    whorl_image *image;
    whorl_error cause;
    const whorl_status status = whorl_gallery_image(gallery, print, &image, &cause);
    if (status != WHORL_OK && status != WHORL_ERR_NOT_FOUND)
        console_say("%s; drawing the minutiae alone", cause.message);
    return image;
}

static whorl_status draw_picture(search_run *search, const probe *searched,
                                 const whorl_candidate *best, const whorl_template *features,
                                 whorl_error *error)
{
    output_names *pictures = &search->pictures;
    TRY(output_names_next_path(pictures, searched->label, error));
    whorl_image *image = image_if_kept(search->session.gallery, best->key);
    const whorl_status status =
        whorl_draw_match((whorl_pictured_print){.image = searched->input.print.image,
                                                .features = searched->input.features},
                         (whorl_pictured_print){.image = image, .features = features}, &best->match,
                         pictures->path, error);
    whorl_image_free(image);
    return status == WHORL_OK ? output_names_keep(pictures, pictures->path, error) : status;
}

whorl_status candidate_template(const search_run *search, const probe *searched,
                                const whorl_candidate *candidate, whorl_template **features,
                                whorl_error *error)
{
    const whorl_status status =
        whorl_candidate_template(search->session.gallery, candidate, features, error);
    if (status != WHORL_ERR_CONFLICT)
        return status;
    output_note(search->out, searched->file->path, error->message);
    return WHORL_OK;
}

whorl_status result_of(search_run *search, const probe *searched, const whorl_candidate *candidate,
                       size_t rank, result *row, whorl_error *error)
{
    const bool pictured = rank == 1 && search->args->picture;
    const bool paired = search->args->format == FORMAT_JSON;
    whorl_template *features = NULL;
    if (pictured || paired)
        TRY(candidate_template(search, searched, candidate, &features, error));
    *row = (result){
        .name = searched->label,
        .rank = rank,
        .score = candidate->match.score,
        .fmr = candidate->match.fmr,
        .fpir = candidate->fpir,
        .pair_count = candidate->match.pair_count,
        .searched = searched,
        .candidate = candidate,
        .picture = pictured && features ? search->pictures.path : NULL,
    };
    const whorl_status status =
        row->picture ? draw_picture(search, searched, candidate, features, error) : WHORL_OK;
    if (status == WHORL_OK && paired)
        row->pairs = features ? pairs_to_json(&candidate->match, searched->input.features, features)
                              : json_array();
    whorl_template_free(features);
    return status == WHORL_OK && paired && !row->pairs ? fail_memory(error) : status;
}

static void fill_cells(const search_run *search, const result *row, cell *cells)
{
    const whorl_candidate *candidate = row->candidate;
    const cell filled[COUNT_OF(columns)] = {
        {.text = row->name},
        {.integer = (int64_t)row->rank},
        {.text = candidate->id},
        {.integer = candidate->position},
        {.real = row->score},
        {.real = row->fmr},
        {.integer = (int64_t)row->pair_count},
        {.real = row->fpir},
        {.text = search_decision(row->fpir, search->args)},
        {.real = candidate->match.rotation},
        {.boolean = candidate->match.mirrored},
        {.integer = candidate->key},
        {.integer = (int64_t)row->searched->input.number},
        {.integer = row->searched->input.quality},
        {.boolean = search->session.log.audit != NULL},
        {.real = probe_mark_of(&candidate->match)},
        {.json = found_marks_to_json(&row->searched->input.marks)},
        {.json = text_to_json(row->searched->file->path)},
        {.json = row->picture ? text_to_json(row->picture) : NULL},
        {.json = row->report ? text_to_json(row->report) : NULL},
        {.json = row->pairs},
        {.json = row->probes},
    };
    memcpy(cells, filled, sizeof filled);
}

void results_add(const search_run *search, const result *row)
{
    cell cells[COUNT_OF(columns)];
    fill_cells(search, row, cells);
    output_row(search->out, cells);
}

whorl_status result_append(const search_run *search, const result *row, json_t *array,
                           whorl_error *error)
{
    cell cells[COUNT_OF(columns)];
    fill_cells(search, row, cells);
    json_t *object = json_object();
    const bool filled = cells_add_to_json(object, columns, COUNT_OF(columns), cells);
    cells_release(columns, COUNT_OF(columns), cells);
    json_object_del(object, "rank"); /* the person's, not this print's */
    return json_array_append_new(array, object) == 0 && filled ? WHORL_OK : fail_memory(error);
}
