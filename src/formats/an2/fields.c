#include "formats/an2/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "formats/text/text.h"
#include "os/text/charset.h"

#define DIGITS "0123456789"
#define REPLACEMENT "\xEF\xBF\xBD"

enum {
    TAG_SIZE = 48,
    VALID = 'v',
    INVALID = 'i',
};

static void write_clean(wh_writer *out, const wh_writer *text)
{
    utf8proc_ssize_t size;
    for (size_t at = 0; at < text->size; at += (size_t)size) {
        utf8proc_int32_t code;
        size = utf8proc_iterate(text->data + at, (utf8proc_ssize_t)(text->size - at), &code);
        if (size <= 0)
            return;
        if (code == WH_END_OF_ITEM || code == WH_END_OF_SUBFIELD)
            wh_write_be(out, code == WH_END_OF_ITEM ? '|' : ';', 1);
        else if (code == '\t' || code == '\n' || code == '\r')
            wh_write_be(out, ' ', 1);
        else if (utf8proc_category(code) == UTF8PROC_CATEGORY_CC)
            wh_write_bytes(out, REPLACEMENT, strlen(REPLACEMENT));
        else
            wh_write_bytes(out, text->data + at, (size_t)size);
    }
}

whorl_status wh_fields_add(wh_fields *fields, int type, int number, wh_span text,
                           whorl_error *error)
{
    wh_writer utf8 = {0};
    const char *encoding = fields->encoding ? fields->encoding : "UTF-8";
    const bool valid = wh_write_utf8(&utf8, text, encoding, NULL) == WHORL_OK &&
                       wh_span_is_utf8((wh_span){utf8.data, utf8.size});
    if (!valid) {
        utf8.size = 0;
        wh_write_escaped(&utf8, text, false);
    }
    wh_writer *out = &fields->strings;
    wh_write_text(out, "%d.%d%c%c", type, number, '\0', valid ? VALID : INVALID);
    write_clean(out, &utf8);
    wh_write_be(out, '\0', 1);
    out->failed |= utf8.failed;
    wh_writer_discard(&utf8);
    return out->failed ? wh_fail_memory(error) : WHORL_OK;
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

const char *wh_fields_find(const wh_fields *fields, const char *tag, bool *valid)
{
    char wanted[TAG_SIZE];
    if (!tag || !shorten_tag(tag, wanted))
        return NULL;
    for (size_t at = 0; at < fields->strings.size;) {
        const char *stored = (const char *)fields->strings.data + at;
        const char *text = stored + strlen(stored) + 1;
        if (strcmp(stored, wanted) == 0) {
            *valid = *text == VALID;
            return text + 1;
        }
        at += (size_t)(text - stored) + strlen(text) + 1;
    }
    return NULL;
}

void wh_fields_free(wh_fields *fields)
{
    wh_writer_discard(&fields->strings);
}
