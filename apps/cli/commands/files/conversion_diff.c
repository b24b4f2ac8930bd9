#include "cli/commands/files/conversion_diff.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/failure.h"
#include "common/paths.h"
#include "os/folder.h"

typedef enum loss {
    LOSS_PICTURE,
    LOSS_TRANSACTION,
    LOSS_COLOUR,
    LOSS_DEPTH,
    LOSS_GREYS,
    LOSS_MINUTIAE,
    LOSS_MAPS,
    LOSS_MARKUP,
    LOSS_SIZE,
    LOSS_RESOLUTION,
    LOSS_POSITION,
    LOSS_IMPRESSION,
    LOSS_NO_IMPRESSION,
    LOSS_TYPES,
    LOSS_QUALITIES,
    LOSS_PLACES,
    LOSS_ANGLES,
    LOSS_END,
} loss;

static const char *const NAMES[LOSS_END] = {
    [LOSS_PICTURE] = "the image",
    [LOSS_TRANSACTION] = "the transaction's other records and fields",
    [LOSS_COLOUR] = "colour",
    [LOSS_DEPTH] = "more than 8 bits a sample",
    [LOSS_GREYS] = "exact grey levels",
    [LOSS_MINUTIAE] = "the minutiae",
    [LOSS_MAPS] = "the ridge maps",
    [LOSS_MARKUP] = "the examiner's region, orientation or reversal",
    [LOSS_SIZE] = "the image's size",
    [LOSS_RESOLUTION] = "the resolution as it was",
    [LOSS_POSITION] = "the finger position",
    [LOSS_IMPRESSION] = "the impression type",
    [LOSS_NO_IMPRESSION] = "that the impression type is unknown",
    [LOSS_TYPES] = "minutia types",
    [LOSS_QUALITIES] = "minutia qualities",
    [LOSS_PLACES] = "exact coordinates",
    [LOSS_ANGLES] = "exact angles",
};

static const double SAME = 1e-4; /* pixels, degrees or ppi */

static bool has_maps(const whorl_print *print)
{
    return print->features && whorl_template_describe(print->features).has_maps;
}

static bool has_markup(const whorl_print *print)
{
    return print->region.corner_count || print->orientation.known || print->light_ridges ||
           print->reversal != WHORL_REVERSED_NO;
}

static void compare_minutiae(const whorl_print *was, const whorl_print *is, bool *lost)
{
    lost[LOSS_MINUTIAE] |= is->minutia_count < was->minutia_count;
    for (size_t i = 0; i < was->minutia_count && i < is->minutia_count; i++) {
        const whorl_minutia *a = &was->minutiae[i], *b = &is->minutiae[i];
        lost[LOSS_TYPES] |= a->type != b->type;
        lost[LOSS_QUALITIES] |= a->quality != b->quality;
        lost[LOSS_PLACES] |= hypot(a->x - b->x, a->y - b->y) > SAME;
        lost[LOSS_ANGLES] |= fabs(remainder(a->angle - b->angle, 360)) > SAME;
    }
}

static void compare_prints(const whorl_print *was, const whorl_print *is, bool *lost)
{
    const bool same_size = was->width == is->width && was->height == is->height;
    lost[LOSS_PICTURE] |= was->image && !is->image;
    if (was->image && is->image && same_size)
        lost[LOSS_GREYS] |= memcmp(whorl_image_pixels(was->image), whorl_image_pixels(is->image),
                                   (size_t)was->width * (size_t)was->height) != 0;
    lost[LOSS_TRANSACTION] |= was->source && !is->source;
    lost[LOSS_MAPS] |= has_maps(was) && !has_maps(is);
    lost[LOSS_MARKUP] |= has_markup(was) && !has_markup(is);
    lost[LOSS_SIZE] |= was->width && !same_size;
    lost[LOSS_RESOLUTION] |= hypot(was->ppi_x - is->ppi_x, was->ppi_y - is->ppi_y) > SAME;
    lost[LOSS_POSITION] |= was->position != is->position;
    lost[was->impression == WHORL_IMPRESSION_UNKNOWN ? LOSS_NO_IMPRESSION : LOSS_IMPRESSION] |=
        was->impression != is->impression;
    compare_minutiae(was, is, lost);
}

static whorl_status note_losses(const conversion *done, const whorl_bytes *bytes,
                                const whorl_print *prints, size_t count, bool *lost,
                                whorl_error *error)
{
    whorl_input *result;
    const whorl_read_options reading = {.format = done->format};
    TRY(prefix_error(error, whorl_read_bytes(bytes->data, bytes->size, &reading, &result, error),
                     done->to));
    /* Among a file's other prints these are no longer the first, and a transaction loses nothing.
     */
    if (whorl_input_count(result) > count)
        count = 0;
    for (size_t i = 0; i < count && i < whorl_input_count(result); i++)
        compare_prints(&prints[i], whorl_input_print(result, i), lost);

    char note[WHORL_MESSAGE_SIZE];
    snprintf(note, sizeof note, "not kept in %s:", whorl_input_format(result));
    const size_t opening = strlen(note);
    for (loss each = 0; each < LOSS_END; each++) {
        const size_t length = strlen(note);
        if (lost[each])
            snprintf(note + length, sizeof note - length, "%s %s", length > opening ? ";" : "",
                     NAMES[each]);
    }
    if (strlen(note) > opening)
        output_note(done->out, done->from, note);
    whorl_input_free(result);
    return WHORL_OK;
}

whorl_status note_minutiae_losses(const conversion *done, const whorl_bytes *written,
                                  const whorl_print *prints, size_t count, whorl_error *error)
{
    return note_losses(done, written, prints, count, (bool[LOSS_END]){false}, error);
}

whorl_status note_image_losses(const conversion *done, const whorl_print *print, size_t page,
                               whorl_error *error)
{
    bool lost[LOSS_END] = {false};
    whorl_raster original;
    if (wh_is_regular_file(done->from) &&
        whorl_read_raster(done->from, page, &original, NULL) == WHORL_OK) {
        lost[LOSS_COLOUR] = original.channels > 1;
        lost[LOSS_DEPTH] = original.depth != WHORL_DEPTH_8;
        whorl_raster_free(&original);
    }
    whorl_bytes bytes;
    TRY(prefix_error(error, whorl_image_to_bytes(print->image, done->format, &bytes, error),
                     done->to));
    const whorl_status status = note_losses(done, &bytes, print, 1, lost, error);
    whorl_bytes_free(&bytes);
    return status;
}
