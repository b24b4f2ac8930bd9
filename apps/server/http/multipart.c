#include "server/http/multipart.h"

#include <string.h>

#include "base/chars.h"
#include "common/failure.h"
#include "server/http/mime.h"

typedef struct reader {
    mime_text boundary;
    size_t boundary_length;
    uint8_t *next, *end;
    bool
        bare_line_feeds; /* the first boundary's line has no carriage return, as scripts write it */
    bool closed;
} reader;

typedef struct part_head {
    mime_text disposition, type, encoding;
} part_head;

/* If the line is a boundary, goes on to the next. */
static bool pass_boundary(reader *in, uint8_t *line)
{
    if ((size_t)(in->end - line) < 2 + in->boundary_length || memcmp(line, "--", 2) != 0 ||
        memcmp(line + 2, in->boundary.text, in->boundary_length) != 0)
        return false;
    uint8_t *at = line + 2 + in->boundary_length;
    const bool last = in->end - at >= 2 && memcmp(at, "--", 2) == 0;
    at += last ? 2 : 0;
    while (at < in->end && (*at == ' ' || *at == '\t' || *at == '\r'))
        at++;
    if (at < in->end ? *at != '\n' : !last)
        return false;
    in->closed = last;
    in->next = at + (at < in->end);
    return true;
}

/* What lies before the next boundary, less the line break that belongs to that. */
static bool read_to_boundary(reader *in, whorl_bytes *before)
{
    uint8_t *start = in->next;
    for (uint8_t *at = start; (at = memchr(at, '\n', (size_t)(in->end - at))); at++) {
        const bool has_return = !in->bare_line_feeds && at > start && at[-1] == '\r';
        if ((has_return || in->bare_line_feeds) && pass_boundary(in, at + 1)) {
            *before = (whorl_bytes){start, (size_t)(at - start) - has_return};
            return true;
        }
    }
    return false;
}

static whorl_status open_reader(reader *in, const char *type, whorl_bytes body, whorl_error *error)
{
    *in = (reader){.bare_line_feeds = true};
    if (!mime_parameter(type, "boundary", &in->boundary) || !in->boundary.text[0] ||
        strchr(in->boundary.text, '\n'))
        return fail_usage(error, "the form's Content-Type names no boundary");
    in->boundary_length = strlen(in->boundary.text);
    in->next = body.data;
    in->end = body.data + body.size;
    if (!pass_boundary(in, body.data) && !read_to_boundary(in, &(whorl_bytes){0}))
        return fail_usage(error, "the body lacks the boundary that its Content-Type names");
    in->bare_line_feeds = in->next[-2] != '\r';
    return WHORL_OK;
}

/* Takes a header off the front, and joins its lines. It is empty at the end of the head. */
static whorl_status take_header(whorl_bytes *part, mime_text *header, whorl_error *error)
{
    size_t length = 0;
    while (part->size > 0) {
        const char next = (char)*part->data++;
        part->size--;
        if (next == '\n' && (length == 0 || part->size == 0 || !strchr(" \t", *part->data)))
            break;
        if (next == '\0' || length + 1 == sizeof header->text)
            return fail_usage(error,
                              "a part of the form has a header that is too long, or not text");
        if (next != '\r' && next != '\n')
            header->text[length++] = next;
    }
    header->text[length] = '\0';
    return WHORL_OK;
}

static void keep_if_named(const mime_text *header, const char *name, mime_text *value)
{
    if (!wh_same_start_caseless(header->text, name, strlen(name)))
        return;
    const char *colon = header->text + strlen(name);
    colon += strspn(colon, " \t");
    if (*colon == ':')
        memcpy(value->text, colon + 1, strlen(colon));
}

/* Leaves the content in `part`. */
static whorl_status next_part(reader *in, part_head *head, whorl_bytes *part, whorl_error *error)
{
    if (!read_to_boundary(in, part))
        return fail_usage(error, "the form is cut short: it lacks its last boundary");
    head->disposition.text[0] = head->type.text[0] = head->encoding.text[0] = '\0';
    mime_text header;
    do {
        TRY(take_header(part, &header, error));
        keep_if_named(&header, "Content-Disposition", &head->disposition);
        keep_if_named(&header, "Content-Type", &head->type);
        keep_if_named(&header, "Content-Transfer-Encoding", &head->encoding);
    } while (header.text[0]);
    return WHORL_OK;
}

static whorl_status visit_part(const char *name, const part_head *head, whorl_bytes content,
                               part_visitor *visit, void *user, whorl_error *error)
{
    const mime_text encoding = mime_value(head->encoding.text);
    if (!mime_decode(encoding.text, &content))
        return fail_usage(error, "the field '%.64s' cannot be decoded as %.64s", name,
                          encoding.text);
    content.data[content.size] = '\0';
    mime_text file_name, charset;
    const form_part part = {
        name,
        mime_parameter(head->disposition.text, "filename", &file_name) ? file_name.text : NULL,
        mime_parameter(head->type.text, "charset", &charset) ? charset.text : NULL,
        content,
    };
    return visit(user, &part, error);
}

/* Older clients send several files of one field as a multipart body of their own. */
static whorl_status visit_nested(const char *name, const char *type, whorl_bytes body,
                                 part_visitor *visit, void *user, whorl_error *error)
{
    reader in;
    TRY(open_reader(&in, type, body, error));
    while (!in.closed) {
        part_head head;
        whorl_bytes content;
        TRY(next_part(&in, &head, &content, error));
        TRY(visit_part(name, &head, content, visit, user, error));
    }
    return WHORL_OK;
}

whorl_status multipart_read(const char *type, whorl_bytes body, part_visitor *visit, void *user,
                            whorl_error *error)
{
    reader in;
    TRY(open_reader(&in, type, body, error));
    while (!in.closed) {
        part_head head;
        whorl_bytes content;
        TRY(next_part(&in, &head, &content, error));
        mime_text name;
        if (!head.disposition.text[0] && content.size == 0)
            continue; /* how .NET writes a form with no fields */
        if (!mime_parameter(head.disposition.text, "name", &name))
            return fail_usage(error, "a part of the form lacks name=\"...\"");
        if (strcmp(mime_value(head.type.text).text, "multipart/mixed") == 0)
            TRY(visit_nested(name.text, head.type.text, content, visit, user, error));
        else
            TRY(visit_part(name.text, &head, content, visit, user, error));
    }
    return WHORL_OK;
}
