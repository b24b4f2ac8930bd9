#include "cli/commands/command.h"
#include "cli/input/source.h"
#include "common/evidence.h"
#include "common/json.h"
#include "common/markup_shown.h"

static const column columns[] = {
    {.name = "print", .kind = COLUMN_INTEGER},     {.name = "format", .kind = COLUMN_TEXT},
    {.name = "has_image", .kind = COLUMN_BOOLEAN}, {.name = "width", .kind = COLUMN_INTEGER},
    {.name = "height", .kind = COLUMN_INTEGER},    {.name = "ppi", .kind = COLUMN_FIXED},
    {.name = "position", .kind = COLUMN_INTEGER},  {.name = "impression", .kind = COLUMN_INTEGER},
    {.name = "minutiae", .kind = COLUMN_INTEGER},  {.name = "markup", .kind = COLUMN_TEXT},
};

static void show_rows(const whorl_input *input, output *out)
{
    output_columns(out, columns, COUNT_OF(columns));
    for (size_t i = 0; i < whorl_input_count(input); i++) {
        const whorl_print *print = whorl_input_print(input, i);
        const strbuf markup = markup_in_words(print);
        const cell row[] = {
            {.integer = (int64_t)i + 1},
            {.text = whorl_input_format(input)},
            {.boolean = print->image != NULL},
            {.integer = print->width},
            {.integer = print->height},
            {.real = print->ppi_x},
            {.integer = print->position},
            {.integer = print->impression},
            {.integer = (int64_t)print->minutia_count},
            {.text = markup.text},
        };
        output_row(out, row);
    }
}

static json_t *print_to_json(const whorl_print *print)
{
    json_t *minutiae = json_array();
    for (size_t i = 0; i < print->minutia_count; i++)
        minutiae = append_or_free(minutiae, minutia_to_json(print->minutiae[i]));
    json_t *facts = json_pack("{sb si si so so sb si si so}", "has_image", print->image != NULL,
                              "width", print->width, "height", print->height, "ppi",
                              measure_to_json(print->ppi_x), "ppi_y", measure_to_json(print->ppi_y),
                              "ppi_assumed", print->ppi_assumed, "position", print->position,
                              "impression", print->impression, "minutiae", minutiae);
    return with_markup(facts, print);
}

static void show_json(const whorl_input *input, output *out)
{
    json_t *prints = json_array();
    for (size_t i = 0; i < whorl_input_count(input); i++)
        prints = append_or_free(prints, print_to_json(whorl_input_print(input, i)));
    output_field(out, "format", json_string(whorl_input_format(input)));
    output_field(out, "prints", prints);
    output_field(out, "notes", notes_of(input));
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    const char *path = args->operands[0];
    if (wants_auto_ppi(args))
        return fail_usage(error, "inspect shows what a file states, so --ppi cannot be auto");
    whorl_input *input;
    TRY(read_as_stated(path, args, out, &input, error));
    if (args->format == FORMAT_JSON)
        show_json(input, out);
    else
        show_rows(input, out);
    output_done(out, path);
    whorl_input_free(input);
    return WHORL_OK;
}

const command inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .summary = "Show what a file holds",
    .description = "Lists the prints in FILE as the file itself gives them; nothing is extracted.\n"
                   "JSON has every minutia too: in pixels from the top left, and in degrees\n"
                   "counter-clockwise.\n",
    .examples = "whorl inspect card.tif\n"
                "whorl inspect thumb.xyt --format json\n",
    .optional = {READ_FLAGS, FLAG_FORMAT},
    .run = run,
};
