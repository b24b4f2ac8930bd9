#include "formats/output.h"

#include <math.h>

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
                                    : wh_error_prefix(error, encoded, path);
    wh_writer_discard(out);
    return status;
}

whorl_status wh_hand_over(wh_writer *out, whorl_status encoded, whorl_bytes *bytes,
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
    return wh_hand_over(&out, encode_image(image, format, &out, error), bytes, error);
}

static whorl_status check_minutiae(const whorl_print *print, const wh_format *chosen,
                                   whorl_error *error)
{
    /* A transaction is worth writing for its image and the rest of its markup. */
    const bool pictured = print->image && chosen->write_transaction;
    if (print->minutia_count ? !print->minutiae : !pictured)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there are no minutiae to write");
    for (size_t i = 0; i < print->minutia_count; i++)
        if (!isfinite(print->minutiae[i].x + print->minutiae[i].y + print->minutiae[i].angle))
            return wh_fail(error, WHORL_ERR_ARGUMENT, "minutia %zu is not finite", i + 1);
    WH_TRY(whorl_print_check_reading(print, error));
    WH_TRY(wh_check_ppi(print->ppi_x, error));
    return wh_check_ppi(print->ppi_y, error);
}

static whorl_status encode_prints(const whorl_print *prints, size_t count, const char *format,
                                  const whorl_write_options *options, wh_writer *out,
                                  whorl_error *error)
{
    const wh_format *chosen;
    WH_TRY(wh_format_named(format, WH_WRITE_MINUTIAE, &chosen, error));
    if (count == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there are no prints to write");
    if (count > 1 && chosen->write_minutiae)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s holds one print, not %zu", chosen->name,
                       count);
    for (size_t i = 0; i < count; i++)
        WH_TRY(check_minutiae(&prints[i], chosen, error));
    if (chosen->write_transaction)
        return chosen->write_transaction(prints, count, options, out, error);
    if (options->agency || options->destination || options->captured || options->field_count ||
        options->keep_others)
        return wh_fail(
            error, WHORL_ERR_ARGUMENT,
            "only an2 holds an agency, a date, fields or a file's other prints, and this is %s",
            chosen->name);
    return chosen->write_views ? chosen->write_views(prints, count, out, error)
                               : chosen->write_minutiae(prints, out, error);
}

whorl_status wh_encode_prints(const whorl_print *prints, size_t count, const char *format,
                              const whorl_write_options *options, whorl_bytes *bytes,
                              whorl_error *error)
{
    const whorl_write_options given = options ? *options : (whorl_write_options){0};
    wh_writer out = {0};
    return wh_hand_over(&out, encode_prints(prints, count, format, &given, &out, error), bytes,
                        error);
}
