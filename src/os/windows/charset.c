/* Unicode's encodings are decoded here, and all others by the system's code pages. */
#include "os/windows/system.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/numeric.h"
#include "os/text/charset.h"

/* The system's numbers, though it converts none of the first four. */
enum {
    UTF16_LE = 1200,
    UTF16_BE = 1201,
    UTF32_LE = 12000,
    UTF32_BE = 12001,
    ASCII = 20127,
    ISO_8859 = 28590, /* plus the part */
    FIRST_WINDOWS = 1250,
    LAST_WINDOWS = 1258,
};

enum {
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_BITS = 10,
    BEYOND_16_BITS = 0x10000,
    BYTE_ORDER_MARK = 0xFEFF,
    C1_CONTROLS = 0x80,
    C1_COUNT = 32,
    NAME_SIZE = 32,
};

static const struct {
    const char *name;
    UINT page;
} NAMES[] =
    {
        {"utf8", CP_UTF8},
        {"utf16", UTF16_LE},
        {"utf16le", UTF16_LE},
        {"utf16be", UTF16_BE},
        {"utf32", UTF32_LE},
        {"utf32le", UTF32_LE},
        {"utf32be", UTF32_BE},
        {"ascii", ASCII},
        {"usascii", ASCII},
        {"latin1", ISO_8859 + 1},
        {"latin2", ISO_8859 + 2},
        {"latin5", ISO_8859 + 9},
        {"latin9", ISO_8859 + 15},
        {"koi8r", 20866},
        {"koi8u", 21866},
        {"macintosh", 10000},
        {"tis620", 874},
        {"shiftjis", 932},
        {"sjis", 932},
        {"eucjp", 20932},
        {"euckr", 949},
        {"gbk", 936},
        {"gb2312", 936},
        {"gb18030", 54936},
        {"big5", 950},
},
  NUMBERED[] = {{"windows", 0}, {"cp", 0}, {"ibm", 0}, {"iso8859", ISO_8859}};

/* In small letters and digits alone. */
static void simplify(const char *encoding, char name[NAME_SIZE])
{
    size_t length = 0;
    for (; *encoding && length < NAME_SIZE - 1; encoding++)
        if (!strchr("-_", *encoding))
            name[length++] = (char)tolower((unsigned char)*encoding);
    name[length] = '\0';
}

/* 0 if there is none. */
static UINT find_page(const char *name)
{
    for (size_t i = 0; i < WH_COUNT(NAMES); i++)
        if (strcmp(name, NAMES[i].name) == 0)
            return NAMES[i].page;
    for (size_t i = 0; i < WH_COUNT(NUMBERED); i++) {
        const size_t length = strlen(NUMBERED[i].name);
        if (strncmp(name, NUMBERED[i].name, length) != 0 || !isdigit((unsigned char)name[length]))
            continue;
        char *end;
        const UINT page = NUMBERED[i].page + strtoul(name + length, &end, 10);
        return !*end && page > CP_THREAD_ACP && IsValidCodePage(page) ? page : 0;
    }
    return 0;
}

static uint32_t unit_at(const uint8_t *bytes, size_t size, bool big_endian)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++)
        unit = unit << 8 | bytes[big_endian ? i : size - 1 - i];
    return unit;
}

static bool write_units(wh_writer *out, wh_span text, size_t size, bool big_endian)
{
    const uint8_t *bytes = text.data;
    size_t at = 0;
    for (; at + size <= text.size; at += size) {
        uint32_t code = unit_at(bytes + at, size, big_endian);
        if (size == 2 && (code - HIGH_SURROGATES) >> SURROGATE_BITS == 0 &&
            at + 2 * size <= text.size) {
            at += size;
            const uint32_t low = unit_at(bytes + at, size, big_endian) - LOW_SURROGATES;
            if (low >> SURROGATE_BITS)
                return false;
            code = BEYOND_16_BITS + ((code - HIGH_SURROGATES) << SURROGATE_BITS | low);
        }
        if (!utf8proc_codepoint_valid((int32_t)code))
            return false;
        uint8_t letter[4];
        wh_write_bytes(out, letter, (size_t)utf8proc_encode_char((int32_t)code, letter));
    }
    return at == text.size;
}

/* A name that states no byte order leaves it to a mark, and otherwise means little-endian. */
static bool write_marked_units(wh_writer *out, wh_span text, size_t size)
{
    for (int big_endian = 0; big_endian < 2 && text.size >= size; big_endian++)
        if (unit_at(text.data, size, big_endian) == BYTE_ORDER_MARK)
            return write_units(out, (wh_span){(const char *)text.data + size, text.size - size},
                               size, big_endian);
    return write_units(out, text, size, false);
}

static bool copy_valid(wh_writer *out, wh_span text, bool ascii)
{
    const uint8_t *bytes = text.data;
    size_t at = 0;
    while (at < text.size) {
        int32_t code;
        const utf8proc_ssize_t size =
            utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(text.size - at), &code);
        if (size < 1 || (ascii && size > 1))
            break;
        at += (size_t)size;
    }
    wh_write_bytes(out, bytes, at);
    return at == text.size;
}

/* The system gives control characters for the bytes that its own pages leave undefined. */
static bool write_line(wh_writer *out, const char *line, int size, UINT page)
{
    wchar_t *wide = malloc((size_t)size * sizeof *wide);
    out->failed |= !wide;
    const int length =
        wide ? MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, line, size, wide, size) : 0;
    bool valid = length > 0;
    for (int i = 0; i < length && page >= FIRST_WINDOWS && page <= LAST_WINDOWS; i++)
        valid &= (unsigned)(wide[i] - C1_CONTROLS) >= C1_COUNT;
    valid = valid &&
            write_units(out, (wh_span){wide, (size_t)length * sizeof *wide}, sizeof *wide, false);
    free(wide);
    return valid || out->failed;
}

/* A line at a time, since the system does not tell where a fault lies. */
static bool write_lines(wh_writer *out, wh_span text, UINT page)
{
    const char *bytes = text.data;
    for (size_t start = 0, end = 0; end < text.size; start = end) {
        while (end < text.size && bytes[end] != '\n' && bytes[end] != '\r')
            end++;
        end += end < text.size;
        if (end - start > INT_MAX || !write_line(out, bytes + start, (int)(end - start), page))
            return false;
    }
    return true;
}

static bool convert(wh_writer *out, wh_span text, const char *name, UINT page)
{
    if (page == CP_UTF8 || page == ASCII)
        return copy_valid(out, text, page == ASCII);
    if (page != UTF16_LE && page != UTF16_BE && page != UTF32_LE && page != UTF32_BE)
        return write_lines(out, text, page);
    const size_t size = page < UTF32_LE ? 2 : 4;
    return strlen(name) == strlen("utf16")
               ? write_marked_units(out, text, size)
               : write_units(out, text, size, page == UTF16_BE || page == UTF32_BE);
}

whorl_status wh_write_utf8(wh_writer *out, wh_span text, const char *encoding, whorl_error *error)
{
    char name[NAME_SIZE];
    simplify(encoding, name);
    const UINT page = find_page(name);
    if (!page)
        return wh_fail(
            error, WHORL_ERR_ARGUMENT,
            "there is no encoding '%.60s'; name a code page, as in windows-1252 or cp850",
            encoding);
    return convert(out, text, name, page)
               ? WHORL_OK
               : wh_fail(error, WHORL_ERR_FORMAT, "it is not %.60s", encoding);
}
