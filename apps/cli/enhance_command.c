#include "command.h"
#include "paths.h"
#include "source.h"
#include "stages.h"

static const column columns[] = {
    {.name = "output", .kind = COLUMN_TEXT},
    {.name = "period", .kind = COLUMN_FIXED, .decimals = 1},
    {.name = "foreground", .kind = COLUMN_FIXED, .decimals = 2},
};

static whorl_status enhance(source *in, const arguments *args, output *out, whorl_error *error)
{
    if (!in->print->image)
        return fail(error, WHORL_ERR_FORMAT, "%s: holds minutiae, not an image", in->path);
    stage_writer stages;
    const whorl_enhance_options options = {
        .step = args->step,
        .latent = args->latent,
        .threads = args->threads,
        .front_end = chosen_front_end(args),
        .device = args->device,
        .stages = stages_begin(&stages, args),
    };
    whorl_image *enhanced;
    whorl_enhance_info info;
    TRY(blame(error, whorl_enhance(in->print->image, &options, &enhanced, &info, error), in->path));
    const whorl_status written = whorl_write_image(enhanced, args->output, args->to, error);
    whorl_image_free(enhanced);
    TRY(written);
    TRY(stages_end(&stages, error));

    if (!is_standard_output(args->output))
        output_record(
            out, columns, COUNT_OF(columns),
            (cell[]){{.text = args->output}, {.real = info.period}, {.real = info.foreground}});
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_output(args, args->output, whorl_is_image_format, IMAGE_FORMATS, error));
    return with_source(enhance, args, out, error);
}

const command enhance_command = {
    .name = "enhance",
    .operands = "IN",
    .summary = "Make a print's ridges clear",
    .description =
        "Writes the print IN as dark ridges on white, at the same size. Reports the\n"
        "distance between ridges in pixels, and the share of the image that has ridges.\n"
        "With --latent a small network finds them, unless --fast or --step is given.\n",
    .examples = "whorl enhance faint.png -o clear.png --step 1\n"
                "whorl enhance mark.png -o clear.png --latent\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_TO, FLAG_LATENT, FLAG_STEP, FLAG_STAGES, FLAG_PRINT, FLAG_PPI, FLAG_FAST,
                 FLAG_DEVICE, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
