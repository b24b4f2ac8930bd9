#include "cli/commands/command.h"
#include "cli/input/single_print.h"
#include "common/json.h"
#include "common/strbuf.h"

static const column columns[] = {
    {.name = "print", .kind = COLUMN_INTEGER},     {.name = "format", .kind = COLUMN_TEXT},
    {.name = "has_image", .kind = COLUMN_BOOLEAN}, {.name = "width", .kind = COLUMN_INTEGER},
    {.name = "height", .kind = COLUMN_INTEGER},    {.name = "ppi", .kind = COLUMN_FIXED},
    {.name = "position", .kind = COLUMN_INTEGER},  {.name = "impression", .kind = COLUMN_INTEGER},
    {.name = "minutiae", .kind = COLUMN_INTEGER},  {.name = "markup", .kind = COLUMN_TEXT},
};

static json_t *region_to_json(const whorl_region *region)
{
    json_t *corners = json_array();
    for (size_t i = 0; i < region->corner_count; i++)
        corners = append_or_free(corners, json_pack("[o o]", measure_to_json(region->corners[i].x),
                                                    measure_to_json(region->corners[i].y)));
    return corners;
}

static json_t *boxes_to_json(const whorl_print *print)
{
    json_t *boxes = json_array();
    for (const whorl_finger_box *box = print->boxes; box < print->boxes + print->box_count; box++)
        boxes = append_or_free(boxes, json_pack("{si si si si si}", "position", box->position,
                                                "left", box->left, "top", box->top, "right",
                                                box->right, "bottom", box->bottom));
    return boxes;
}

static json_t *with_markup(json_t *object, const whorl_print *print)
{
    json_t *markup = json_pack(
        "{sb so sb so ss so so so}", "latent", print->latent, "region",
        region_to_json(&print->region), "light_ridges", print->light_ridges, "orientation",
        orientation_to_json(&print->orientation), "mirrored", REVERSAL_NAMES[print->reversal],
        "candidate_positions", positions_to_json(&print->candidates), "finger_boxes",
        boxes_to_json(print), "missing_fingers", positions_to_json(&print->missing));
    return merge_or_free(object, markup);
}

static void add_positions(strbuf *words, const char *name, const whorl_positions *positions)
{
    if (positions->count)
        strbuf_add(words, "; ", "%s", name);
    for (size_t i = 0; i < positions->count; i++)
        strbuf_add(words, i ? "," : " ", "%d", positions->items[i]);
}

static strbuf markup_in_words(const whorl_print *print)
{
    strbuf words = {""};
    if (print->latent)
        strbuf_add(&words, "; ", "latent");
    if (print->region.corner_count)
        strbuf_add(&words, "; ", "region");
    if (print->light_ridges)
        strbuf_add(&words, "; ", "light ridges");
    if (print->orientation.known)
        strbuf_add(&words, "; ", "orientation %g +-%g", print->orientation.degrees,
                   print->orientation.uncertainty);
    if (print->reversal != WHORL_REVERSED_NO)
        strbuf_add(&words, "; ", "%smirrored",
                   print->reversal == WHORL_REVERSED_MAYBE ? "perhaps " : "");
    add_positions(&words, "positions", &print->candidates);
    if (print->box_count)
        strbuf_add(&words, "; ", "%zu finger boxes", print->box_count);
    add_positions(&words, "missing", &print->missing);
    return words;
}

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
