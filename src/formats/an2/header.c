#include "formats/an2/header.h"

#include <stdio.h>
#include <zlib.h>

#include "formats/an2/image.h"
#include "os/clock.h"

enum {
    VERSION_FIELD = 2,
    KIND_FIELD = 4,
    DATE_FIELD = 5,
    DESTINATION_FIELD = 7,
    SENDER_FIELD = 8,
    CONTROL_FIELD = 9,
    SCANNED_FIELD = 11,
    TRANSMITTED_FIELD = 12,

    MAX_TEXT = 243,
    DATE_SIZE = 16,
};

whorl_status wh_an2_begin_header(wh_an2_drafts *drafts, bool latent, whorl_error *error)
{
    struct tm now;
    char today[DATE_SIZE];
    if (!wh_utc_now(&now) || !strftime(today, sizeof today, "%Y%m%d", &now))
        return wh_fail(error, WHORL_ERR_IO, "the system gives no date");
    uLong digest = 0;
    for (size_t i = 1; i < drafts->count; i++)
        digest =
            crc32_z(digest, drafts->items[i].record.body.data, drafts->items[i].record.body.size);
    wh_an2_draft *header = drafts->items;
    wh_an2_set_text(header, VERSION_FIELD, "0500");
    wh_an2_set_text(header, KIND_FIELD, "%s", latent ? "LFFS" : "TPFS");
    wh_an2_set_text(header, DATE_FIELD, "%s", today);
    wh_an2_set_text(header, CONTROL_FIELD, "%s%08lX", today, digest);
    wh_an2_set_text(header, SCANNED_FIELD, "00.00");
    wh_an2_set_text(header, TRANSMITTED_FIELD, "00.00");
    wh_an2_add_record(drafts, WH_AN2_TEXT, 0);
    return WHORL_OK;
}

static whorl_status set_given(wh_an2_draft *draft, int number, const char *text, whorl_error *error)
{
    if (!text)
        return WHORL_OK;
    bool plain = strlen(text) <= MAX_TEXT;
    for (const char *letter = text; *letter; letter++)
        plain &= *letter >= ' ' && *letter <= '~';
    if (!plain)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "field %d.%03d takes up to %d printable ASCII characters",
                       draft->record.type, number, MAX_TEXT);
    wh_an2_set_text(draft, number, "%s", text);
    return WHORL_OK;
}

static wh_an2_draft *text_record(wh_an2_drafts *drafts)
{
    for (size_t i = 0; i < drafts->count; i++)
        if (drafts->items[i].record.type == WH_AN2_TEXT)
            return &drafts->items[i];
    return wh_an2_add_record(drafts, WH_AN2_TEXT, 0);
}

static whorl_status set_field(wh_an2_drafts *drafts, const char *given, whorl_error *error)
{
    const char *equals = strchr(given, '=');
    wh_reader tag = wh_reader_on(given, equals ? (size_t)(equals - given) : 0);
    const int type = wh_an2_number(wh_read_until(&tag, '.'));
    const int number = wh_an2_number(tag);
    const bool in_header = type == WH_AN2_HEADER && number > WH_AN2_CONTENTS;
    const bool in_text = type == WH_AN2_TEXT && number > WH_AN2_IDC;
    if (!equals || (!in_header && !in_text) || number >= WH_AN2_DATA)
        return wh_fail(
            error, WHORL_ERR_ARGUMENT,
            "a field is given as TAG=TEXT, with a tag from 1.004 or from 2.003, not as '%.40s'",
            given);
    return set_given(in_header ? drafts->items : text_record(drafts), number, equals + 1, error);
}

whorl_status wh_an2_set_header(wh_an2_drafts *drafts, const whorl_write_options *options,
                               whorl_error *error)
{
    WH_TRY(set_given(drafts->items, DESTINATION_FIELD, options->destination, error));
    WH_TRY(set_given(drafts->items, SENDER_FIELD, options->agency, error));
    for (size_t i = 0; i < options->field_count; i++)
        WH_TRY(set_field(drafts, options->fields[i], error));
    return WHORL_OK;
}

/* As YYYYMMDD; 0 unless it is a day of the calendar, written in that order. */
static int date_of(const char *text)
{
    static const int DAYS[] = {0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool dashed = strlen(text) == sizeof "YYYY-MM-DD" - 1 && text[4] == '-' && text[7] == '-';
    char digits[DATE_SIZE];
    if (dashed)
        snprintf(digits, sizeof digits, "%.4s%.2s%.2s", text, text + 5, text + 8);
    const char *plain = dashed ? digits : text;
    const int date = strlen(plain) == sizeof "YYYYMMDD" - 1
                         ? wh_an2_number(wh_reader_on(plain, strlen(plain)))
                         : 0;
    const int year = date / 10000, month = date / 100 % 100, day = date % 100;
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const bool real = year >= 1000 && month >= 1 && month <= 12 && day >= 1 &&
                      day <= DAYS[month] - (month == 2 && !leap);
    return real ? date : 0;
}

whorl_status wh_an2_set_provenance(wh_an2_draft *image, const whorl_write_options *options,
                                   whorl_error *error)
{
    const int date = options->captured ? date_of(options->captured) : 0;
    if (options->captured && !date)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the date of capture is written as 2031-05-17 or 20310517, not as '%.40s'",
                       options->captured);
    if (wh_an2_is_binary(image->record.type))
        return WHORL_OK;
    if (date)
        wh_an2_set_text(image, WH_AN2_CAPTURED, "%d", date);
    return set_given(image, WH_AN2_AGENCY, options->agency, error);
}
