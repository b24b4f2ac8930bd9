#include "formats/text/text.h"

#include <utf8proc.h>

#include "base/numeric.h"
#include "formats/format.h"
#include "os/text/charset.h"

/* Takes off any byte-order mark, and gives the encoding that it declares, or else `otherwise`. */
static const char *take_mark(wh_span *file, const char *otherwise)
{
    static const struct {
        const char *encoding, *mark;
        size_t size;
    } MARKS[] = {
        {"UTF-32LE", "\xFF\xFE\0\0", 4}, {"UTF-32BE", "\0\0\xFE\xFF", 4},
        {"UTF-16LE", "\xFF\xFE", 2},     {"UTF-16BE", "\xFE\xFF", 2},
        {"UTF-8", "\xEF\xBB\xBF", 3},
    };
    for (size_t i = 0; i < WH_COUNT(MARKS); i++) {
        const size_t size = MARKS[i].size;
        if (file->size >= size && memcmp(file->data, MARKS[i].mark, size) == 0) {
            *file = (wh_span){(const char *)file->data + size, file->size - size};
            return MARKS[i].encoding;
        }
    }
    return otherwise;
}

/* Without an encoding, the bytes pass as they are. */
static whorl_status write_text(wh_writer *out, wh_span file, const char *encoding,
                               whorl_error *error)
{
    if (encoding)
        return wh_write_utf8(out, file, encoding, error);
    wh_write_bytes(out, file.data, file.size);
    return WHORL_OK;
}

whorl_status wh_text_finish(wh_writer *out, whorl_bytes *text, whorl_error *error)
{
    wh_write_bytes(out, "", 1);
    WH_TRY(wh_writer_finish(out, text, error));
    text->size--;
    return WHORL_OK;
}

static size_t count_lines(const char *text)
{
    size_t lines = 1;
    for (; *text; text++)
        lines += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return lines;
}

static whorl_status decode(wh_span file, const char *otherwise, whorl_bytes *text,
                           whorl_error *error)
{
    const char *encoding = take_mark(&file, otherwise);
    wh_writer out = {0};
    whorl_status status = write_text(&out, file, encoding, error);
    WH_TRY(wh_text_finish(&out, text, error));
    const char *decoded = (const char *)text->data;
    if (status == WHORL_ERR_FORMAT || strlen(decoded) < text->size)
        status =
            wh_fail(error, WHORL_ERR_FORMAT, "line %zu is not %.60s text; save the file as UTF-8%s",
                    count_lines(decoded), encoding ? encoding : "plain",
                    otherwise && encoding == otherwise
                        ? ", or name its encoding, as in --encoding windows-1252"
                        : "");
    if (status != WHORL_OK)
        whorl_bytes_free(text);
    return status;
}

whorl_status whorl_encoding_check(const char *encoding, whorl_error *error)
{
    return write_text(&(wh_writer){0}, (wh_span){"", 0}, encoding, error);
}

whorl_status whorl_text_decode(const void *data, size_t size, const char *encoding,
                               whorl_bytes *text, whorl_error *error)
{
    return decode((wh_span){data, size}, encoding ? encoding : "UTF-8", text, error);
}

whorl_status wh_text_unchecked(wh_span file, whorl_bytes *text, whorl_error *error)
{
    return decode(file, NULL, text, error);
}

whorl_status whorl_load_text(const char *path, whorl_bytes *text, whorl_error *error)
{
    *text = (whorl_bytes){0};
    whorl_bytes file;
    WH_TRY(whorl_load_file(path, &file, error));
    const whorl_status status = wh_text_unchecked((wh_span){file.data, file.size}, text, error);
    whorl_bytes_free(&file);
    return wh_error_prefix(error, status, path);
}

void wh_text_preview(wh_span file, char preview[WH_PREVIEW_SIZE])
{
    file.size = wh_min_size(file.size, WH_PREVIEW_SIZE * sizeof(uint32_t));
    const char *encoding = take_mark(&file, NULL);
    wh_writer out = {0};
    write_text(&out, file, encoding, NULL);
    const size_t length = wh_min_size(out.size, WH_PREVIEW_SIZE - 1);
    preview[0] = preview[length] = '\0';
    if (length && !memchr(out.data, 0, length))
        memcpy(preview, out.data, length);
    wh_writer_discard(&out);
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

bool wh_span_is_utf8(wh_span text)
{
    return utf8proc_decompose(text.data, (utf8proc_ssize_t)text.size, NULL, 0, 0) >= 0;
}

/* Overrides of the writing direction count, since they can make one id look like another. */
static bool is_control(utf8proc_int32_t code)
{
    return utf8proc_category(code) == UTF8PROC_CATEGORY_CC || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void wh_write_escaped(wh_writer *out, wh_span text, bool controls)
{
    for (const uint8_t *at = text.data, *end = at + text.size; at < end;) {
        utf8proc_int32_t code;
        const utf8proc_ssize_t size = utf8proc_iterate(at, end - at, &code);
        if (size > 0 && !(controls && is_control(code))) {
            wh_write_bytes(out, at, (size_t)size);
            at += size;
        } else {
            wh_write_text(out, "\\x%02x", *at++);
        }
    }
}

whorl_status whorl_text_escape(const char *bytes, bool controls, whorl_bytes *text,
                               whorl_error *error)
{
    wh_writer out = {0};
    wh_write_escaped(&out, (wh_span){bytes, strlen(bytes)}, controls);
    return wh_text_finish(&out, text, error);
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
