/* The commands that list, show, open, change and erase cases. */
#include "cli/commands/casework/casework.h"

static const column CASE_COLUMNS[] = {
    {.name = "case"},
    {.name = "title"},
    {.name = "owner"},
    {.name = "state"},
    {.name = "opened"},
    {.name = "marks", .kind = COLUMN_INTEGER},
    {.name = "waiting_hits", .kind = COLUMN_INTEGER},
    {.name = "reviews", .kind = COLUMN_INTEGER},
};

static whorl_status list_cases(whorl_gallery *gallery, const arguments *args, output *out,
                               whorl_error *error)
{
    const paged_list cases = {whorl_case_list, "cases", CASE_COLUMNS, COUNT_OF(CASE_COLUMNS)};
    return output_pages(gallery, &cases, args, out, error);
}

static whorl_status run_list(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(list_cases, WHORL_GALLERY_READ, args, out, error);
}

const command case_list_command = {
    .name = "case list",
    .operands = "GALLERY",
    .summary = "List or find cases, newest first",
    .description =
        "'reviews' counts the verifications and disputes that wait. --since and --until\n"
        "go by when a case was opened.\n",
    .examples = "whorl case list city.whorl --find burglary --state open\n",
    .optional = {FLAG_FIND, FLAG_OWNER, FLAG_STATE, FLAG_SINCE, FLAG_UNTIL, FLAG_FORMAT},
    .run = run_list,
};

static whorl_status show_case(whorl_gallery *gallery, const arguments *args, output *out,
                              whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "mark", .kind = COLUMN_INTEGER},
        {.name = "exhibit"},
        {.name = "name"},
        {.name = "state"},
        {.name = "registered", .kind = COLUMN_BOOLEAN},
        {.name = "waiting_hits", .kind = COLUMN_INTEGER},
        {.name = "marked_by"},
    };
    int64_t number;
    whorl_bytes json;
    json_t *view;
    TRY(whorl_case_find(gallery, args->operands[1], &number, error));
    TRY(parse_view(whorl_case_describe(gallery, number, &json, error), &json, &view, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    const json_t *exhibits = json_object_get(view, "exhibits");
    for (size_t i = 0; i < json_array_size(exhibits); i++) {
        const json_t *images = json_object_get(json_array_get(exhibits, i), "images");
        for (size_t j = 0; j < json_array_size(images); j++)
            output_members(out, COLUMNS, COUNT_OF(COLUMNS),
                           json_object_get(json_array_get(images, j), "marks"));
    }
    output_field(out, "case", view);
    return WHORL_OK;
}

static whorl_status run_show(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(show_case, WHORL_GALLERY_READ, args, out, error);
}

const command case_show_command = {
    .name = "case show",
    .operands = "GALLERY CASE",
    .summary = "List a case's marks, and how far each has come",
    .description = "With --format json, 'case' also has its exhibits, images and issued reports.\n",
    .examples = "whorl case show city.whorl 2031-114\n",
    .optional = {FLAG_FORMAT},
    .run = run_show,
};

static whorl_status tell(const arguments *args, const char *outcome, output *out)
{
    static const column COLUMNS[] = {{.name = "case"}, {.name = "outcome"}};
    output_record(out, COLUMNS, COUNT_OF(COLUMNS),
                  (cell[]){{.text = args->operands[1]}, {.text = outcome}});
    return WHORL_OK;
}

static whorl_case_details details_of(const arguments *args)
{
    return (whorl_case_details){
        .title = args->title, .note = args->note, .owner = args->owner, .state = args->state};
}

static whorl_status add_case(whorl_gallery *gallery, const arguments *args, output *out,
                             whorl_error *error)
{
    const whorl_case_details details = details_of(args);
    TRY(whorl_case_add(gallery, args->operands[1], &details, &(int64_t){0}, error));
    return tell(args, "added", out);
}

static whorl_status run_add(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(add_case, WHORL_GALLERY_WRITE, args, out, error);
}

const command case_add_command = {
    .name = "case add",
    .operands = "GALLERY CASE",
    .summary = "Open a case",
    .description = "CASE is the laboratory's own number for it. It is the actor's, unless --owner\n"
                   "says otherwise.\n",
    .examples = "whorl case add city.whorl 2031-114 --title Burglary --owner \"A. Jones\"\n",
    .optional = {FLAG_TITLE, FLAG_OWNER, FLAG_NOTE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_add,
};

static whorl_status update_case(whorl_gallery *gallery, const arguments *args, output *out,
                                whorl_error *error)
{
    const whorl_case_details details = details_of(args);
    int64_t number;
    TRY(whorl_case_find(gallery, args->operands[1], &number, error));
    TRY(whorl_case_update(gallery, number, &details, error));
    return tell(args, "updated", out);
}

static whorl_status run_update(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(update_case, WHORL_GALLERY_WRITE, args, out, error);
}

const command case_update_command = {
    .name = "case update",
    .operands = "GALLERY CASE",
    .summary = "Hand over, close or reopen a case",
    .description = "The latents of a closed case are still searched.\n",
    .examples = "whorl case update city.whorl 2031-114 --state closed\n",
    .optional = {FLAG_TITLE, FLAG_OWNER, FLAG_STATE, FLAG_NOTE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_update,
};

static whorl_status erase_case(whorl_gallery *gallery, const arguments *args, output *out,
                               whorl_error *error)
{
    int64_t number;
    TRY(whorl_case_find(gallery, args->operands[1], &number, error));
    TRY(whorl_case_remove(gallery, number, error));
    return tell(args, "removed", out);
}

static whorl_status run_remove(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(erase_case, WHORL_GALLERY_WRITE, args, out, error);
}

const command case_remove_command = {
    .name = "case remove",
    .operands = "GALLERY CASE",
    .summary = "Erase a case",
    .description = "Erases its images, marks, analyses, pairs, notes and reports, for good. The\n"
                   "conclusions and their examiners' names stay on record.\n",
    .examples = "whorl case remove city.whorl 2031-114\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_remove,
};
