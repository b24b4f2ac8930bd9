/* Telling the editions apart. ISO and ANSI use the same version numbers, so the lengths decide. */
#include "formats/minutiae/fmr.h"

#include "base/reader.h"

enum {
    LENGTH_SLACK = 2 /* by which even the standards' own examples are off */
};

/* ISO's length has four bytes. ANSI's has two, or else two of zero and then four. */
static wh_fmr_edition edition_of_version_2(wh_reader in)
{
    const uint32_t first = wh_read_be(&in, 2);
    const uint32_t second = wh_read_be(&in, 2);
    const bool long_ansi = first == 0 && second < WH_FMR_ISO_2005_HEADER;
    return first >= WH_FMR_ANSI_2004_HEADER || long_ansi ? WH_FMR_ANSI_2004 : WH_FMR_ISO_2005;
}

/* ISO's views state their lengths, which add up to the record's as far as the file goes. */
static wh_fmr_edition edition_of_version_3(wh_reader in)
{
    const uint64_t length = wh_read_be(&in, 4);
    const uint32_t count = wh_read_be(&in, 2);
    uint64_t end = WH_FMR_ISO_2011_HEADER;
    for (uint32_t i = 0; i < count; i++) {
        wh_reader_seek(&in, (size_t)end);
        const uint32_t view_length = wh_read_be(&in, 4);
        if (in.overrun)
            return WH_FMR_ISO_2011;
        end += view_length;
        if (view_length < WH_FMR_ISO_2011_EMPTY_VIEW || end > length + LENGTH_SLACK)
            return WH_FMR_ANSI_2009;
    }
    return end + LENGTH_SLACK >= length ? WH_FMR_ISO_2011 : WH_FMR_ANSI_2009;
}

static bool is_tag(const uint8_t *bytes, const char *tag)
{
    return bytes && memcmp(bytes, tag, WH_FMR_TAG_SIZE) == 0;
}

wh_fmr_edition wh_fmr_edition_of(wh_span file)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    if (!is_tag(wh_read_bytes(&in, WH_FMR_TAG_SIZE), WH_FMR_MAGIC))
        return WH_FMR_NONE;
    const uint8_t *version = wh_read_bytes(&in, WH_FMR_TAG_SIZE);
    if (is_tag(version, " 20") || is_tag(version, "020"))
        return edition_of_version_2(in);
    if (is_tag(version, "030"))
        return edition_of_version_3(in);
    return is_tag(version, "035") ? WH_FMR_ANSI_2009 : WH_FMR_NONE;
}

static bool is_iso_2005(wh_span file)
{
    return wh_fmr_edition_of(file) == WH_FMR_ISO_2005;
}

static bool is_iso_2011(wh_span file)
{
    return wh_fmr_edition_of(file) == WH_FMR_ISO_2011;
}

static bool is_ansi_2004(wh_span file)
{
    return wh_fmr_edition_of(file) == WH_FMR_ANSI_2004;
}

static bool is_ansi_2009(wh_span file)
{
    return wh_fmr_edition_of(file) == WH_FMR_ANSI_2009;
}

static whorl_status write_iso_2005(const whorl_print *prints, size_t count, wh_writer *out,
                                   whorl_error *error)
{
    return wh_fmr_write(WH_FMR_ISO_2005, prints, count, out, error);
}

static whorl_status write_iso_2011(const whorl_print *prints, size_t count, wh_writer *out,
                                   whorl_error *error)
{
    return wh_fmr_write(WH_FMR_ISO_2011, prints, count, out, error);
}

static whorl_status write_ansi_2004(const whorl_print *prints, size_t count, wh_writer *out,
                                    whorl_error *error)
{
    return wh_fmr_write(WH_FMR_ANSI_2004, prints, count, out, error);
}

const wh_format wh_format_iso_2005 = {
    .name = "iso",
    .aliases = {"iso-2005", "fmr"},
    .recognises = is_iso_2005,
    .read = wh_fmr_read,
    .write_views = write_iso_2005,
};

const wh_format wh_format_iso_2011 = {
    .name = "iso-2011",
    .recognises = is_iso_2011,
    .read = wh_fmr_read,
    .write_views = write_iso_2011,
};

const wh_format wh_format_ansi_2004 = {
    .name = "ansi",
    .aliases = {"ansi-2004", "ansi-378"},
    .recognises = is_ansi_2004,
    .read = wh_fmr_read,
    .write_views = write_ansi_2004,
};

const wh_format wh_format_ansi_2009 = {
    .name = "ansi-2009",
    .recognises = is_ansi_2009,
    .read = wh_fmr_read,
};
