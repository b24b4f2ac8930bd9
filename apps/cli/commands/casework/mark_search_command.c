#include "cli/commands/casework/casework.h"

static whorl_status search_one(whorl_gallery *gallery, int64_t mark,
                               const whorl_mark_search_options *options, output *out,
                               whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "rank", .kind = COLUMN_INTEGER},
        {.name = "id"},
        {.name = "name"},
        {.name = "position", .kind = COLUMN_INTEGER},
        {.name = "print", .kind = COLUMN_INTEGER},
        {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "fmr", .kind = COLUMN_RATE},
        {.name = "fpir", .kind = COLUMN_RATE},
    };
    whorl_bytes json;
    json_t *view;
    TRY(whorl_mark_search(gallery, mark, options, error));
    TRY(parse_view(whorl_mark_describe(gallery, mark, &json, error), &json, &view, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    output_members(out, COLUMNS, COUNT_OF(COLUMNS), json_object_get(view, "candidates"));
    json_decref(view);
    return WHORL_OK;
}

/* A row for each person and mark. */
static void show_people(const json_t *people, output *out)
{
    static const column COLUMNS[] = {
        {.name = "rank", .kind = COLUMN_INTEGER},
        {.name = "id"},
        {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "fmr", .kind = COLUMN_RATE},
        {.name = "fpir", .kind = COLUMN_RATE},
        {.name = "mark", .kind = COLUMN_INTEGER},
        {.name = "position", .kind = COLUMN_INTEGER},
        {.name = "print", .kind = COLUMN_INTEGER},
        {.name = "mark_score", .kind = COLUMN_FIXED, .decimals = 2},
    };
    static const char *const OF_PERSON[] = {"rank", "id", "score", "fmr", "fpir"};
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t rank = 0; rank < json_array_size(people); rank++) {
        const json_t *person = json_array_get(people, rank);
        const json_t *prints = json_object_get(person, "prints");
        for (size_t i = 0; i < json_array_size(prints); i++) {
            json_t *row = json_array_get(prints, i);
            json_object_set(row, "mark_score", json_object_get(row, "score"));
            for (size_t k = 0; k < COUNT_OF(OF_PERSON); k++)
                json_object_set(row, OF_PERSON[k], json_object_get(person, OF_PERSON[k]));
        }
        output_members(out, COLUMNS, COUNT_OF(COLUMNS), prints);
    }
}

static whorl_status search_together(whorl_gallery *gallery, const arguments *args,
                                    const whorl_mark_search_options *options, output *out,
                                    whorl_error *error)
{
    int64_t marks[WHORL_MAX_TOGETHER];
    const size_t count = args->operand_count - 1;
    if (count > COUNT_OF(marks))
        return fail_usage(error, "up to %d marks are searched together", WHORL_MAX_TOGETHER);
    for (size_t i = 0; i < count; i++)
        TRY(read_number(args->operands[i + 1], "mark", &marks[i], error));
    whorl_bytes json;
    json_t *view;
    TRY(parse_view(whorl_marks_search_together(gallery, marks, count, options, &json, error), &json,
                   &view, error));
    show_people(json_object_get(view, "people"), out);
    json_decref(view);
    return WHORL_OK;
}

static whorl_status search(whorl_gallery *gallery, int64_t mark, const arguments *args, output *out,
                           whorl_error *error)
{
    const whorl_resident_options loading = resident_options(args, console_progress("Indexing"));
    whorl_mark_search_options options = {
        .extract = extract_options(args),
        .gallery = {.search = search_options(args, console_progress("Searching")),
                    .audit_log = args->audit_log}};
    TRY(whorl_resident_open(args->operands[0], &loading, &options.gallery.resident, error));
    const whorl_status status = args->operand_count > 2
                                    ? search_together(gallery, args, &options, out, error)
                                    : search_one(gallery, mark, &options, out, error);
    whorl_resident_close(options.gallery.resident);
    return status;
}

static whorl_status run_search(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(search, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_search_command = {
    .name = "mark search",
    .operands = "GALLERY MARK...",
    .summary = "List the candidates for a mark, or for one hand's",
    .description = "Searches your frozen analysis, and keeps the list with it. Several marks give\n"
                   "one list of the people likeliest to have left them all, a row for each mark.\n",
    .examples = "whorl mark search city.whorl 17 --top 5\n"
                "whorl mark search city.whorl 17 18 19\n",
    .optional = {FLAG_TOP, FLAG_POSITION, FLAG_COLLECTION, FLAG_EXHAUSTIVE, FLAG_FAST, DEVICE_FLAGS,
                 FLAG_THREADS, FLAG_GPU_MEMORY, AUDIT_FLAGS, FLAG_FORMAT},
    .run = run_search,
};
