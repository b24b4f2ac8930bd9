/* Reading minutiae records. Stated lengths are often wrong, so the counts lead and the file's size
 * bounds; only a file that ends before its last minutia is damaged. */
#include <stdlib.h>

#include "base/reader.h"
#include "formats/input.h"
#include "formats/minutiae/fmr.h"
#include "formats/resolution.h"
#include "template/template.h"

enum {
    QUALITY_ENTRY_SIZE = 5,
    CERTIFICATE_SIZE = 3,
};

typedef struct record {
    wh_fmr_edition edition;
    wh_reader in;
    size_t length; /* as stated */
    size_t view_count;
    bool certified;
    whorl_print frame; /* size and resolution, in the editions that give them once */
} record;

typedef struct view {
    size_t number; /* from 1 */
    whorl_print print;
    size_t minutia_size;
    size_t end; /* where the view says that it ends, or 0 */
} view;

static void read_size(wh_reader *in, whorl_print *print)
{
    print->width = (int)wh_read_be(in, 2);
    print->height = (int)wh_read_be(in, 2);
}

static void read_resolution(wh_reader *in, whorl_print *print)
{
    const double x = wh_read_be(in, 2);
    const double y = wh_read_be(in, 2);
    whorl_image stated = {0};
    wh_state_resolution(&stated, x, y, WH_CENTIMETRE);
    print->ppi_x = stated.ppi_x;
    print->ppi_y = stated.ppi_y;
}

static void read_header(record *file)
{
    wh_reader *in = &file->in;
    wh_read_bytes(in, (size_t)2 * WH_FMR_TAG_SIZE);
    file->length = file->edition == WH_FMR_ANSI_2004 ? wh_read_be(in, 2) : 0;
    if (file->length == 0)
        file->length = wh_read_be(in, 4);
    if (file->edition == WH_FMR_ISO_2011) {
        file->view_count = wh_read_be(in, 2);
        file->certified = wh_read_be(in, 1) != 0;
        return;
    }
    if (file->edition != WH_FMR_ISO_2005)
        wh_read_bytes(in, 4);                                     /* vendor and subformat */
    wh_read_bytes(in, file->edition == WH_FMR_ANSI_2009 ? 3 : 2); /* certification and device */
    if (file->edition != WH_FMR_ANSI_2009) {
        read_size(in, &file->frame);
        read_resolution(in, &file->frame);
    }
    file->view_count = wh_read_be(in, 1);
    wh_read_bytes(in, 1); /* reserved */
}

static void read_early_view(wh_reader *in, view *next)
{
    next->print.position = (int)wh_read_be(in, 1);
    next->print.impression = (int)(wh_read_be(in, 1) & 0xF); /* below the view's number */
    wh_read_bytes(in, 1);                                    /* quality */
}

static void read_ansi_2009_view(wh_reader *in, view *next)
{
    next->print.position = (int)wh_read_be(in, 1);
    wh_read_bytes(in, 1); /* the view's number */
    next->print.impression = (int)wh_read_be(in, 1);
    wh_read_bytes(in, QUALITY_ENTRY_SIZE);
    read_size(in, &next->print);
    read_resolution(in, &next->print);
}

static void read_iso_2011_view(wh_reader *in, bool certified, view *next)
{
    const size_t start = in->position;
    next->end = start + wh_read_be(in, 4);
    wh_read_bytes(in, WH_FMR_CAPTURE_TIME_SIZE + WH_FMR_DEVICE_SIZE);
    wh_read_bytes(in, (size_t)wh_read_be(in, 1) * QUALITY_ENTRY_SIZE);
    if (certified)
        wh_read_bytes(in, (size_t)wh_read_be(in, 1) * CERTIFICATE_SIZE);
    next->print.position = (int)wh_read_be(in, 1);
    wh_read_bytes(in, 1); /* the view's number */
    read_resolution(in, &next->print);
    next->print.impression = (int)wh_read_be(in, 1);
    read_size(in, &next->print);
    next->minutia_size = wh_read_be(in, 1) >> 4; /* above where endings are placed */
}

static whorl_status read_minutia(wh_reader in, int turn, whorl_minutia *minutia, whorl_error *error)
{
    const uint32_t type_and_x = wh_read_be(&in, 2);
    const uint32_t type = type_and_x >> WH_FMR_COORDINATE_BITS;
    const uint32_t y = wh_read_be(&in, 2) & WH_FMR_MAX_COORDINATE;
    const int steps = (int)wh_read_be(&in, 1);
    const int quality = (int)wh_read_be(&in, 1); /* 0 where there is no such byte */
    if (steps > turn)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "an angle is stored as %d, where ANSI 378 allows 0 to %d; it may be in the "
                       "units of ISO 19794-2",
                       steps, turn - 1);
    *minutia = (whorl_minutia){
        .x = type_and_x & WH_FMR_MAX_COORDINATE,
        .y = y,
        .angle = (steps % turn) * 360.0 / turn,
        .type =
            type <= WHORL_MINUTIA_BIFURCATION ? (whorl_minutia_type)type : WHORL_MINUTIA_UNKNOWN,
        .quality = quality <= WH_MAX_QUALITY ? quality : 0,
    };
    return WHORL_OK;
}

