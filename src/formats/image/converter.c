#include "formats/image/converter.h"

#include <math.h>

#include "os/child.h"
#include "os/clock.h"

enum {
    MAX_SECONDS = 300
};

/* The largest image, in colour. */
static const size_t MAX_OUTPUT = (size_t)3 * WHORL_IMAGE_MAX_SIDE * (WHORL_IMAGE_MAX_SIDE + 1);

whorl_status wh_convert(wh_converter converter, wh_conversion *convert, wh_span file,
                        whorl_input *input, whorl_error *error)
{
    WH_TRY(wh_scratch_create(&converter.folder, error));
    snprintf(converter.file, sizeof converter.file, "%s/input", converter.folder.path);
    converter.deadline = wh_steady_seconds() + MAX_SECONDS;
    whorl_status status = wh_file_write(converter.file, &file, 1, WH_FILE_PRIVATE, error);
    if (status == WHORL_OK)
        status = convert(&converter, input, error);
    wh_scratch_delete(&converter.folder);
    return status;
}

static whorl_status judge(wh_converter *converter, const char *program, whorl_status status,
                          const wh_child_outcome *outcome, whorl_error *error)
{
    if (status == WHORL_ERR_NOT_FOUND || (status == WHORL_OK && outcome->never_ran))
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "%s is read by %s, which is not on the PATH; install %s, or save the image "
                       "as PNG or TIFF at its full size",
                       converter->kind, program, converter->package);
    WH_TRY(status);
    const char *complaint = outcome->complaint;
    converter->complained = *complaint;
    if (outcome->succeeded)
        return WHORL_OK;
    complaint = *complaint ? complaint : "it stopped without saying why";
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged or unsupported %s (%s: %.*s)",
                   converter->kind, program, (int)strcspn(complaint, "\n"), complaint);
}

whorl_status wh_converter_run(wh_converter *converter, const char *const *arguments,
                              whorl_bytes *output, whorl_error *error)
{
    *output = (whorl_bytes){0};
    wh_writer gathered = {0};
    wh_child_outcome outcome;
    whorl_status status =
        wh_child_run(arguments, converter->deadline, MAX_OUTPUT, &gathered, &outcome, error);
    status = judge(converter, arguments[0], status, &outcome, error);
    if (status == WHORL_OK)
        return wh_writer_finish(&gathered, output, error);
    wh_writer_discard(&gathered);
    return status;
}

whorl_status wh_converter_list(wh_converter *converter, const char *const *arguments,
                               wh_listing_reader *read, wh_listing *listing, whorl_error *error)
{
    whorl_bytes text;
    WH_TRY(wh_converter_run(converter, arguments, &text, error));
    read(&text, listing);
    whorl_bytes_free(&text);
    return wh_check_file_totals(listing->count, 0, error);
}

whorl_status wh_check_announced(const whorl_input *input, whorl_point size, whorl_point ppi,
                                whorl_error *error)
{
    whorl_image *image;
    WH_TRY(wh_image_new((int64_t)fmin(size.x, INT32_MAX), (int64_t)fmin(size.y, INT32_MAX), &image,
                        error));
    image->ppi_x = ppi.x;
    image->ppi_y = ppi.y;
    const whorl_status status = wh_size_limit_check(wh_input_size_limit(input), image, error);
    whorl_image_free(image);
    return status;
}
