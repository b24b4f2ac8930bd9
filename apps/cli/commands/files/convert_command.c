#include <stdio.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/input/single_print.h"
#include "os/folder.h"

typedef struct conversion {
    const char *from, *to; /* paths */
    const char *format;    /* a name, or the path whose extension gives it */
    whorl_write_options options;
    output *out;
} conversion;

static conversion conversion_of(const arguments *args, output *out)
{
    const char *path = args->operands[1];
    return (conversion){args->operands[0], path, args->to ? args->to : path, write_options(args),
                        out};
}

static bool is_writable(const conversion *job, const whorl_print *print)
{
    return print->minutiae || whorl_is_transaction_format(job->format);
}

/* Takes over the bytes of `done`. */
static whorl_status save(const conversion *job, whorl_conversion done, whorl_error *error)
{
    whorl_note losses;
    done.format = job->format;
    whorl_status status =
        prefix_error(error, whorl_conversion_losses(&done, &losses, error), job->to);
    if (losses.text[0])
        output_note(job->out, job->from, losses.text);
    if (status == WHORL_OK)
        status = whorl_save_file(job->to, &done.written, error);
    whorl_bytes_free(&done.written);
    whorl_bytes_free(&done.original);
    return status;
}

static whorl_status write_image(const conversion *job, const whorl_print *print, size_t number,
                                whorl_error *error)
{
    whorl_conversion done = {.prints = print, .print_count = 1, .original_print = number};
    TRY(prefix_error(error, whorl_image_to_bytes(print->image, job->format, &done.written, error),
                     job->to));
    if (wh_is_regular_file(job->from)) /* a pipe cannot be read again */
        whorl_load_file(job->from, &done.original, NULL);
    return save(job, done, error);
}

static whorl_status write_minutiae(const conversion *job, const whorl_print *prints, size_t count,
                                   whorl_error *error)
{
    if (count == 0)
        return fail(error, WHORL_ERR_FORMAT, "%s: holds no minutiae; 'whorl extract' finds them",
                    job->from);
    whorl_bytes bytes;
    TRY(prefix_error(
        error,
        whorl_prints_to_bytes(prints, count, NULL, job->format, &job->options, &bytes, error),
        job->to));
    return save(job, (whorl_conversion){.prints = prints, .print_count = count, .written = bytes},
                error);
}

static whorl_status convert_one(whorl_probe_input *in, const arguments *args, output *out,
                                whorl_error *error)
{
    const conversion job = conversion_of(args, out);
    const whorl_print *print = &in->whole;
    if (!whorl_is_image_format(job.format)) {
        note_losses(in, job.format, args, out);
        return write_minutiae(&job, print, is_writable(&job, print) ? 1 : 0, error);
    }
    TRY(check_has_image(in, error));
    return write_image(&job, print, (size_t)args->print, error);
}

static whorl_status write_all(const conversion *job, const whorl_input *input, whorl_error *error)
{
    const size_t total = whorl_input_count(input);
    whorl_print *prints = malloc(total * sizeof *prints);
    if (!prints)
        return fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        if (is_writable(job, whorl_input_print(input, i)))
            prints[count++] = *whorl_input_print(input, i);
    if (count > 0 && count < total) {
        char note[WHORL_MESSAGE_SIZE];
        snprintf(note, sizeof note, "%zu of its %zu prints have no minutiae, and are left out",
                 total - count, total);
        output_note(job->out, job->from, note);
    }
    const whorl_status status = write_minutiae(job, prints, count, error);
    free(prints);
    return status;
}

static whorl_status convert_all(const arguments *args, output *out, whorl_error *error)
{
    const conversion job = conversion_of(args, out);
    whorl_input *input;
    TRY(read_as_stated(job.from, args, out, &input, error));
    const whorl_status status = write_all(&job, input, error);
    if (status == WHORL_OK)
        output_done(out, job.from);
    whorl_input_free(input);
    return status;
}

static bool is_any_format(const char *name_or_path)
{
    return whorl_is_image_format(name_or_path) || whorl_is_template_format(name_or_path);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_output(args, args->operands[1], is_any_format, IMAGE_FORMATS ", or " TEMPLATE_FORMATS,
                     error));
    if (args->adjust && !whorl_is_image_format(conversion_of(args, out).format))
        return fail_usage(error, "--adjust needs an output in " IMAGE_FORMATS);
    if (!args->print && !wants_auto_ppi(args) &&
        whorl_format_holds_several(conversion_of(args, out).format))
        return convert_all(args, out, error);
    whorl_overrides overrides = probe_overrides(args);
    overrides.any_size = true;
    return with_print(convert_one, overrides, args, out, error);
}

const command convert_command = {
    .name = "convert",
    .operands = "IN OUT",
    .summary = "Rewrite an image or a template in another format",
    .description =
        "Converts between image formats, or between template formats. Images become\n"
        "8-bit grey and are not resampled: --ppi changes only the resolution stated.\n"
        "Templates: iso (19794-2:2005), iso-2011, ansi (378-2004), xyt, xyt-m1, json, wht\n"
        "and an2. The first three and an2 take all of a file's prints, and from an2 to an2\n"
        "every record and field is kept. Losses are named.\n",
    .examples = "whorl convert scan.bmp scan.png --ppi 1000\n"
                "whorl convert hand.ansi hand.fmr --to iso-2011\n"
                "whorl convert lift.lffs ours.lffs --agency WVNGI0520 --field 2.010=2031-114\n"
                "whorl convert marked.xyt marked.json --from xyt-m1\n",
    .optional = {FLAG_TO, FLAG_OVERWRITE, FLAG_PRINT, FLAG_ADJUST, READ_FLAGS, TRANSACTION_FLAGS,
                 FLAG_FORMAT},
    .run = run,
};
