#include "form.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/failure.h"

#define UNNAMED_FILE "upload"

enum {
    MAX_FIELDS = WHORL_MAX_FILES_PER_ID + 100,
    PARSER_BYTES = 32 << 10,
};

static bool is_sound(const form *given)
{
    return given->failure.status == WHORL_OK;
}

static whorl_status append(field *grown, const char *data, size_t size, whorl_error *error)
{
    whorl_bytes *content = &grown->content;
    const size_t needed = content->size + size + 1;
    if (!content->data || needed > grown->capacity) {
        const size_t capacity = needed + content->size / 2;
        uint8_t *larger = realloc(content->data, capacity);
        if (!larger)
            return fail_memory(error);
        content->data = larger;
        grown->capacity = capacity;
    }
    if (size)
        memcpy(content->data + content->size, data, size);
    content->size += size;
    content->data[content->size] = '\0';
    return WHORL_OK;
}

static const char *without_folders(const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            path = at + 1;
    return *path ? path : UNNAMED_FILE;
}

static whorl_status add_field(form *given, const char *name, const char *file_name,
                              const char *data, size_t size)
{
    whorl_error *error = &given->failure;
    if (given->count == MAX_FIELDS)
        return fail(error, WHORL_ERR_LIMIT, "a request takes at most %d fields", MAX_FIELDS);
    field *longer = realloc(given->fields, (given->count + 1) * sizeof *longer);
    if (!longer)
        return fail_memory(error);
    given->fields = longer;
    field *added = &longer[given->count++];
    *added = (field){.name = strdup(name),
                     .file_name = file_name ? strdup(without_folders(file_name)) : NULL};
    if (!added->name || (file_name && !added->file_name))
        return fail_memory(error);
    return append(added, data, size, error);
}

/* The parser may announce a part with no bytes, and then give its first at the same offset. */
static bool is_announced(const field *last, const char *name, const char *file_name)
{
    return last->content.size == 0 && strcmp(last->name, name) == 0 &&
           !file_name == !last->file_name &&
           (!file_name || strcmp(last->file_name, without_folders(file_name)) == 0);
}

static enum MHD_Result take_part(void *user, enum MHD_ValueKind kind, const char *name,
                                 const char *file_name, const char *type, const char *encoding,
                                 const char *data, uint64_t offset, size_t size)
{
    (void)kind, (void)type, (void)encoding;
    form *given = user;
    field *last = given->count ? &given->fields[given->count - 1] : NULL;
    if (!name)
        describe(&given->failure, WHORL_ERR_ARGUMENT, "a part of the form lacks name=\"...\"");
    else if (last && (offset > 0 || is_announced(last, name, file_name)))
        append(last, data, size, &given->failure);
    else
        add_field(given, name, file_name, data, size);
    return is_sound(given) ? MHD_YES : MHD_NO;
}

static enum MHD_Result take_parameter(void *user, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t size)
{
    (void)kind;
    return name_size == 0 || add_field(user, name, NULL, value, size) == WHORL_OK ? MHD_YES
                                                                                  : MHD_NO;
}

static void note_malformed(form *given)
{
    if (is_sound(given))
        describe(&given->failure, WHORL_ERR_ARGUMENT,
                 "the body is not a whole form or JSON object; check its Content-Type");
}

static void begin_parts(form *given)
{
    given->parts = MHD_create_post_processor(given->connection, PARSER_BYTES, take_part, given);
    if (!given->parts)
        note_malformed(given);
}

static void end_parts(form *given)
{
    if (given->parts && MHD_destroy_post_processor(given->parts) != MHD_YES)
        note_malformed(given);
    given->parts = NULL;
}

void form_begin(form *given, struct MHD_Connection *connection, bool takes_file)
{
    static const char multipart[] = MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA;
    *given = (form){.connection = connection, .takes_file = takes_file};
    const char *type =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_TYPE);
    if (type && strncasecmp(type, multipart, strlen(multipart)) == 0)
        begin_parts(given);
}

void form_feed(form *given, const char *data, size_t size)
{
    if (!is_sound(given))
        return;
    if (!given->parts)
        append(&given->bare, data, size, &given->failure);
    else if (MHD_post_process(given->parts, data, size) != MHD_YES)
        note_malformed(given);
}

/* A value that is not a string is kept as its JSON text. */
static whorl_status take_member(form *given, const char *name, const json_t *value)
{
    if (json_is_null(value))
        return WHORL_OK;
    if (json_is_string(value))
        return add_field(given, name, NULL, json_string_value(value), json_string_length(value));
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    const whorl_status status =
        text ? add_field(given, name, NULL, text, strlen(text)) : fail_memory(&given->failure);
    free(text);
    return status;
}

static void take_object(form *given, const char *text, size_t size)
{
    json_error_t fault;
    json_t *object = json_loadb(text, size, JSON_REJECT_DUPLICATES, &fault);
    if (!object)
        describe(&given->failure, WHORL_ERR_ARGUMENT, "the body is not JSON: line %d: %s",
                 fault.line, fault.text);
    for (void *at = json_object_iter(object); at && is_sound(given);
         at = json_object_iter_next(object, at))
        take_member(given, json_object_iter_key(at), json_object_iter_value(at));
    json_decref(object);
}

static const char *after_byte_order_mark(const whorl_bytes *content)
{
    static const char mark[] = "\xEF\xBB\xBF";
    const char *text = (const char *)content->data;
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

/* It goes by content, since curl -d calls JSON a form unless told otherwise. */
static void take_bare_fields(form *given)
{
    const whorl_bytes *body = &given->bare.content;
    const char *text = after_byte_order_mark(body), *end = (const char *)body->data + body->size;
    if (text[strspn(text, " \t\r\n")] == '{') {
        take_object(given, text, (size_t)(end - text));
    } else {
        begin_parts(given);
        form_feed(given, text, (size_t)(end - text));
        end_parts(given);
    }
}

/* The parameter "name" is the file's, and so is no field. */
static void take_bare_file(form *given)
{
    const char *name = form_text(given, "name");
    if (add_field(given, "file", name ? name : UNNAMED_FILE, NULL, 0) != WHORL_OK)
        return;
    field *file = &given->fields[given->count - 1];
    const whorl_bytes empty = file->content;
    file->content = given->bare.content;
    given->bare.content = empty;

    field *naming = (field *)form_find(given, "name");
    if (naming) {
        free(naming->name);
        free(naming->content.data);
        *naming = given->fields[--given->count];
    }
}

whorl_status form_end(form *given, whorl_error *error)
{
    end_parts(given);
    if (is_sound(given))
        MHD_get_connection_values_n(given->connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                                    given);
    if (is_sound(given) && given->bare.content.size > 0)
        (given->takes_file ? take_bare_file : take_bare_fields)(given);
    if (!is_sound(given))
        *error = given->failure;
    return given->failure.status;
}

void form_free(form *given)
{
    end_parts(given);
    for (size_t i = 0; i < given->count; i++) {
        free(given->fields[i].name);
        free(given->fields[i].file_name);
        free(given->fields[i].content.data);
    }
    free(given->fields);
    free(given->bare.content.data);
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
    return found && found->content.size ? after_byte_order_mark(&found->content) : NULL;
}
