#include "server/http/form.h"

#include <jansson.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "common/failure.h"
#include "server/http/mime.h"
#include "server/http/multipart.h"
#include "whorl/text.h"

#define UNNAMED_FILE "upload"

enum {
    MAX_FIELDS = WHORL_MAX_FILES_PER_ID + 100,
    MAX_CONVERTED_BYTES = 1 << 20,
};

whorl_status form_feed(form *given, const char *data, size_t size, whorl_error *error)
{
    whorl_bytes *body = &given->body;
    const size_t needed = body->size + size + 1;
    if (!body->data || needed > given->capacity) {
        const size_t capacity = needed + body->size / 2;
        uint8_t *larger = realloc(body->data, capacity);
        if (!larger)
            return fail_memory(error);
        body->data = larger;
        given->capacity = capacity;
    }
    memcpy(body->data + body->size, data, size);
    body->size += size;
    body->data[body->size] = '\0';
    return WHORL_OK;
}

static const char *without_folders(const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            path = at + 1;
    return *path ? path : UNNAMED_FILE;
}

static void free_field(field *each)
{
    free(each->name);
    free(each->file_name);
    if (!each->borrowed)
        free(each->content.data);
}

/* Unless the content is borrowed, this takes it over, even on failure. */
static whorl_status add_field(form *given, const char *name, const char *file_name,
                              whorl_bytes content, bool borrowed, whorl_error *error)
{
    field added = {wh_string_copy(name),
                   file_name ? wh_string_copy(without_folders(file_name)) : NULL, content,
                   borrowed};
    const bool whole = added.name && (!file_name || added.file_name) && content.data;
    field *longer = whole && given->count < MAX_FIELDS
                        ? realloc(given->fields, (given->count + 1) * sizeof *longer)
                        : NULL;
    if (longer) {
        given->fields = longer;
        longer[given->count++] = added;
        return WHORL_OK;
    }
    free_field(&added);
    return given->count == MAX_FIELDS
               ? fail(error, WHORL_ERR_LIMIT, "a request takes at most %d fields", MAX_FIELDS)
               : fail_memory(error);
}

whorl_status form_add(form *given, const char *name, const char *text, size_t size,
                      whorl_error *error)
{
    uint8_t *copy = calloc(size + 1, 1);
    if (copy && size)
        memcpy(copy, text, size);
    return add_field(given, name, NULL, (whorl_bytes){copy, size}, false, error);
}

typedef struct multipart_form {
    form *given;
    const char *const *files;
    const char *charset; /* of the text fields that name none */
} multipart_form;

static bool is_file(const multipart_form *reading, const char *name)
{
    const char *const *file = reading->files;
    while (*file && strcmp(*file, name) != 0)
        file++;
    return *file != NULL;
}

static whorl_status take_part(void *user, const form_part *part, whorl_error *error)
{
    multipart_form *reading = user;
    /* A browser sends this for a file that was not chosen. */
    if (part->file_name && !*part->file_name && part->content.size == 0)
        return WHORL_OK;
    if (strcmp(part->name, "_charset_") == 0) {
        reading->charset = (const char *)part->content.data;
        return WHORL_OK;
    }
    const char *charset = part->charset ? part->charset : reading->charset;
    if (is_file(reading, part->name) || !*charset || wh_same_caseless(charset, "utf-8") ||
        wh_same_caseless(charset, "us-ascii"))
        return add_field(reading->given, part->name, part->file_name, part->content, true, error);
    whorl_bytes utf8;
    if (part->content.size > MAX_CONVERTED_BYTES ||
        whorl_text_decode(part->content.data, part->content.size, charset, &utf8, NULL) != WHORL_OK)
        return fail_usage(error, "the field '%.64s' cannot be read as %.64s; send it in UTF-8",
                          part->name, charset);
    return add_field(reading->given, part->name, part->file_name, utf8, false, error);
}

