#include "cli/commands/command.h"
#include "cli/commands/files/stages.h"
#include "cli/input/notes.h"
#include "cli/input/single_print.h"
#include "common/paths.h"
#include "common/strbuf.h"

static const column columns[] = {
    {.name = "output", .kind = COLUMN_TEXT},
    {.name = "minutiae", .kind = COLUMN_INTEGER},
    {.name = "quality", .kind = COLUMN_INTEGER},
};

static const column mark_columns[] = {
    {.name = "mark", .kind = COLUMN_INTEGER},
    {.name = "minutiae", .kind = COLUMN_INTEGER},
    {.name = "quality", .kind = COLUMN_INTEGER},
    {.name = "outline", .kind = COLUMN_TEXT},
};

/* Each outline is written as --roi takes it. */
static void show_marks(const whorl_found_marks *marks, output *out)
{
    strbuf outlines[WHORL_MAX_FOUND_MARKS] = {0};
    cell cells[WHORL_MAX_FOUND_MARKS * COUNT_OF(mark_columns)], *next = cells;
    for (size_t i = 0; i < marks->count; i++) {
        const whorl_found_mark *mark = &marks->items[i];
        for (size_t k = 0; k < mark->corner_count; k++)
            strbuf_add(&outlines[i], ",", "%.0f,%.0f", mark->corners[k].x, mark->corners[k].y);
        (next++)->integer = (int64_t)i + 1;
        (next++)->integer = (int64_t)mark->minutia_count;
        (next++)->integer = mark->quality;
        (next++)->text = outlines[i].text;
    }
    output_table(out, "marks", mark_columns, COUNT_OF(mark_columns), cells, marks->count);
}

static void show_result(const whorl_probe_input *in, const arguments *args, output *out)
{
    const size_t minutiae = whorl_template_describe(in->features).minutia_count;
    output_record(
        out, columns, COUNT_OF(columns),
        (cell[]){{.text = args->output}, {.integer = (int64_t)minutiae}, {.integer = in->quality}});
    if (args->format == FORMAT_JSON)
        output_field(out, "marks", found_marks_to_json(&in->marks));
    else
        show_marks(&in->marks, out);
}

static whorl_status write_overlay(const whorl_probe_input *in, const arguments *args,
                                  whorl_error *error)
{
    if (is_same_file(args->overlay, args->output))
        return fail_usage(error, "%s: cannot be both the template and the overlay", args->overlay);
    return whorl_draw_overlay(in->print.image, in->features, args->overlay, error);
}

static whorl_status write_result(const whorl_probe_input *in, const arguments *args, output *out,
                                 whorl_error *error)
{
    whorl_print print = in->print;
    const int_list *given = &args->positions;
    if (given->count > WHORL_MAX_POSITIONS)
        return fail_usage(error, "--position takes at most %d positions here", WHORL_MAX_POSITIONS);
    if (given->count) {
        print.position = given->count == 1 ? given->items[0] : WHORL_POSITION_UNKNOWN;
        print.candidates.count = given->count == 1 ? 0 : given->count;
        for (size_t i = 0; i < print.candidates.count; i++)
            print.candidates.items[i] = given->items[i];
    }
    const char *format = args->to ? args->to : args->output;
    const whorl_write_options options = write_options(args);
    whorl_bytes bytes;
    TRY(prefix_error(
        error, whorl_prints_to_bytes(&print, 1, in->features, format, &options, &bytes, error),
        args->output));
    note_losses(in, format, args, out);
    const whorl_status status = whorl_save_file(args->output, &bytes, error);
    whorl_bytes_free(&bytes);
    return status;
}

static whorl_status extract(whorl_probe_input *in, const arguments *args, output *out,
                            whorl_error *error)
{
    note_markup(out, in, FOR_EXTRACTING, false);
    stage_writer stages;
    whorl_extract_options options = extract_options(args);
    options.stages = stages_begin(&stages, args);
    TRY(whorl_probe_input_extract(in, &options, error));
    TRY(write_result(in, args, out, error));
    if (args->overlay)
        TRY(write_overlay(in, args, error));
    TRY(stages_end(&stages, error));
    if (!is_standard_output(args->output))
        show_result(in, args, out);
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_output(args, args->output, whorl_is_template_format, TEMPLATE_FORMATS, error));
    TRY(check_not_input(args->overlay, args->operands[0], error));
    TRY(check_not_input(args->overlay, args->markup, error));
    TRY(check_overwrite(args->overlay, args->overwrite, error));
    return with_print(extract, probe_overrides(args), args, out, error);
}

const command extract_command = {
    .name = "extract",
    .operands = "IN",
    .summary = "Find a print's minutiae and save them as a template",
    .description =
        "Finds the minutiae of the print IN and writes them to OUT, in IN's own pixels.\n"
        "A small network finds the ridges, unless --fast or --step is given.\n"
        "A print without usable ridges is refused; --stages then shows how far it got.\n"
        "A latent's separate marks are listed, best first, with outlines for --roi.\n"
        "An .an2, .lffs or .ebts file also gets the image, and the region, orientation,\n"
        "reversal and position that you give. If IN is such a file, the rest is kept.\n",
    .examples = "whorl extract thumb.png -o thumb.json --overlay minutiae.png\n"
                "whorl extract mark.tif -o mark.xyt --latent --ppi 1000 --stages steps/\n"
                "whorl extract lift.png -o lift.lffs --latent --orientation 20 --position 2,7\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_TO, FLAG_OVERWRITE, FLAG_LATENT, IMAGE_FLAGS, FLAG_ORIENTATION, FLAG_MIRRORED,
                 FLAG_POSITION, FLAG_OVERLAY, FLAG_STAGES, FLAG_STEP, FLAG_PRINT, READ_FLAGS,
                 TRANSACTION_FLAGS, FLAG_FAST, DEVICE_FLAGS, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
