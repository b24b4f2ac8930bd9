/* ANSI/NIST-ITL transactions, of which EBTS is a profile: joining their records into prints. */
#include <stdlib.h>

#include "formats/an2/contents.h"
#include "formats/an2/image.h"
#include "formats/an2/minutiae.h"
#include "formats/an2/missing.h"
#include "formats/an2/source.h"
#include "formats/an2/write.h"
#include "formats/an2/xml.h"
#include "formats/resolution.h"
#include "image/original.h"

enum {
    CHARSET_LATIN_1 = 1,
    CHARSET_UTF8 = 3,
};

typedef struct transaction {
    wh_span content;
    bool from_xml;
    wh_an2_records records;
    size_t image_record; /* the one being read, or 0 */
    whorl_input *input;
    whorl_positions amputated;
    bool joined[WH_AN2_MAX_RECORDS]; /* Type-9 records that an image has claimed */
    whorl_error first_loss;          /* why a record that should give a print did not */
} transaction;

/* One record's failure does not cost the others, unless memory ran out. */
static whorl_status pass_over(transaction *file, size_t number, const whorl_error *cause,
                              whorl_error *error)
{
    if (cause->status == WHORL_ERR_MEMORY)
        return wh_fail_memory(error);
    const int type = file->records.items[number].type;
    wh_input_note(file->input, "record %zu (Type-%d, %s) is passed over: %s", number + 1, type,
                  wh_an2_type_name(type), cause->message);
    if (file->first_loss.status == WHORL_OK)
        wh_describe(&file->first_loss, cause->status, "record %zu: %s", number + 1, cause->message);
    return WHORL_OK;
}

static double fallback_ppi(const transaction *file)
{
    const double given = wh_input_options(file->input)->ppi;
    return given != 0 ? given : WHORL_PPI;
}

static wh_an2_frame frame_of(const transaction *file, const whorl_image *image)
{
    const bool stated = wh_ppi_believable(image->ppi_x) && wh_ppi_believable(image->ppi_y);
    return (wh_an2_frame){image->width, image->height,
                          stated ? (whorl_point){image->ppi_x, image->ppi_y}
                                 : (whorl_point){fallback_ppi(file), fallback_ppi(file)}};
}

static void drop_minutiae(whorl_print *print)
{
    free((void *)print->minutiae);
    print->minutiae = NULL;
    print->minutia_count = 0;
}

/* Takes over the print as wh_input_add does. */
static whorl_status add_print(transaction *file, size_t minutiae_record, wh_an2_frame frame,
                              whorl_print print, whorl_error *error)
{
    whorl_source *source = malloc(sizeof *source);
    if (source)
        *source = (whorl_source){file->input, file->content, file->image_record, minutiae_record,
                                 frame.ppi,   print,         file->from_xml};
    print.source = source;
    WH_TRY(wh_input_add(file->input, print, error));
    return source ? WHORL_OK : wh_fail_memory(error);
}

/* Type-9 record `number` on the print, which gets a copy of the image that it borrows. */
static whorl_status add_marked(transaction *file, size_t number, wh_an2_frame frame,
                               whorl_print print, whorl_error *error)
{
    const whorl_image *image = print.image;
    whorl_error cause;
    whorl_status status = wh_an2_read_minutiae(&file->records.items[number], number, &frame,
                                               file->input, &print, &cause);
    if (print.minutia_count < (image ? WHORL_MIN_MINUTIAE : 1)) {
        if (print.minutia_count)
            wh_input_note(file->input, "record %zu: its %zu minutiae are too few, and passed over",
                          number + 1, print.minutia_count);
        drop_minutiae(&print);
    }
    if (status == WHORL_OK && !image && !print.minutiae && !wh_input_marked_on(file->input))
        status = wh_fail(&cause, WHORL_ERR_FORMAT, "it has neither minutiae nor an image");
    whorl_image *copy = NULL;
    if (status == WHORL_OK && image)
        status = wh_image_copy_whole(image, &copy, &cause);
    print.image = copy;
    if (status == WHORL_OK)
        return add_print(file, number, frame, print, error);
    drop_minutiae(&print);
    free((void *)print.region.corners);
    return pass_over(file, number, &cause, error);
}

static bool is_markup_of(const transaction *file, size_t number, int idc)
{
    const wh_an2_record *record = &file->records.items[number];
    return record->type == WH_AN2_MINUTIAE && record->idc == idc && idc != WH_AN2_ABSENT &&
           !file->joined[number];
}

/* Each EFS record marks a print of its own on the image. Other records of one image are taken to
 * repeat one another in different vendors' blocks. */
static whorl_status add_markups(transaction *file, int idc, const whorl_print *bare,
                                whorl_error *error)
{
    const wh_an2_records *records = &file->records;
    wh_an2_block best = WH_AN2_NO_BLOCK;
    for (size_t i = 0; i < records->count; i++)
        if (is_markup_of(file, i, idc) && wh_an2_block_of(&records->items[i]) > best)
            best = wh_an2_block_of(&records->items[i]);

    const size_t before = whorl_input_count(file->input);
    for (size_t i = 0; i < records->count; i++) {
        if (!is_markup_of(file, i, idc))
            continue;
        file->joined[i] = true;
        if (wh_an2_block_of(&records->items[i]) == best &&
            (best == WH_AN2_EFS || whorl_input_count(file->input) == before))
            WH_TRY(add_marked(file, i, frame_of(file, bare->image), *bare, error));
        else
            wh_input_note(file->input,
                          "record %zu (Type-9, minutiae) is passed over for another of its image",
                          i + 1);
    }
    return WHORL_OK;
}

