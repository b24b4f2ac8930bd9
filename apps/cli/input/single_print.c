#include "cli/input/single_print.h"

#include "cli/input/notes.h"
#include "common/console.h"
#include "common/json.h"
#include "common/options.h"
#include "common/paths.h"

whorl_status with_print(print_work *work, whorl_overrides overrides, const arguments *args,
                        output *out, whorl_error *error)
{
    whorl_probe_input in;
    whorl_status status = whorl_probe_input_read(args->operands[0], &overrides, &in, error);
    if (status == WHORL_OK)
        status = work(&in, args, out, error);
    note_probe(out, &in);
    if (status == WHORL_OK)
        output_done(out, in.file.name);
    whorl_probe_input_free(&in);
    return status;
}

void note_losses(const whorl_probe_input *in, const char *format, const arguments *args,
                 output *out)
{
    const whorl_write_options options = write_options(args);
    whorl_note loss;
    for (size_t i = 0; whorl_probe_input_loss(in, format, &options, i, &loss); i++)
        output_note(out, in->file.name, loss.text);
}

whorl_status read_as_stated(const char *path, const arguments *args, output *out,
                            whorl_input **input, whorl_error *error)
{
    const whorl_read_options reading = read_options(args);
    TRY(whorl_read_file(path, &reading, input, error));
    const whorl_status status = whorl_input_split_cards(*input, error);
    if (status != WHORL_OK) {
        whorl_input_free(*input);
        return prefix_error(error, status, path);
    }
    output_notes(out, path, notes_of(*input));
    for (size_t i = 0; i < whorl_input_count(*input); i++)
        if (whorl_input_print(*input, i)->ppi_assumed)
            console_note_assumed_ppi(path);
    return WHORL_OK;
}

whorl_status check_output(const arguments *args, const char *path, bool (*known)(const char *),
                          const char *formats, whorl_error *error)
{
    if (args->to && !known(args->to))
        return fail_usage(error, "--to takes %s, not '%s'", formats, args->to);
    if (!args->to && !known(path))
        return fail_usage(error, "%s: the extension, or --to, must name %s", path, formats);
    TRY(check_not_input(path, args->markup, error));
    TRY(check_not_input(path, args->operands[0], error));
    return check_overwrite(path, args->overwrite, error);
}
