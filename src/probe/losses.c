/* Losses are found by reading the result back, so that no list of what each format holds can fall
 * out of date. */
#include "whorl/losses.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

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

static void compare_with_original(const whorl_conversion *conversion, bool *lost)
{
    const whorl_bytes *file = &conversion->original;
    whorl_picture *picture;
    if (!file->data || whorl_picture_decode(file->data, file->size, NULL,
                                            conversion->original_print, &picture, NULL) != WHORL_OK)
        return;
    const whorl_picture_info info = whorl_picture_describe(picture);
    lost[LOSS_COLOUR] = info.channels > 1;
    lost[LOSS_DEPTH] = info.bits > 8;
    whorl_picture_free(picture);
}

whorl_status whorl_conversion_losses(const whorl_conversion *conversion, whorl_note *note,
                                     whorl_error *error)
{
    *note = (whorl_note){""};
    whorl_input *result;
    const whorl_read_options reading = {.format = conversion->format};
    WH_TRY(whorl_read_bytes(conversion->written.data, conversion->written.size, &reading, &result,
                            error));
    bool lost[LOSS_END] = {false};
    compare_with_original(conversion, lost);
    /* Among a file's other prints these are no longer the first, and a transaction loses nothing.
     */
    const size_t count = whorl_input_count(result);
    for (size_t i = 0; count <= conversion->print_count && i < count; i++)
        compare_prints(&conversion->prints[i], whorl_input_print(result, i), lost);
    for (loss each = 0; each < LOSS_END; each++)
        if (lost[each])
            *note = note->text[0]
                        ? wh_note("%s; %s", note->text, NAMES[each])
                        : wh_note("not kept in %s: %s", whorl_input_format(result), NAMES[each]);
    whorl_input_free(result);
    return WHORL_OK;
}

bool whorl_probe_input_loss(const whorl_probe_input *probe, const char *format,
                            const whorl_write_options *options, size_t number, whorl_note *note)
{
    const whorl_print *print = &probe->print;
    const whorl_overrides *given = &probe->overrides;
    const bool transaction = whorl_is_transaction_format(format);
    const bool posed = print->orientation.known || print->reversal != WHORL_REVERSED_NO;
    const bool adjusted = probe->mixed && (given->adjustments || given->channel);
    const char *notes[3];
    size_t count = 0;
    if (probe->features && posed && !transaction)
        notes[count++] = "its orientation and reversal are kept only in an .an2 file";
    if (probe->features && adjusted && transaction)
        notes[count++] = "the image is saved as it was taken, so give the same --adjust or "
                         "--channel to search it";
    if (print->source && transaction && !(options && options->keep_others) &&
        whorl_input_count(probe->file.input) > 1)
        notes[count++] = "its other prints are left out; --keep-others keeps them";
    *note = wh_note("%s", number < count ? notes[number] : "");
    return number < count;
}
