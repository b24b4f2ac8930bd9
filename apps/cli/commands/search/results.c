#include "cli/commands/search/results.h"

#include <string.h>

#include "cli/commands/search/comparing.h"
#include "common/cell.h"
#include "common/console.h"
#include "common/evidence.h"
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
    {.name = "path", .kind = COLUMN_JSON},
    {.name = "picture", .kind = COLUMN_JSON},
    {.name = "report", .kind = COLUMN_JSON},
    {.name = "paired_minutiae", .kind = COLUMN_JSON},
    {.name = "probes", .kind = COLUMN_JSON},
};

void results_begin(const search_run *search)
{
    output_field(search->out, "device",
                 text_to_json(whorl_searcher_device_name(search->ready.searcher)));
    output_columns(search->out, columns, COUNT_OF(columns));
}

whorl_note results_explain_none(const search_run *search, const whorl_query *query)
{
    const whorl_search_options options = search_options(search->args, (whorl_progress){0});
    return whorl_explain_empty_list(query, &options);
}

whorl_status result_of(search_run *search, const probe *searched, const whorl_candidate *candidate,
                       size_t rank, result *row, whorl_error *error)
{
    const bool pictured = rank == 1 && search->args->picture;
    *row = (result){
        .name = searched->label,
        .rank = rank,
        .score = candidate->match.score,
        .fmr = candidate->match.fmr,
        .fpir = candidate->fpir,
        .pair_count = candidate->match.pair_count,
        .searched = searched,
        .candidate = candidate,
        .picture = pictured ? search->pictures.path : NULL,
    };
    return pictured
               ? pictures_draw(&search->pictures, searched, search->ready.gallery, candidate, error)
               : WHORL_OK;
}

static whorl_status find_pairs(const search_run *search, const result *row, json_t **pairs,
                               whorl_error *error)
{
    whorl_template *features;
    TRY(whorl_gallery_template(search->ready.gallery, row->candidate->key, &features, error));
    *pairs = pairs_to_json(&row->candidate->match, row->searched->features, features);
    whorl_template_free(features);
    return *pairs ? WHORL_OK : fail_memory(error);
}

static whorl_status fill_cells(const search_run *search, const result *row, cell *cells,
                               whorl_error *error)
{
    json_t *pairs = NULL;
    if (search->args->format == FORMAT_JSON && !row->probes)
        TRY(find_pairs(search, row, &pairs, error));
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
        {.integer = (int64_t)row->searched->number},
        {.integer = whorl_template_describe(row->searched->features).quality},
        {.boolean = search->ready.log.log != NULL},
        {.json = text_to_json(row->searched->file->path)},
        {.json = row->picture ? text_to_json(row->picture) : NULL},
        {.json = row->report ? text_to_json(row->report) : NULL},
        {.json = pairs},
        {.json = row->probes},
    };
    memcpy(cells, filled, sizeof filled);
    return WHORL_OK;
}

whorl_status results_add(const search_run *search, const result *row, whorl_error *error)
{
    cell cells[COUNT_OF(columns)];
    TRY(fill_cells(search, row, cells, error));
    output_row(search->out, cells);
    return WHORL_OK;
}

whorl_status result_append(const search_run *search, const result *row, json_t *array,
                           whorl_error *error)
{
    cell cells[COUNT_OF(columns)];
    TRY(fill_cells(search, row, cells, error));
    json_t *object = json_object();
    const bool filled = cells_add_to_json(object, columns, COUNT_OF(columns), cells);
    cells_release(columns, COUNT_OF(columns), cells);
    json_object_del(object, "rank"); /* the person's, not this print's */
    return json_array_append_new(array, object) == 0 && filled ? WHORL_OK : fail_memory(error);
}