static whorl_status add_view(const view *found, wh_reader list, int turn, whorl_input *input,
                             whorl_error *error)
{
    whorl_print print = found->print;
    if (print.minutia_count == 0) {
        wh_input_note(input, "view %zu holds no minutiae, and is passed over", found->number);
        return WHORL_OK;
    }
    if (print.position > WHORL_POSITION_MAX) {
        wh_input_note(input, "view %zu: position %d is no finger, and is taken as unknown",
                      found->number, print.position);
        print.position = WHORL_POSITION_UNKNOWN;
    }
    whorl_minutia *minutiae = malloc(print.minutia_count * sizeof *minutiae);
    whorl_status status = minutiae ? WHORL_OK : wh_fail_memory(error);
    for (size_t i = 0; i < print.minutia_count && status == WHORL_OK; i++)
        status = read_minutia(wh_read_part(&list, found->minutia_size), turn, &minutiae[i], error);
    print.minutiae = minutiae;
    if (status == WHORL_OK)
        return wh_input_add(input, print, error);
    free(minutiae);
    return status;
}

/* Skipped as a whole, since writers disagree about the lengths inside it. */
static void skip_extensions(wh_reader *in, const view *found, whorl_input *input)
{
    const size_t size = wh_read_be(in, 2);
    wh_read_bytes(in, size);
    if (size > 0)
        wh_input_note(input,
                      "view %zu: %zu bytes of extended data (ridge counts, cores, deltas or a "
                      "vendor's own) are passed over",
                      found->number, size);
    if (in->overrun)
        wh_input_note(input, "view %zu: the file ends before its extended data does",
                      found->number);
}

static whorl_status read_view(record *file, size_t number, whorl_input *input, whorl_error *error)
{
    wh_reader *in = &file->in;
    view next = {.number = number, .print = file->frame, .minutia_size = WH_FMR_MINUTIA_SIZE};
    if (file->edition == WH_FMR_ISO_2011)
        read_iso_2011_view(in, file->certified, &next);
    else if (file->edition == WH_FMR_ANSI_2009)
        read_ansi_2009_view(in, &next);
    else
        read_early_view(in, &next);
    next.print.minutia_count = wh_read_be(in, 1);
    const wh_reader list = wh_read_part(in, next.print.minutia_count * next.minutia_size);
    if (in->overrun)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the record is cut short in view %zu of %zu",
                       number, file->view_count);
    if (next.minutia_size != WH_FMR_MINUTIA_SIZE && next.minutia_size != WH_FMR_MINUTIA_SIZE - 1)
        return wh_fail(error, WHORL_ERR_DAMAGED, "view %zu gives a minutia %zu bytes, not 5 or 6",
                       number, next.minutia_size);
    if (next.end && next.end < in->position)
        return wh_fail(error, WHORL_ERR_DAMAGED, "view %zu is too short for its %zu minutiae",
                       number, next.print.minutia_count);

    WH_TRY(add_view(&next, list, wh_fmr_turn(file->edition), input, error));
    wh_reader rest = *in;
    skip_extensions(&rest, &next, input);
    wh_reader_seek(in, next.end ? next.end : rest.position);
    return WHORL_OK;
}

static void note_length(const record *file, whorl_input *input)
{
    const size_t used = file->in.position;
    if (wh_reader_left(&file->in) > 0)
        wh_input_note(input, "%zu bytes after the last view are passed over",
                      wh_reader_left(&file->in));
    if (file->length != used && file->length != file->in.size)
        wh_input_note(input, "the record gives its length as %zu bytes, but takes %zu",
                      file->length, used);
}

whorl_status wh_fmr_read(wh_span bytes, whorl_input *input, whorl_error *error)
{
    record file = {.edition = wh_fmr_edition_of(bytes), .in = wh_reader_on(bytes.data, bytes.size)};
    read_header(&file);
    if (file.in.overrun)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the record is cut short in its header");
    if (file.view_count == 0 && file.edition == WH_FMR_ANSI_2009 && wh_reader_left(&file.in))
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "read as ANSI 378-2009 it holds no views; it may follow the draft of 2007, "
                       "which Whorl does not read");
    for (size_t number = 1; number <= file.view_count; number++)
        WH_TRY(read_view(&file, number, input, error));
    if (whorl_input_count(input) == 0)
        return wh_fail(error, WHORL_ERR_POOR, "the record holds no minutiae");
    note_length(&file, input);
    return WHORL_OK;
}
