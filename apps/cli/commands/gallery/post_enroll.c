#include "cli/commands/gallery/post_enroll.h"

#include <stdlib.h>

#include "base/chars.h"
#include "common/cell.h"
#include "common/galleries.h"

static const column COLUMNS[] = {
    {.name = "id"},
    {.name = "position", .kind = COLUMN_INTEGER},
    {.name = "print", .kind = COLUMN_INTEGER},
    {.name = "known_as"},
    {.name = "known_position", .kind = COLUMN_INTEGER},
    {.name = "known_print", .kind = COLUMN_INTEGER},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "fpir", .kind = COLUMN_RATE},
};

void enrolled_ids_add(enrolled_ids *people, const char *id)
{
    if (people->count == people->capacity) {
        const size_t capacity = 2 * people->capacity + 1;
        char **larger = realloc(people->ids, capacity * sizeof *larger);
        people->out_of_memory |= !larger;
        if (!larger)
            return;
        people->ids = larger;
        people->capacity = capacity;
    }
    people->out_of_memory |= !(people->ids[people->count++] = wh_string_copy(id));
}

void enrolled_ids_free(enrolled_ids *people)
{
    for (size_t i = 0; i < people->count; i++)
        free(people->ids[i]);
    free(people->ids);
}

static whorl_status show_duplicates(const whorl_duplicates *found, output_format format,
                                    output *out, whorl_error *error)
{
    json_t *array = json_array();
    bool whole = true;
    if (format != FORMAT_JSON)
        output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 0; i < whorl_duplicates_count(found); i++) {
        const whorl_duplicate *pair = whorl_duplicates_at(found, i);
        const cell cells[COUNT_OF(COLUMNS)] = {
            {.text = pair->later.id},
            {.integer = pair->later.position},
            {.integer = pair->later.number},
            {.text = pair->earlier.id},
            {.integer = pair->earlier.position},
            {.integer = pair->earlier.number},
            {.real = pair->score},
            {.real = pair->fmr},
            {.real = pair->fpir},
        };
        if (format != FORMAT_JSON) {
            output_row(out, cells);
            continue;
        }
        json_t *row = json_object();
        whole &= cells_add_to_json(row, COLUMNS, COUNT_OF(COLUMNS), cells);
        whole &= json_array_append_new(array, row) == 0;
    }
    output_field(out, "duplicates", array);
    console_say("pairs of prints that seem one finger under two ids: %zu",
                whorl_duplicates_count(found));
    return whole ? WHORL_OK : fail_memory(error);
}

static whorl_status check_duplicates(whorl_gallery *gallery, const enrolled_ids *people,
                                     const arguments *args, whorl_progress progress, output *out,
                                     whorl_error *error)
{
    const whorl_run_options options = run_options(args, progress);
    whorl_duplicates *found = NULL;
    whorl_status status = people->out_of_memory
                              ? fail_memory(error)
                              : whorl_duplicates_find(gallery, (const char *const *)people->ids,
                                                      people->count, &options, &found, error);
    if (status != WHORL_OK)
        return fail(error, status, "all is stored, but not checked for duplicates: %s",
                    error->message);
    status = show_duplicates(found, args->format, out, error);
    whorl_duplicates_free(found);
    return status;
}

whorl_status post_enroll_search(const enrolled_ids *people, const arguments *args,
                                whorl_progress progress, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_WRITE, &gallery, error));
    whorl_status status = WHORL_OK;
    if (args->check_duplicates)
        status = check_duplicates(gallery, people, args, progress, out, error);
    if (status == WHORL_OK)
        status = search_unsolved(gallery, args, progress, out, error);
    whorl_gallery_close(gallery);
    return status;
}
