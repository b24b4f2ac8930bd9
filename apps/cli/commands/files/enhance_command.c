#include <string.h>

#include "cli/commands/command.h"
#include "cli/commands/files/enhancing.h"
#include "cli/commands/files/stages.h"
#include "common/paths.h"

static whorl_status enhance(source *in, const arguments *args, output *out, whorl_error *error)
{
    stage_writer stages;
    enhancement job = {
        .output = args->output, .stages = stages_begin(&stages, args), .threads = args->threads};
    TRY(enhance_source(in, args, &job, error));
    TRY(stages_end(&stages, error));
    if (!is_standard_output(args->output))
        enhancement_show(&job, true, out);
    return WHORL_OK;
}

static bool names_folder(const char *path)
{
    return is_folder(path) || (path[0] && path[strlen(path) - 1] == '/');
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    if (args->operand_count == 1 && !is_folder(args->operands[0]) && !names_folder(args->output)) {
        TRY(check_output(args, args->output, whorl_is_image_format, IMAGE_FORMATS, error));
        return with_source(enhance, args, out, error);
    }
    if (args->stages)
        return fail_usage(error, "--stages is for one print and one output file");
    if (args->to && !whorl_is_image_format(args->to))
        return fail_usage(error, "--to takes " IMAGE_FORMATS ", not '%s'", args->to);
    if (!names_folder(args->output) && (!args->output[0] || whorl_is_image_format(args->output)))
        return fail_usage(error, "%s: several prints need a folder as their output", args->output);
    return enhance_into_folder(args, out, error);
}

const command enhance_command = {
    .name = "enhance",
    .operands = "IN...",
    .summary = "Make a print's ridges clear",
    .description =
        "Writes the print IN as dark ridges on white, at the same size. Reports the\n"
        "distance between ridges in pixels, and the share of the image that has ridges.\n"
        "With --latent a small network finds them, unless --fast or --step is given.\n"
        "\n"
        "Given several files or a folder, it writes each under its own name into the\n"
        "folder OUT, as PNG or as --to says.\n",
    .examples = "whorl enhance faint.png -o clear.png --step 1\n"
                "whorl enhance mark.png -o clear.png --latent\n"
                "whorl enhance cards/ -o clear/ --device cuda\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_TO, FLAG_OVERWRITE, FLAG_LATENT, FLAG_STEP, FLAG_STAGES, FLAG_PRINT,
                 READ_FLAGS, FLAG_FAST, FLAG_DEVICE, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
