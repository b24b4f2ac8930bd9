#include "formats/an2/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/reader.h"

#define DIGITS "0123456789"
#define REPLACEMENT "\xEF\xBF\xBD"

enum {
    NOT_UTF8 = -1,
    TAG_SIZE = 48,
};

static int32_t read_utf8(wh_reader *text)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    int32_t code = (int32_t)wh_read_be(text, 1);
    if (code < 0x80)
        return code;
    if (code < 0xC0 || code >= 0xF8)
        return NOT_UTF8;
    const int more = 1 + (code >= 0xE0) + (code >= 0xF0);
    code &= 0x3F >> more;
    for (int i = 0; i < more; i++) {
        const int32_t next = (int32_t)wh_read_be(text, 1);
        if ((next & 0xC0) != 0x80)
            return NOT_UTF8;
        code = code << 6 | (next & 0x3F);
    }
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < least[more] || code > 0x10FFFF || surrogate ? NOT_UTF8 : code;
}

static bool is_utf8(wh_reader text)
{
    while (wh_reader_left(&text))
        if (read_utf8(&text) == NOT_UTF8)
            return false;
    return true;
}

static void write_clean(wh_writer *out, wh_reader text)
{
    const bool utf8 = is_utf8(text);
    while (wh_reader_left(&text)) {
        const size_t start = text.position;
        const uint32_t code = utf8 ? (uint32_t)read_utf8(&text) : wh_read_be(&text, 1);
        if (code == WH_END_OF_ITEM || code == WH_END_OF_SUBFIELD)
            wh_write_be(out, code == WH_END_OF_ITEM ? '|' : ';', 1);
        else if (code == '\t' || code == '\n' || code == '\r')
            wh_write_be(out, ' ', 1);
        else if (code < ' ' || (code >= 0x7F && code < 0xA0))
            wh_write_bytes(out, REPLACEMENT, strlen(REPLACEMENT));
        else if (utf8 || code < 0x80)
            wh_write_bytes(out, text.data + start, text.position - start);
        else
            wh_write_be(out, 0xC080 | (code >> 6) << 8 | (code & 0x3F), 2);
    }
}

whorl_status wh_fields_add(wh_fields *fields, int type, int number, wh_span text,
                           whorl_error *error)
{
    wh_write_text(&fields->strings, "%d.%d", type, number);
    wh_write_be(&fields->strings, '\0', 1);
    write_clean(&fields->strings, wh_reader_on(text.data, text.size));
    wh_write_be(&fields->strings, '\0', 1);
    return fields->strings.failed ? wh_fail_memory(error) : WHORL_OK;
}

/* Without leading zeros, as it is stored. */
static bool shorten_tag(const char *tag, char shortened[TAG_SIZE])
{
    const char *dot = tag + strspn(tag, DIGITS);
    if (dot == tag || *dot != '.' || !dot[1] || dot[1 + strspn(dot + 1, DIGITS)])
        return false;
    snprintf(shortened, TAG_SIZE, "%ld.%ld", strtol(tag, NULL, 10), strtol(dot + 1, NULL, 10));
    return true;
}

const char *wh_fields_find(const wh_fields *fields, const char *tag)
{
    char wanted[TAG_SIZE];
    if (!tag || !shorten_tag(tag, wanted))
        return NULL;
    for (size_t at = 0; at < fields->strings.size;) {
        const char *stored = (const char *)fields->strings.data + at;
        const char *text = stored + strlen(stored) + 1;
        if (strcmp(stored, wanted) == 0)
            return text;
        at += (size_t)(text - stored) + strlen(text) + 1;
    }
    return NULL;
}

void wh_fields_free(wh_fields *fields)
{
    wh_writer_discard(&fields->strings);
}
