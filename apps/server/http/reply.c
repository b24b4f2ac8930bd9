#include "server/http/reply.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/failure.h"
#include "common/json.h"

#define CONTENT_SECURITY_POLICY                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self' %s; img-src 'self' blob: data:; "     \
    "connect-src 'self'; frame-src blob:; base-uri 'none'; form-action 'none'; "                   \
    "frame-ancestors 'none'"

enum {
    JSON_DIGITS = 15, /* what a double holds without noise */
    PIECE_BYTES = 64 << 10,
};

static const struct {
    unsigned status; /* 0 for any */
    const char *name, *value;
} HEADERS[] = {
    {0, "X-Content-Type-Options", "nosniff"},
    {0, "Referrer-Policy", "no-referrer"},
    {0, "Cross-Origin-Resource-Policy", "same-origin"},
    {0, "Cache-Control", "no-store"},
    {MHD_HTTP_UNAUTHORIZED, "WWW-Authenticate", "Bearer"},
    {MHD_HTTP_SERVICE_UNAVAILABLE, "Retry-After", "1"},
    {MHD_HTTP_SERVICE_UNAVAILABLE, "Connection", "close"},
};

void reply_free(reply *answer)
{
    if (!answer->borrowed)
        free(answer->body.data);
    memset(answer, 0, sizeof *answer);
}

void reply_bytes(reply *answer, const char *type, whorl_bytes body)
{
    reply_free(answer);
    *answer = (reply){.status = MHD_HTTP_OK, .type = type, .body = body};
}

whorl_status reply_json(reply *answer, json_t *value, whorl_error *error)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(value);
    if (!text)
        return fail_memory(error);
    const size_t length = strlen(text);
    text[length] = '\n';
    reply_bytes(answer, "application/json", (whorl_bytes){(uint8_t *)text, length + 1});
    return WHORL_OK;
}

whorl_status reply_png(reply *answer, const whorl_image *image, whorl_error *error)
{
    whorl_bytes png;
    TRY(whorl_image_to_bytes(image, "png", &png, error));
    reply_bytes(answer, "image/png", png);
    return WHORL_OK;
}

void reply_refusal(reply *answer, unsigned status, const char *code, const char *message)
{
    reply_free(answer);
    reply_json(answer, json_pack("{so}", "error", refusal_to_json(code, message)),
               &(whorl_error){0});
    answer->status = status;
}

static unsigned http_status(whorl_status status)
{
    enum {
        TOO_LARGE = 413, /* the library renames these two from version to version */
        UNPROCESSABLE = 422,
        CLIENT_HAS_GONE = 499, /* as nginx counts it */
    };
    switch (status) {
    case WHORL_ERR_ARGUMENT:
        return MHD_HTTP_BAD_REQUEST;
    case WHORL_ERR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case WHORL_ERR_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case WHORL_ERR_LIMIT:
        return TOO_LARGE;
    case WHORL_ERR_FORMAT:
        return MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
    case WHORL_ERR_DAMAGED:
    case WHORL_ERR_POOR:
    case WHORL_ERR_VERSION:
        return UNPROCESSABLE;
    case WHORL_ERR_CANCELLED:
        return CLIENT_HAS_GONE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

void reply_failure(reply *answer, const whorl_error *error)
{
    reply_refusal(answer, http_status(error->status), whorl_status_code(error->status),
                  error->message);
}

static bool add_header(struct MHD_Response *response, const char *name, const char *value)
{
    return !value || MHD_add_response_header(response, name, value) == MHD_YES;
}

/* A report that the page shows is under the page's policy as well as its own. */
static bool add_policy(struct MHD_Response *response)
{
    whorl_style_source report;
    if (whorl_report_style_source(&report, NULL) != WHORL_OK)
        return false;
    char policy[sizeof CONTENT_SECURITY_POLICY + sizeof report.text];
    snprintf(policy, sizeof policy, CONTENT_SECURITY_POLICY, report.text);
    return add_header(response, "Content-Security-Policy", policy);
}

/* A piece at a time, to see how fast the client reads. */
static ssize_t next_piece(void *user, uint64_t sent, char *piece, size_t room)
{
    const reply *answer = user;
    const size_t left = answer->body.size - sent, size = left < room ? left : room;
    memcpy(piece, answer->body.data + sent, size);
    limits_credit(answer->reader, size);
    return (ssize_t)size;
}

enum MHD_Result reply_send(reply *answer, struct MHD_Connection *connection, client *reader)
{
    answer->reader = reader;
    struct MHD_Response *response =
        MHD_create_response_from_callback(answer->body.size, PIECE_BYTES, next_piece, answer, NULL);
    if (!response)
        return MHD_NO;
    char wait[sizeof "-2147483648"];
    snprintf(wait, sizeof wait, "%d", answer->retry_after);
    bool whole = add_policy(response) &&
                 add_header(response, "Retry-After", answer->retry_after ? wait : NULL) &&
                 add_header(response, "Content-Type", answer->type) &&
                 add_header(response, "Allow", answer->allow);
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
        if (HEADERS[i].status == 0 || HEADERS[i].status == answer->status)
            whole &= add_header(response, HEADERS[i].name, HEADERS[i].value);
    const enum MHD_Result queued =
        whole ? MHD_queue_response(connection, answer->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return queued;
}
