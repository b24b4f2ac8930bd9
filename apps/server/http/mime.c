#include "server/http/mime.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "whorl/text.h"

#define BLANKS " \t\r\n"

enum {
    MAX_SECTIONS = 32,
};

static void add_bytes(mime_text *to, size_t *length, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count && *length + 1 < sizeof to->text; i++)
        to->text[(*length)++] = bytes[i];
    to->text[*length] = '\0';
}

/* Passes over comments too, which are in parentheses and may nest. */
static const char *skip_blanks(const char *at)
{
    for (int depth = 0; *at && (depth > 0 || *at == '(' || strchr(BLANKS, *at)); at++) {
        depth += (*at == '(') - (*at == ')');
        at += *at == '\\' && at[1];
    }
    return at;
}

/* A backslash escapes only a quote or another backslash, since clients send Windows paths bare. */
static const char *read_quoted(const char *at, mime_text *value)
{
    size_t length = 0;
    value->text[0] = '\0';
    for (; *at && *at != '"'; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        add_bytes(value, &length, at, 1);
    }
    return at;
}

/* Clients leave out quotes that are due, so this goes on up to a semicolon or a last comment. */
static const char *read_bare(const char *at, mime_text *value)
{
    size_t length = 0, count = strcspn(at, ";");
    for (size_t i = 1; i < count; i++) {
        if (strchr(BLANKS, at[i])) {
            const size_t next = (size_t)(skip_blanks(at + i) - at);
            count = next >= count ? i : count;
            i = next;
        }
    }
    add_bytes(value, &length, at, count);
    return skip_blanks(at + count);
}

static const char *read_value(const char *at, mime_text *value)
{
    at = skip_blanks(at);
    return *at == '"' ? skip_blanks(read_quoted(at + 1, value)) : read_bare(at, value);
}

mime_text mime_value(const char *header)
{
    mime_text value;
    read_value(header, &value);
    for (char *at = value.text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return value;
}

static bool find_attribute(const char *header, const char *name, const char *suffix,
                           mime_text *value)
{
    char wanted[64];
    const size_t size = (size_t)snprintf(wanted, sizeof wanted, "%s%s", name, suffix);
    for (const char *at = read_value(header, value); (at = strchr(at, ';'));) {
        const char *attribute = skip_blanks(at + 1);
        const size_t length = strcspn(attribute, "=;(" BLANKS);
        at = skip_blanks(attribute + length);
        if (*at != '=')
            continue;
        at = read_value(at + 1, value);
        if (length == size && wh_same_start_caseless(attribute, wanted, size))
            return true;
    }
    return false;
}

/* Replaces `mark` and two hexadecimal digits with their byte. With '=', the mark also joins a line
 * to the next. Returns the new size. */
static size_t unescape(uint8_t *text, size_t size, uint8_t mark)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        size_t end = i + 1;
        while (text[i] == '=' && end < size && text[end] && strchr(" \t\r", text[end]))
            end++;
        if (text[i] == mark && size - i > 2 && isxdigit(text[i + 1]) && isxdigit(text[i + 2])) {
            text[kept++] =
                (uint8_t)strtol((char[]){(char)text[i + 1], (char)text[i + 2], 0}, NULL, 16);
            i += 2;
        } else if (text[i] == '=' && mark == '=' && (end == size || text[end] == '\n')) {
            i = end;
        } else {
            text[kept++] = text[i];
        }
    }
    return kept;
}

static bool decode_base64(whorl_bytes *content)
{
    enum {
        PIECE = 4096
    };
    EVP_ENCODE_CTX *state = EVP_ENCODE_CTX_new();
    if (!state)
        return false;
    EVP_DecodeInit(state);
    bool sound = !memchr(content->data, '-', content->size); /* OpenSSL would stop there */
    size_t kept = 0;
    for (size_t from = 0; sound && from < content->size + PIECE; from += PIECE) {
        uint8_t decoded[PIECE];
        int count = 0;
        const size_t left = from < content->size ? content->size - from : 0;
        sound = (left ? EVP_DecodeUpdate(state, decoded, &count, content->data + from,
                                         left < PIECE ? (int)left : PIECE)
                      : EVP_DecodeFinal(state, decoded, &count)) >= 0;
        memcpy(content->data + kept, decoded, (size_t)count);
        kept += (size_t)count;
    }
    EVP_ENCODE_CTX_free(state);
    content->size = kept;
    return sound;
}

bool mime_decode(const char *encoding, whorl_bytes *content)
{
    if (strcmp(encoding, "base64") == 0)
        return decode_base64(content);
    if (strcmp(encoding, "quoted-printable") == 0) {
        content->size = unescape(content->data, content->size, '=');
        return true;
    }
    return !*encoding || strcmp(encoding, "binary") == 0 || strcmp(encoding, "8bit") == 0 ||
           strcmp(encoding, "7bit") == 0;
}

static bool take_as_utf8(const char *charset, const whorl_bytes *text, mime_text *value)
{
    whorl_bytes utf8;
    if (whorl_text_decode(text->data, text->size, *charset ? charset : NULL, &utf8, NULL) !=
        WHORL_OK)
        return false;
    add_bytes(value, &(size_t){0}, (char *)utf8.data, utf8.size);
    free(utf8.data);
    return true;
}

/* name*=CHARSET'LANGUAGE'TEXT, or the sections name*0, name*1... Those with a last star have
 * %-escapes. */
static bool find_extended(const char *header, const char *name, mime_text *value)
{
    mime_text charset = {""}, joined, section;
    size_t length = 0;
    const bool single = find_attribute(header, name, "*", &section);
    int count = 0;
    for (; count < (single ? 1 : MAX_SECTIONS); count++) {
        char plain[16], starred[16];
        snprintf(plain, sizeof plain, "*%d", count);
        snprintf(starred, sizeof starred, "*%d*", count);
        const bool escaped = single || find_attribute(header, name, starred, &section);
        if (!escaped && !find_attribute(header, name, plain, &section))
            break;
        char *text = section.text, *language = strchr(text, '\'');
        if (escaped && count == 0 && language && strchr(language + 1, '\'')) {
            add_bytes(&charset, &(size_t){0}, text, (size_t)(language - text));
            text = strchr(language + 1, '\'') + 1;
        }
        add_bytes(&joined, &length, text,
                  escaped ? unescape((uint8_t *)text, strlen(text), '%') : strlen(text));
    }
    return count > 0 &&
           take_as_utf8(charset.text, &(whorl_bytes){(uint8_t *)joined.text, length}, value);
}

/* =?CHARSET?B?BASE64?= is how .NET writes a name that is not ASCII. */
static void decode_word(mime_text *value)
{
    char charset[41];
    int start = 0;
    if (sscanf(value->text, "=?%40[^?]?%*1[Bb]?%n", charset, &start) != 1 || start == 0)
        return;
    mime_text word = *value;
    whorl_bytes text = {(uint8_t *)word.text + start, strcspn(word.text + start, "?")};
    if (strcmp((char *)text.data + text.size, "?=") == 0 && decode_base64(&text))
        take_as_utf8(charset, &text, value);
}

bool mime_parameter(const char *header, const char *name, mime_text *value)
{
    if (find_extended(header, name, value))
        return true;
    if (!find_attribute(header, name, "", value))
        return false;
    decode_word(value);
    return true;
}