/* A value that is not a string is kept as its JSON text. */
static whorl_status take_member(form *given, const char *name, const json_t *value,
                                whorl_error *error)
{
    if (json_is_null(value))
        return WHORL_OK;
    if (json_is_string(value))
        return form_add(given, name, json_string_value(value), json_string_length(value), error);
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    return add_field(given, name, NULL, (whorl_bytes){(uint8_t *)text, text ? strlen(text) : 0},
                     false, error);
}

static whorl_status take_object(form *given, const char *text, size_t size, whorl_error *error)
{
    json_error_t fault;
    json_t *object = json_loadb(text, size, JSON_REJECT_DUPLICATES, &fault);
    if (!object)
        return fail_usage(error, "the body is not JSON: line %d: %s", fault.line, fault.text);
    whorl_status status = WHORL_OK;
    for (void *at = json_object_iter(object); at && status == WHORL_OK;
         at = json_object_iter_next(object, at))
        status = take_member(given, json_object_iter_key(at), json_object_iter_value(at), error);
    json_decref(object);
    return status;
}

static whorl_status take_urlencoded(form *given, char *text, whorl_error *error)
{
    for (char *plus = text; (plus = strchr(plus, '+'));)
        *plus = ' ';
    for (char *name; (name = wh_string_word(&text, "&\r\n"));) {
        char *value = name + strcspn(name, "=");
        if (*value)
            *value++ = '\0';
        MHD_http_unescape(name);
        TRY(form_add(given, name, value, MHD_http_unescape(value), error));
    }
    return WHORL_OK;
}

static size_t byte_order_mark_size(const whorl_bytes *content)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return strncmp((const char *)content->data, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

/* It goes by content, since curl -d calls JSON a form unless told otherwise. */
static whorl_status take_bare_fields(form *given, const char *type, whorl_error *error)
{
    const size_t mark = byte_order_mark_size(&given->body), size = given->body.size - mark;
    char *text = (char *)given->body.data + mark;
    if (text[strspn(text, " \t\r\n")] == '{')
        return take_object(given, text, size, error);
    if (strcmp(type, MHD_HTTP_POST_ENCODING_FORM_URLENCODED) == 0 && strlen(text) == size)
        return take_urlencoded(given, text, error);
    return fail_usage(error, "the body is not a form or a JSON object; check its Content-Type");
}

/* The parameter "name" is the file's, and so is no field. */
static whorl_status take_bare_file(form *given, whorl_error *error)
{
    const char *name = form_text(given, "name");
    TRY(add_field(given, "file", name ? name : UNNAMED_FILE, given->body, true, error));
    field *naming = (field *)form_find(given, "name");
    if (naming) {
        free_field(naming);
        *naming = given->fields[--given->count];
    }
    return WHORL_OK;
}

whorl_status form_read(form *given, const char *type, const char *const *files, whorl_error *error)
{
    if (given->body.size == 0)
        return WHORL_OK;
    const mime_text kind = mime_value(type ? type : "");
    if (strcmp(kind.text, MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA) == 0)
        return multipart_read(type, given->body, take_part, &(multipart_form){given, files, ""},
                              error);
    return files[0] ? take_bare_file(given, error) : take_bare_fields(given, kind.text, error);
}

void form_free(form *given)
{
    for (size_t i = 0; i < given->count; i++)
        free_field(&given->fields[i]);
    free(given->fields);
    free(given->body.data);
    *given = (form){0};
}

const field *form_find(const form *given, const char *name)
{
    for (size_t i = 0; i < given->count; i++)
        if (strcmp(given->fields[i].name, name) == 0)
            return &given->fields[i];
    return NULL;
}

const char *form_text(const form *given, const char *name)
{
    const field *found = form_find(given, name);
    return found && found->content.size ? (const char *)found->content.data : NULL;
}

const char *form_document(const form *given, const char *name)
{
    const field *found = form_find(given, name);
    if (!found || found->content.size == 0)
        return NULL;
    return (const char *)found->content.data + byte_order_mark_size(&found->content);
}
