#include "common/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    ESCAPE_LENGTH = sizeof "\\xNN" - 1
};

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The length of the UTF-8 character at `text`, or 0 if there is no valid one. */
static size_t decode(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char lead = (unsigned char)text[0];
    *code = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xC0 || lead >= 0xF8)
        return 0;
    const size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    *code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text[i]))
            return 0;
        *code = *code << 6 | ((unsigned char)text[i] & 0x3F);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= smallest[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

/* Overrides of the writing direction count, since they can make one id look like another. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

static char *escape(const char *text, bool controls_too)
{
    char *copy = malloc(strlen(text) * ESCAPE_LENGTH + 1);
    if (!copy)
        return NULL;
    char *end = copy;
    while (*text) {
        uint32_t code;
        const size_t length = decode(text, &code);
        if (length == 0 || (controls_too && is_control(code))) {
            end += snprintf(end, ESCAPE_LENGTH + 1, "\\x%02x", (unsigned char)*text++);
        } else {
            memcpy(end, text, length);
            end += length;
            text += length;
        }
    }
    *end = '\0';
    return copy;
}

char *text_for_terminal(const char *text)
{
    return escape(text, true);
}

json_t *text_to_json(const char *text)
{
    if (!text)
        return json_null();
    char *valid = escape(text, false);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *metadata_to_json(const whorl_person *person)
{
    json_t *object = json_object();
    for (size_t i = 0; object && i < person->metadata_count; i++) {
        json_t *key = text_to_json(person->metadata[i].key);
        if (json_object_set_new(object, json_string_value(key),
                                text_to_json(person->metadata[i].value)) != 0) {
            json_decref(object);
            object = NULL;
        }
        json_decref(key);
    }
    return object;
}

void text_write_csv(FILE *stream, const char *text)
{
    const char first = text[strspn(text, " ")];
    const bool formula = first && strchr("=+-@\t\r\n", first);
    /* Semicolons and tabs separate fields in some spreadsheets. */
    const bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    fprintf(stream, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted)
        fputc('"', stream);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += !is_continuation(*text);
    return width;
}
