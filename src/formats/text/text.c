#include "formats/text/text.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "formats/format.h"
#include "os/charset.h"

#define UTF8_MARK "\xEF\xBB\xBF"

/* Fills at most `room` bytes of `text`, and counts them in `*length`. False unless the whole file
 * was valid and fitted. */
static bool to_utf8(wh_span file, char *text, size_t room, size_t *length)
{
    if (WH_STARTS_WITH(file, "\xFF\xFE") || WH_STARTS_WITH(file, "\xFE\xFF"))
        return wh_from_utf16(file, text, room, length);
    const size_t mark = WH_STARTS_WITH(file, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    *length = wh_min_size(file.size - mark, room);
    if (*length)
        memcpy(text, (const char *)file.data + mark, *length);
    return *length == file.size - mark;
}

whorl_status wh_text_decode(wh_span file, char **text, whorl_error *error)
{
    const size_t room = file.size + file.size / 2; /* two bytes of UTF-16 make at most three */
    *text = malloc(room + 1);
    if (!*text)
        return wh_fail_memory(error);
    size_t length;
    const bool whole = to_utf8(file, *text, room, &length);
    (*text)[length] = '\0';
    if (whole && strlen(*text) == length)
        return WHORL_OK;
    free(*text);
    *text = NULL;
    return whole ? wh_fail(error, WHORL_ERR_FORMAT, "not plain text; save it as UTF-8")
                 : wh_fail(error, WHORL_ERR_DAMAGED, "the UTF-16 text is cut short or damaged");
}

whorl_status whorl_load_text(const char *path, whorl_bytes *text, whorl_error *error)
{
    *text = (whorl_bytes){0};
    whorl_bytes file;
    WH_TRY(whorl_load_file(path, &file, error));
    char *decoded;
    const whorl_status status = wh_text_decode((wh_span){file.data, file.size}, &decoded, error);
    whorl_bytes_free(&file);
    if (status == WHORL_OK)
        *text = (whorl_bytes){(uint8_t *)decoded, strlen(decoded)};
    return wh_error_prefix(error, status, path);
}

void wh_text_preview(wh_span file, char preview[WH_PREVIEW_SIZE])
{
    size_t length;
    to_utf8(file, preview, WH_PREVIEW_SIZE - 1, &length);
    preview[memchr(preview, 0, length) ? 0 : length] = '\0';
}

char *wh_text_line(char **rest)
{
    char *line = *rest;
    if (*line == '\0')
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return line;
}

bool wh_is_utf8(const char *text)
{
    return utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

char *wh_text_normalise(const char *text, bool composed)
{
    const uint8_t *bytes = (const uint8_t *)text;
    return (char *)(composed ? utf8proc_NFC(bytes) : utf8proc_NFD(bytes));
}

size_t wh_utf8_room(const char *text)
{
    return 3 * strlen(text) + 1;
}

void wh_text_to_utf8(const char *text, char *out)
{
    if (wh_is_utf8(text))
        wh_string_put(out, text);
    else
        wh_from_windows_1252(text, out, wh_utf8_room(text));
}

const char *wh_text_fold(const char *text, char *out, size_t size)
{
    size_t length = 0;
    while (*text && length + 1 < size) {
        const size_t gap = strspn(text, " \t-_");
        const char letter = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
        out[length++] = (char)(gap ? '_' : letter);
        text += gap ? gap : 1;
    }
    out[length] = '\0';
    return out;
}
