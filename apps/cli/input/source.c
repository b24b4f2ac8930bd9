#include "cli/input/source.h"

#include "common/console.h"
#include "common/failure.h"
#include "common/json.h"
#include "common/paths.h"

whorl_read_options probe_read_options(const arguments *args)
{
    whorl_read_options reading = read_options(args);
    reading.extracted_whole =
        !args->roi.count && !args->markup && !args->drawn_markup && !wants_auto_ppi(args);
    return reading;
}

static whorl_status read_as(source *opened, const char *path, whorl_read_options reading,
                            bool one_of_two, const arguments *args, whorl_error *error)
{
    *opened = (source){.path = path};
    TRY(whorl_read_file(path, &reading, &opened->input, error));
    return source_choose(opened, one_of_two, args, error);
}

whorl_status source_read(source *opened, const char *path, bool one_of_two, const arguments *args,
                         whorl_error *error)
{
    return read_as(opened, path, probe_read_options(args), one_of_two, args, error);
}

whorl_status source_choose(source *opened, bool one_of_two, const arguments *args,
                           whorl_error *error)
{
    const char *path = opened->path;
    const size_t count = whorl_input_count(opened->input);
    if (count > 1 && !args->print)
        return fail_usage(error, "%s: holds %zu prints; choose one with %s", path, count,
                          flag_name(args, FLAG_PRINT));
    const size_t number = args->print && (count > 1 || !one_of_two) ? (size_t)args->print : 1;
    if (number > count)
        return fail_usage(error, "%s: has no print %zu, only %zu", path, number, count);
    TRY(blame(error, exhibit_open(&opened->examined, opened->input, number - 1, args, error),
              path));
    opened->print = &opened->examined.print;
    return WHORL_OK;
}

whorl_status source_check_image(const source *opened, whorl_error *error)
{
    if (!opened->print->image)
        return fail(error, WHORL_ERR_FORMAT, "%s: holds minutiae, not an image", opened->path);
    return WHORL_OK;
}

whorl_status source_extract(source *opened, const whorl_extract_options *options,
                            whorl_error *error)
{
    return blame(error,
                 whorl_probe_input_extract(&opened->examined, options, &opened->features, error),
                 opened->path);
}

void source_note(const source *opened, const arguments *args, output *out)
{
    if (opened->input)
        output_notes(out, opened->path, notes_of(opened->input));
    if (opened->examined.markup)
        output_notes(out, args->markup, notes_of(opened->examined.markup));
}

void source_note_others(const source *opened, const char *format, const arguments *args,
                        output *out)
{
    if (opened->print->source && whorl_is_transaction_format(format) && !args->keep_others &&
        whorl_input_count(opened->input) > 1)
        output_note(out, opened->path, "its other prints are left out; --keep-others keeps them");
}

void source_close(source *opened)
{
    whorl_template_free(opened->features);
    whorl_probe_input_free(&opened->examined);
    whorl_input_free(opened->input);
}

whorl_status read_as_stated(const char *path, const arguments *args, output *out,
                            whorl_input **input, whorl_error *error)
{
    const whorl_read_options reading = read_options(args);
    TRY(whorl_read_file(path, &reading, input, error));
    output_notes(out, path, notes_of(*input));
    for (size_t i = 0; i < whorl_input_count(*input); i++)
        if (whorl_input_print(*input, i)->ppi_assumed)
            console_note_assumed_ppi(path);
    return WHORL_OK;
}

static whorl_status work_on(source_work *work, whorl_read_options reading, const arguments *args,
                            output *out, whorl_error *error)
{
    source in;
    whorl_status status = read_as(&in, args->operands[0], reading, false, args, error);
    source_note(&in, args, out);
    if (status == WHORL_OK)
        status = work(&in, args, out, error);
    note_resolution(out, in.path, &in.examined.resolution);
    if (status == WHORL_OK)
        output_done(out, in.path);
    source_close(&in);
    return status;
}

whorl_status with_source(source_work *work, const arguments *args, output *out, whorl_error *error)
{
    return work_on(work, probe_read_options(args), args, out, error);
}

whorl_status with_any_source(source_work *work, const arguments *args, output *out,
                             whorl_error *error)
{
    return work_on(work, read_options(args), args, out, error);
}

whorl_status check_output(const arguments *args, const char *path, bool (*known)(const char *),
                          const char *wanted, whorl_error *error)
{
    if (args->to && !known(args->to))
        return fail_usage(error, "--to takes %s, not '%s'", wanted, args->to);
    if (!args->to && !known(path))
        return fail_usage(error, "%s: the extension, or --to, must name %s", path, wanted);
    TRY(check_not_markup(path, args, error));
    TRY(check_not_input(path, args->operands[0], error));
    return check_overwrite(path, args->overwrite, error);
}
