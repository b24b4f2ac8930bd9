/* Saving prints and templates: what goes into the file, whatever its format. */
#include <stdlib.h>

#include "base/numeric.h"
#include "formats/input.h"
#include "formats/output.h"
#include "whorl/slap.h"

static whorl_finger_box box_around(const whorl_slap_finger *finger)
{
    whorl_finger_box box = {.position = finger->position, .left = INT32_MAX, .top = INT32_MAX};
    for (size_t i = 0; i < finger->outline.corner_count; i++) {
        const int x = (int)finger->outline.corners[i].x, y = (int)finger->outline.corners[i].y;
        box = (whorl_finger_box){box.position, wh_min(box.left, x), wh_min(box.top, y),
                                 wh_max(box.right, x), wh_max(box.bottom, y)};
    }
    return box;
}

/* ANSI/NIST-ITL demands the boxes of a slap's fingers. */
static whorl_status add_boxes(whorl_print *print, whorl_error *error)
{
    if (!print->image || !whorl_is_slap(print->position) || print->box_count || print->latent)
        return WHORL_OK;
    whorl_slap slap;
    if (whorl_split_slap(print, &slap, NULL) == WHORL_ERR_MEMORY)
        return wh_fail_memory(error);
    for (; print->box_count < slap.count; print->box_count++)
        print->boxes[print->box_count] = box_around(&slap.fingers[print->box_count]);
    return WHORL_OK;
}

static whorl_status encode(const whorl_print *prints, size_t count, const char *format,
                           const whorl_write_options *options, whorl_bytes *bytes,
                           whorl_error *error)
{
    if (!whorl_is_transaction_format(format))
        return wh_encode_prints(prints, count, format, options, bytes, error);
    whorl_print *boxed = calloc(count + 1, sizeof *boxed);
    whorl_status status = boxed ? WHORL_OK : wh_fail_memory(error);
    for (size_t i = 0; i < count && status == WHORL_OK; i++) {
        boxed[i] = prints[i];
        status = add_boxes(&boxed[i], error);
    }
    if (status == WHORL_OK)
        status = wh_encode_prints(boxed, count, format, options, bytes, error);
    free(boxed);
    return status;
}

/* The template's minutiae and frame, with everything else from the print. A transaction keeps an
 * examiner's minutiae as they were given, since the template has rounded them. */
static whorl_print with_template(whorl_print print, const whorl_print *found, const char *format)
{
    const whorl_origin origin = whorl_template_describe(found->features).origin;
    const bool given = origin != WHORL_ORIGIN_EXTRACTED && print.minutia_count;
    print.automatic |= origin == WHORL_ORIGIN_EXTRACTED;
    print.features = found->features;
    if (given && whorl_is_transaction_format(format))
        return print;
    print.minutiae = found->minutiae;
    print.minutia_count = found->minutia_count;
    print.width = found->width;
    print.height = found->height;
    print.ppi_x = found->ppi_x;
    print.ppi_y = found->ppi_y;
    return print;
}

whorl_status whorl_prints_to_bytes(const whorl_print *prints, size_t count,
                                   const whorl_template *features, const char *format,
                                   const whorl_write_options *options, whorl_bytes *bytes,
                                   whorl_error *error)
{
    *bytes = (whorl_bytes){0};
    if (!features)
        return encode(prints, count, format, options, bytes, error);
    if (count != 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a template goes with one print, not %zu", count);
    whorl_print found;
    WH_TRY(wh_print_of_template(features, &found, error));
    const whorl_print both = with_template(*prints, &found, format);
    const whorl_status status = encode(&both, 1, format, options, bytes, error);
    free((void *)found.minutiae);
    return status;
}

static whorl_status write_prints(const whorl_print *prints, size_t count,
                                 const whorl_template *features, const char *path,
                                 const char *format, whorl_error *error)
{
    whorl_bytes bytes;
    const whorl_status encoded =
        whorl_prints_to_bytes(prints, count, features, format ? format : path, NULL, &bytes, error);
    WH_TRY(wh_error_prefix(error, encoded, path));
    const whorl_status status = whorl_save_file(path, &bytes, error);
    whorl_bytes_free(&bytes);
    return status;
}

static const whorl_print NO_PRINT = {.impression = WHORL_IMPRESSION_UNKNOWN};

whorl_status whorl_write_views(const whorl_print *prints, size_t count, const char *path,
                               const char *format, whorl_error *error)
{
    return write_prints(prints, count, NULL, path, format, error);
}

whorl_status whorl_write_minutiae(const whorl_print *print, const char *path, const char *format,
                                  whorl_error *error)
{
    return write_prints(print, 1, NULL, path, format, error);
}

whorl_status whorl_write_template(const whorl_template *features, const char *path,
                                  const char *format, whorl_error *error)
{
    return write_prints(&NO_PRINT, 1, features, path, format, error);
}

whorl_status whorl_write_print(const whorl_print *print, const whorl_template *features,
                               const char *path, const char *format, whorl_error *error)
{
    return write_prints(print, 1, features, path, format, error);
}

whorl_status whorl_views_to_bytes(const whorl_print *prints, size_t count, const char *format,
                                  whorl_bytes *bytes, whorl_error *error)
{
    return whorl_prints_to_bytes(prints, count, NULL, format, NULL, bytes, error);
}

whorl_status whorl_template_to_bytes(const whorl_template *features, const char *format,
                                     whorl_bytes *bytes, whorl_error *error)
{
    return whorl_prints_to_bytes(&NO_PRINT, 1, features, format, NULL, bytes, error);
}

whorl_status whorl_print_to_bytes(const whorl_print *print, const whorl_template *features,
                                  const char *format, whorl_bytes *bytes, whorl_error *error)
{
    return whorl_prints_to_bytes(print, 1, features, format, NULL, bytes, error);
}
