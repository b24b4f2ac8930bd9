#include "cli/commands/casework/casework.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/galleries.h"

enum {
    MAX_NUMBER_DIGITS = 15,
    PAGE_ROWS = 1000
};

whorl_status search_unsolved(whorl_gallery *gallery, const arguments *args, whorl_progress progress,
                             output *out, whorl_error *error)
{
    if (args->no_search)
        return WHORL_OK;
    const whorl_run_options options = run_options(args, progress);
    whorl_latent_run run;
    const whorl_status status = whorl_latents_search(gallery, &options, &run, error);
    if (status != WHORL_OK)
        return fail(error, status,
                    "all is stored, but searching the latents is left to 'whorl latent search': %s",
                    error->message);
    if (run.latents == 0 && run.waiting_hits == 0)
        return WHORL_OK;
    console_say("unsolved latents searched: %" PRIu64 "; new hits: %" PRIu64
                "; hits waiting: %" PRIu64 "%s",
                run.latents, run.new_hits, run.waiting_hits,
                run.waiting_hits ? "; see 'whorl hits list'" : "");
    output_field(out, "latent_search", latent_run_to_json(&run));
    return WHORL_OK;
}

/* 0 if it is none. */
static int64_t number_in(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return text[digits] || digits > MAX_NUMBER_DIGITS ? 0 : strtoll(text, NULL, 10);
}

whorl_status read_number(const char *operand, const char *noun, int64_t *number, whorl_error *error)
{
    *number = number_in(operand);
    return *number ? WHORL_OK
                   : fail_usage(error, "'%s' is no %s's number, as a list shows it", operand, noun);
}

static whorl_status change_one(const numbered_change *change, whorl_gallery *gallery,
                               const char *operand, const arguments *args, output *out,
                               whorl_error *error)
{
    const whorl_status status = change->make(gallery, number_in(operand), args, error);
    if (status == WHORL_ERR_NOT_FOUND || status == WHORL_ERR_CONFLICT) {
        output_skipped(out, operand, error);
        return WHORL_OK;
    }
    TRY(status);
    const char *outcome = change->outcome;
    if (change->review)
        TRY(change->review(gallery, number_in(operand), &outcome, error));
    output_done(out, operand);
    output_row(out, (cell[]){{.integer = number_in(operand)}, {.text = outcome}});
    return WHORL_OK;
}

whorl_status change_each(const numbered_change *change, const arguments *args, output *out,
                         whorl_error *error)
{
    static const column COLUMNS[] = {{.name = "number", .kind = COLUMN_INTEGER},
                                     {.name = "outcome"}};
    for (size_t i = 1; i < args->operand_count; i++)
        TRY(read_number(args->operands[i], change->noun, &(int64_t){0}, error));
    whorl_gallery *gallery;
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_WRITE, &gallery, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    whorl_status status = WHORL_OK;
    for (size_t i = 1; i < args->operand_count && status == WHORL_OK; i++)
        status = change_one(change, gallery, args->operands[i], args, out, error);
    whorl_gallery_close(gallery);
    return status;
}

whorl_status with_gallery(gallery_work *work, whorl_gallery_mode mode, const arguments *args,
                          output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(gallery_open_as_actor(args, mode, &gallery, error));
    const whorl_status status = work(gallery, args, out, error);
    whorl_gallery_close(gallery);
    return status;
}

whorl_status as_examiner(numbered_work *work, const char *noun, whorl_gallery_mode mode,
                         const arguments *args, output *out, whorl_error *error)
{
    int64_t number;
    whorl_gallery *gallery;
    TRY(read_number(args->operands[1], noun, &number, error));
    TRY(gallery_open_as_actor(args, mode, &gallery, error));
    whorl_status status = whorl_gallery_withhold(gallery, error);
    if (status == WHORL_OK)
        status = work(gallery, number, args, out, error);
    whorl_gallery_close(gallery);
    return status;
}

whorl_status parse_view(whorl_status status, whorl_bytes *json, json_t **view, whorl_error *error)
{
    TRY(status);
    *view = json_loadb((const char *)json->data, json->size, 0, NULL);
    whorl_bytes_free(json);
    return *view ? WHORL_OK : fail_memory(error);
}

static cell cell_of(column_kind kind, const json_t *value)
{
    switch (kind) {
    case COLUMN_TEXT:
        return (cell){.text = json_string_value(value)};
    case COLUMN_INTEGER:
        return (cell){.integer = json_integer_value(value)};
    case COLUMN_BOOLEAN:
        return (cell){.boolean = json_is_true(value)};
    default:
        return (cell){.real = json_is_number(value) ? json_number_value(value) : NAN};
    }
}

static void fill_cells(const column *columns, size_t count, const json_t *object, cell *cells)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = cell_of(columns[i].kind, json_object_get(object, columns[i].name));
}

void output_members(output *out, const column *columns, size_t count, const json_t *objects)
{
    for (size_t row = 0; row < json_array_size(objects); row++) {
        cell cells[MAX_COLUMNS];
        fill_cells(columns, count, json_array_get(objects, row), cells);
        output_row(out, cells);
    }
}

void output_view(output *out, const column *columns, size_t count, json_t *view)
{
    cell cells[MAX_COLUMNS];
    fill_cells(columns, count, view, cells);
    output_record(out, columns, count, cells);
    output_field(out, "details", view);
}

whorl_status output_pages(whorl_gallery *gallery, const paged_list *list, const arguments *args,
                          output *out, whorl_error *error)
{
    whorl_case_filter filter = {.text = args->find,
                                .owner = args->owner,
                                .state = args->state,
                                .since = args->since,
                                .until = args->until,
                                .limit = PAGE_ROWS};
    output_columns(out, list->columns, list->column_count);
    do {
        whorl_bytes json;
        json_t *page;
        TRY(parse_view(list->read(gallery, &filter, &json, error), &json, &page, error));
        output_members(out, list->columns, list->column_count, json_object_get(page, list->member));
        filter.after = json_integer_value(json_object_get(page, "next"));
        json_decref(page);
    } while (filter.after && output_flush(out));
    return WHORL_OK;
}
