#include "command.h"
#include "source.h"

static whorl_status convert(source *in, const arguments *args, output *out, whorl_error *error)
{
    (void)out;
    const char *path = args->operands[1];
    if (whorl_is_image_format(args->to ? args->to : path)) {
        if (!in->print->image)
            return fail(error, WHORL_ERR_FORMAT, "%s: holds minutiae, not an image", in->path);
        return whorl_write_image(in->print->image, path, args->to, error);
    }
    if (!in->print->minutiae)
        return fail(error, WHORL_ERR_FORMAT, "%s: holds no minutiae; 'whorl extract' finds them",
                    in->path);
    return whorl_write_minutiae(in->print, path, args->to, error);
}

static bool is_any_format(const char *name_or_path)
{
    return whorl_is_image_format(name_or_path) || whorl_is_template_format(name_or_path);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_output(args, args->operands[1], is_any_format, IMAGE_FORMATS ", or " TEMPLATE_FORMATS,
                     error));
    return with_source(convert, args, out, error);
}

const command convert_command = {
    .name = "convert",
    .operands = "IN OUT",
    .summary = "Rewrite an image or a template in another format",
    .description = "Converts between image formats, or between template formats. Images become\n"
                   "8-bit grey and are not resampled: --ppi changes only the resolution stated.\n",
    .examples = "whorl convert scan.bmp scan.png --ppi 1000\n"
                "whorl convert marked.xyt marked.json\n",
    .optional = {FLAG_TO, FLAG_PRINT, READ_FLAGS, FLAG_FORMAT},
    .run = run,
};
