#include "formats/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/input.h"
#include "image/original.h"

whorl_status whorl_save_file(const char *path, const whorl_bytes *bytes, whorl_error *error)
{
    return wh_file_write(path, &(wh_span){bytes->data, bytes->size}, 1, WH_FILE_ORDINARY, error);
}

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

static whorl_status hand_over(wh_writer *out, whorl_status encoded, whorl_bytes *bytes,
                              whorl_error *error)
{
    *bytes = (whorl_bytes){0};
    if (encoded == WHORL_OK)
        return wh_writer_finish(out, bytes, error);
    wh_writer_discard(out);
    return encoded;
}

static whorl_status encode_image(const whorl_image *image, const char *format, wh_writer *out,
                                 whorl_error *error)
{
    const wh_format *chosen;
    WH_TRY(wh_format_named(format, WH_WRITE_IMAGE, &chosen, error));
    const whorl_raster raster = wh_image_samples(image);
    return chosen->write_image ? chosen->write_image(image, out, error)
                               : chosen->write_raster(&raster, out, error);
}

whorl_status whorl_write_image(const whorl_image *image, const char *path, const char *format,
                               whorl_error *error)
{
    wh_writer out = {0};
    return wh_save(&out, encode_image(image, format ? format : path, &out, error), path, error);
}

whorl_status whorl_image_to_bytes(const whorl_image *image, const char *format, whorl_bytes *bytes,
                                  whorl_error *error)
{
    wh_writer out = {0};
    return hand_over(&out, encode_image(image, format, &out, error), bytes, error);
}

static whorl_status check_minutiae(const whorl_print *print, const wh_format *chosen,
                                   whorl_error *error)
{
    /* A transaction is worth writing for its image and the rest of its markup. */
    const bool pictured = print->image && strcmp(chosen->name, "an2") == 0;
    if (print->minutia_count ? !print->minutiae : !pictured)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there are no minutiae to write");
    for (size_t i = 0; i < print->minutia_count; i++)
        if (!isfinite(print->minutiae[i].x + print->minutiae[i].y + print->minutiae[i].angle))
            return wh_fail(error, WHORL_ERR_ARGUMENT, "minutia %zu is not finite", i + 1);
    WH_TRY(wh_check_ppi(print->ppi_x, error));
    return wh_check_ppi(print->ppi_y, error);
}

static whorl_status encode_views(const whorl_print *prints, size_t count, const char *format,
                                 wh_writer *out, whorl_error *error)
{
    const wh_format *chosen;
    WH_TRY(wh_format_named(format, WH_WRITE_MINUTIAE, &chosen, error));
    if (count == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there are no prints to write");
    if (count > 1 && !chosen->write_views)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s holds one print, not %zu", chosen->name,
                       count);
    for (size_t i = 0; i < count; i++)
        WH_TRY(check_minutiae(&prints[i], chosen, error));
    return chosen->write_views ? chosen->write_views(prints, count, out, error)
                               : chosen->write_minutiae(prints, out, error);
}

whorl_status whorl_write_views(const whorl_print *prints, size_t count, const char *path,
                               const char *format, whorl_error *error)
{
    wh_writer out = {0};
    const whorl_status status = encode_views(prints, count, format ? format : path, &out, error);
    return wh_save(&out, status, path, error);
}

whorl_status whorl_views_to_bytes(const whorl_print *prints, size_t count, const char *format,
                                  whorl_bytes *bytes, whorl_error *error)
{
    wh_writer out = {0};
    return hand_over(&out, encode_views(prints, count, format, &out, error), bytes, error);
}

whorl_status whorl_write_minutiae(const whorl_print *print, const char *path, const char *format,
                                  whorl_error *error)
{
    return whorl_write_views(print, 1, path, format, error);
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

whorl_status whorl_template_to_bytes(const whorl_template *features, const char *format,
                                     whorl_bytes *bytes, whorl_error *error)
{
    *bytes = (whorl_bytes){0};
    whorl_print print;
    WH_TRY(wh_print_of_template(features, &print, error));
    const whorl_status status = whorl_views_to_bytes(&print, 1, format, bytes, error);
    free((void *)print.minutiae);
    return status;
}

/* The template's minutiae and frame, with everything else from the print. */
static whorl_status encode_print(const whorl_print *print, const whorl_template *features,
                                 const char *format, wh_writer *out, whorl_error *error)
{
    whorl_print found, both = *print;
    WH_TRY(wh_print_of_template(features, &found, error));
    both.minutiae = found.minutiae;
    both.minutia_count = found.minutia_count;
    both.width = found.width;
    both.height = found.height;
    both.ppi_x = found.ppi_x;
    both.ppi_y = found.ppi_y;
    both.features = features;
    const whorl_status status = encode_views(&both, 1, format, out, error);
    free((void *)found.minutiae);
    return status;
}

whorl_status whorl_write_print(const whorl_print *print, const whorl_template *features,
                               const char *path, const char *format, whorl_error *error)
{
    wh_writer out = {0};
    const whorl_status status = encode_print(print, features, format ? format : path, &out, error);
    return wh_save(&out, status, path, error);
}

whorl_status whorl_print_to_bytes(const whorl_print *print, const whorl_template *features,
                                  const char *format, whorl_bytes *bytes, whorl_error *error)
{
    wh_writer out = {0};
    return hand_over(&out, encode_print(print, features, format, &out, error), bytes, error);
}
