#include "formats/output.h"

#include <math.h>
#include <stdlib.h>

#include "formats/input.h"
#include "image/original.h"

whorl_status wh_save(wh_writer *out, whorl_status encoded, const char *path, whorl_error *error)
{
    if (encoded == WHORL_OK && out->failed)
        encoded = wh_fail_memory(error);
    const wh_span content = {out->data, out->size};
    const whorl_status status = encoded == WHORL_OK
                                    ? wh_file_write(path, &content, 1, WH_FILE_ORDINARY, error)
                                    : wh_blame(error, encoded, path);
    wh_writer_discard(out);
    return status;
}

whorl_status whorl_write_image(const whorl_image *image, const char *path, const char *format,
                               whorl_error *error)
{
    const wh_format *chosen;
    const whorl_raster raster = wh_image_samples(image);
    wh_writer out = {0};
    whorl_status status = wh_format_named(format ? format : path, WH_WRITE_IMAGE, &chosen, error);
    if (status == WHORL_OK)
        status = chosen->write_image ? chosen->write_image(image, &out, error)
                                     : chosen->write_raster(&raster, &out, error);
    return wh_save(&out, status, path, error);
}

static whorl_status check_minutiae(const whorl_print *print, whorl_error *error)
{
    if (!print->minutiae || print->minutia_count == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there are no minutiae to write");
    for (size_t i = 0; i < print->minutia_count; i++)
        if (!isfinite(print->minutiae[i].x + print->minutiae[i].y + print->minutiae[i].angle))
            return wh_fail(error, WHORL_ERR_ARGUMENT, "minutia %zu is not finite", i + 1);
    WH_TRY(wh_check_ppi(print->ppi_x, error));
    return wh_check_ppi(print->ppi_y, error);
}

whorl_status whorl_write_minutiae(const whorl_print *print, const char *path, const char *format,
                                  whorl_error *error)
{
    const wh_format *chosen;
    wh_writer out = {0};
    whorl_status status =
        wh_format_named(format ? format : path, WH_WRITE_MINUTIAE, &chosen, error);
    if (status == WHORL_OK)
        status = check_minutiae(print, error);
    if (status == WHORL_OK)
        status = chosen->write_minutiae(print, &out, error);
    return wh_save(&out, status, path, error);
}

whorl_status whorl_write_template(const whorl_template *features, const char *path,
                                  const char *format, whorl_error *error)
{
    whorl_print print;
    WH_TRY(wh_print_of_template(features, &print, error));
    const whorl_status status = whorl_write_minutiae(&print, path, format, error);
    free((void *)print.minutiae);
    return status;
}