static whorl_status add_image(transaction *file, size_t number, whorl_error *error)
{
    const wh_an2_record *record = &file->records.items[number];
    whorl_print print;
    whorl_error cause;
    if (wh_an2_read_image(&file->records, number, file->input, &print, &cause) != WHORL_OK)
        return pass_over(file, number, &cause, error);
    file->image_record = number;
    print.missing = wh_an2_missing_from(&print, record, &file->amputated);

    const size_t before = whorl_input_count(file->input);
    const whorl_status status = add_markups(file, record->idc, &print, error);
    if (status == WHORL_OK && whorl_input_count(file->input) == before &&
        !wh_input_marked_on(file->input))
        return add_print(file, 0, frame_of(file, print.image), print, error);
    whorl_image_free((whorl_image *)print.image);
    return status;
}

static whorl_status add_alone(transaction *file, size_t number, whorl_error *error)
{
    file->image_record = 0;
    const whorl_image *marked_on = wh_input_marked_on(file->input);
    const wh_an2_frame frame =
        marked_on ? frame_of(file, marked_on)
                  : wh_an2_own_frame(&file->records.items[number], fallback_ppi(file));
    const whorl_print print = {
        .width = frame.width, .height = frame.height, .ppi_x = frame.ppi.x, .ppi_y = frame.ppi.y};
    return add_marked(file, number, frame, print, error);
}

static void note_ending(transaction *file)
{
    const wh_an2_records *records = &file->records;
    if (records->count < records->listed) {
        wh_describe(&file->first_loss, WHORL_ERR_DAMAGED,
                    "it is cut short or damaged at record %zu of %zu, and unread from there",
                    records->count + 1, records->listed);
        wh_input_note(file->input, "%s", file->first_loss.message);
    } else if (records->bytes_left) {
        wh_input_note(file->input, "%zu bytes after the last listed record are passed over",
                      records->bytes_left);
    }
}

static whorl_status refuse_empty(const transaction *file, whorl_error *error)
{
    const whorl_error *loss = &file->first_loss;
    const bool lost = loss->status != WHORL_OK;
    return wh_fail(error, lost ? loss->status : WHORL_ERR_FORMAT,
                   "the transaction has no %s; it holds %s%s%s",
                   wh_input_marked_on(file->input) ? "markup" : "usable print",
                   wh_an2_summarise(&file->records).text, lost ? "; " : "", loss->message);
}

/* Senders mean many code pages by "8-bit Latin", so the caller may overrule that. */
static const char *text_encoding(const transaction *file)
{
    const int declared = wh_an2_field_number(&file->records.items[0], WH_AN2_CHARSET);
    const char *named = wh_input_options(file->input)->encoding;
    if (declared == CHARSET_UTF8)
        return NULL;
    return !named && declared == CHARSET_LATIN_1 ? "ISO-8859-1" : named;
}

static whorl_status read_records(transaction *file, whorl_error *error)
{
    const wh_an2_records *records = &file->records;
    note_ending(file);
    wh_input_fields(file->input)->encoding = text_encoding(file);
    file->amputated = wh_an2_note_missing(records, file->input);
    for (size_t i = 0; i < records->count; i++)
        if (records->items[i].type == WH_AN2_MINUTIAE)
            wh_input_lift_size_limit(file->input);
    for (size_t i = 0; i < records->count; i++) {
        const int type = records->items[i].type;
        WH_TRY(wh_an2_keep_text(&records->items[i], wh_input_fields(file->input), error));
        if (wh_an2_is_image(type))
            WH_TRY(add_image(file, i, error));
        else if (i > 0 && type != WH_AN2_TEXT && type != WH_AN2_MINUTIAE)
            wh_input_note(file->input, "record %zu (Type-%d, %s) is passed over", i + 1, type,
                          wh_an2_type_name(type));
    }
    for (size_t i = 0; i < records->count; i++)
        if (records->items[i].type == WH_AN2_MINUTIAE && !file->joined[i])
            WH_TRY(add_alone(file, i, error));
    return whorl_input_count(file->input) ? WHORL_OK : refuse_empty(file, error);
}

static whorl_status read_traditional(wh_span content, bool from_xml, whorl_input *input,
                                     whorl_error *error)
{
    WH_TRY(wh_input_keep_file(input, &content, error));
    transaction file = {.content = content, .from_xml = from_xml, .input = input};
    whorl_status status = wh_an2_split(content, &file.records, error);
    if (status == WHORL_OK)
        status = read_records(&file, error);
    free(file.records.items);
    return status;
}

static whorl_status read_an2(wh_span content, whorl_input *input, whorl_error *error)
{
    if (wh_an2_begins(content))
        return read_traditional(content, false, input, error);
    wh_writer translated = {0};
    whorl_status status = wh_an2_from_xml(content, input, &translated, error);
    if (status == WHORL_OK)
        status = read_traditional((wh_span){translated.data, translated.size}, true, input, error);
    wh_writer_discard(&translated);
    return status;
}

static bool is_an2(wh_span file)
{
    return wh_an2_begins(file) || wh_an2_is_xml(file);
}

const wh_format wh_format_an2 = {
    .name = "an2",
    .aliases = {"lffs", "ebts", "eft"},
    .recognises = is_an2,
    .read = read_an2,
    .write_transaction = wh_an2_write,
};
