#include "server/connection.h"

#include <stdlib.h>

#include "common/console.h"
#include "os/clock.h"
#include "server/http/embedded.h"
#include "server/routes/routes.h"

enum {
    MAX_FIELDS_BYTES = 1 << 20, /* the body of a request without files */
    MAX_OPEN_BYTES = 8 << 10,
    /* A client that is still sending seldom reads a refusal, so this much is let pass, unkept. */
    DISCARDED_WITHOUT_TOKEN = 4 << 20,
    DISCARDED_WITH_TOKEN = 1 << 30,
};

struct exchange {
    request call; /* once it has an answer, the rest of the body is discarded */
    struct MHD_Connection *connection;
    double began;
    bool has_token;
    size_t discarded;
};

static const char *header(const exchange *current, const char *name)
{
    return MHD_lookup_connection_value(current->connection, MHD_HEADER_KIND, name);
}

static bool refuse(exchange *current, unsigned status, const char *code, const char *message)
{
    reply_refusal(&current->call.answer, status, code, message);
    return false;
}

static bool refuse_as_busy(exchange *current, const char *reason)
{
    return refuse(current, MHD_HTTP_SERVICE_UNAVAILABLE, "busy", reason);
}

static bool succeeds(exchange *current, whorl_status status, const whorl_error *error)
{
    if (status != WHORL_OK)
        reply_failure(&current->call.answer, error);
    return status == WHORL_OK;
}

static bool take(exchange *current, resource what, size_t amount)
{
    static const char *const reasons[] = {
        [RESOURCE_REQUESTS] = "there are too many connections; try again shortly",
        [RESOURCE_JOBS] = "the queue is full; try again shortly",
        [RESOURCE_BODY_BYTES] = "too much is being uploaded; try again shortly",
    };
    return limits_take(current->call.peer, what, amount) || refuse_as_busy(current, reasons[what]);
}

/* Asked at the head and again after the body, since a slow client's place may have been given away.
 */
static bool take_place(exchange *current)
{
    const route *chosen = current->call.route;
    return (chosen->open || take(current, RESOURCE_REQUESTS, 1)) &&
           (!chosen->needs_worker || take(current, RESOURCE_JOBS, 1));
}

static void let_go_of_work(exchange *current)
{
    form_free(&current->call.given);
    limits_give_back(current->call.peer, RESOURCE_BODY_BYTES);
    limits_give_back(current->call.peer, RESOURCE_JOBS);
}

/* A refused body must not keep the server from stopping. */
static void let_go_of_all(exchange *current)
{
    let_go_of_work(current);
    limits_give_back(current->call.peer, RESOURCE_REQUESTS);
}

static size_t max_discarded(const exchange *current)
{
    return current->has_token ? DISCARDED_WITH_TOKEN : DISCARDED_WITHOUT_TOKEN;
}

/* False if it is answered already: with a file of the page, or a refusal. */
static bool find_route(exchange *current, const char *method, const char *url)
{
    request *call = &current->call;
    const char *allowed;
    call->route = route_find(method, url, &call->number, &allowed);
    if (call->route)
        return true;
    if (url[0] == '/' && reply_embedded(&call->answer, url[1] ? url + 1 : "index.html")) {
        if (strcmp(method, "GET") == 0)
            return false;
        allowed = "GET";
    }
    if (!allowed)
        return refuse(current, MHD_HTTP_NOT_FOUND, "not_found",
                      "no such route; " API_ROOT "openapi.json lists them");
    refuse(current, MHD_HTTP_METHOD_NOT_ALLOWED, "wrong_method", "this route takes another method");
    call->answer.allow = allowed;
    return false;
}

/* No cookie is used, so another site's page has no credentials to send. This keeps it from trying
 * passwords through a visitor's browser. */
static bool admit_site(exchange *current)
{
    const char *site = header(current, "Sec-Fetch-Site");
    const bool foreign = site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0;
    return !foreign || strcmp(current->call.route->method, "GET") == 0 ||
           refuse(current, MHD_HTTP_FORBIDDEN, "forbidden", "another site's page may not ask this");
}

static bool authorise(exchange *current)
{
    request *call = &current->call;
    if (call->route->open)
        return admit_site(current);
    whorl_error error;
    const whorl_status status = tokens_identify(
        &call->host->accepted, header(current, "Authorization"), &call->caller, &error);
    if (status == WHORL_ERR_NOT_FOUND)
        return refuse(current, MHD_HTTP_UNAUTHORIZED, "unauthorized",
                      "a valid token is needed, or the secret of a session, in the header "
                      "'Authorization: Bearer TOKEN'");
    if (status == WHORL_ERR_CONFLICT)
        return refuse(current, MHD_HTTP_FORBIDDEN, "forbidden", error.message);
    if (status != WHORL_OK) {
        console_say("%s", error.message);
        return refuse(current, MHD_HTTP_INTERNAL_SERVER_ERROR, "io", "the accounts cannot be read");
    }
    if (!current->has_token)
        limits_await_client(call->peer, true);
    current->has_token = true;
    if (call->caller.must_change_password && call->route->right != WHORL_RIGHT_NONE)
        return refuse(current, MHD_HTTP_FORBIDDEN, "password_change_needed",
                      "choose a password of your own first");
    return request_permit(call, "this", call->route->right);
}

static whorl_status claim_name(request *call, const char *escaped, whorl_error *error)
{
    char name[3 * WHORL_MAX_NAME + 2];
    snprintf(name, sizeof name, "%s", escaped);
    MHD_http_unescape(name);
    return request_claim_name(call, "the header Whorl-Examiner", name, OWNER_NONE, error);
}

static bool admit_name(exchange *current)
{
    const char *name = header(current, "Whorl-Examiner");
    whorl_error error;
    return !name || current->call.route->open ||
           succeeds(current, claim_name(&current->call, name, &error), &error);
}

/* Asked at the head and again after the body, since the token may have been revoked meanwhile. */
static bool admit_caller(exchange *current)
{
    return authorise(current) && admit_name(current);
}

static bool admit_task(exchange *current)
{
    const char *number = header(current, "Whorl-Task");
    whorl_error error;
    return !number || succeeds(current,
                               request_parse_number("Whorl-Task", number, MAX_STORED_NUMBER,
                                                    &current->call.work.number, &error),
                               &error);
}

/* Without a token, nothing is kept of a body but a name and a password. */
static bool admit_body(exchange *current, size_t size)
{
    const request *call = &current->call;
    if (call->route->open && size > (call->route->texts[0] ? MAX_OPEN_BYTES : 0))
        return refuse(current, MHD_HTTP_BAD_REQUEST, "bad_argument",
                      call->route->texts[0] ? "the body is too long" : "this route takes no body");
    const size_t limit = call->route->files[0] ? call->host->max_body : MAX_FIELDS_BYTES;
    whorl_error error;
    return size <= limit || succeeds(current,
                                     fail(&error, WHORL_ERR_LIMIT,
                                          "the body is past the limit of %zu MB", limit >> 20),
                                     &error);
}

static bool admit(exchange *current, const char *method, const char *url, size_t length)
{
    if (limits_is_stopping(&current->call.host->held))
        return refuse_as_busy(current, "the server is stopping");
    return find_route(current, method, url) && admit_caller(current) && admit_task(current) &&
           admit_body(current, length) && take_place(current);
}

enum MHD_Result exchange_begin(server *host, struct MHD_Connection *connection, client *peer,
                               const char *method, const char *url, exchange **begun)
{
    exchange *current = *begun = calloc(1, sizeof *current);
    if (!current)
        return MHD_NO;
    current->call.host = host;
    current->call.peer = peer;
    current->connection = connection;
    current->began = wh_steady_seconds();
    const char *stated = header(current, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const size_t length = stated ? strtoull(stated, NULL, 10) : 0;

    if (admit(current, strcmp(method, "HEAD") == 0 ? "GET" : method, url, length))
        return MHD_YES;
    let_go_of_all(current);
    const bool at_once = length > max_discarded(current) || header(current, MHD_HTTP_HEADER_EXPECT);
    return at_once ? exchange_answer(current) : MHD_YES;
}

/* Memory is taken for the bytes that have come, not for those that were declared. */
static bool keep(exchange *current, const char *data, size_t size)
{
    form *given = &current->call.given;
    const size_t total = given->body.size + size;
    whorl_error error;
    return admit_body(current, total) && take(current, RESOURCE_BODY_BYTES, total) &&
           succeeds(current, form_feed(given, data, size, &error), &error);
}

enum MHD_Result exchange_feed(exchange *current, const char *data, size_t size)
{
    limits_credit(current->call.peer, size);
    if (!current->call.answer.status && keep(current, data, size))
        return MHD_YES;
    let_go_of_all(current);
    current->discarded += size;
    return current->discarded <= max_discarded(current) ? MHD_YES : MHD_NO;
}

static enum MHD_Result take_parameter(void *user, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t size)
{
    (void)kind;
    exchange *current = user;
    if (strcmp(name, "password") == 0 || strcmp(name, "new_password") == 0) {
        refuse(current, MHD_HTTP_BAD_REQUEST, "bad_argument",
               "send a password in the body: addresses get logged");
        return MHD_NO;
    }
    whorl_error error;
    return name_size == 0 ||
                   succeeds(current, form_add(&current->call.given, name, value, size, &error),
                            &error)
               ? MHD_YES
               : MHD_NO;
}

static bool read_fields(exchange *current)
{
    request *call = &current->call;
    MHD_get_connection_values_n(current->connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                                current);
    const char *type = header(current, MHD_HTTP_HEADER_CONTENT_TYPE);
    whorl_error error;
    return !call->answer.status &&
           succeeds(current, form_read(&call->given, type, call->route->files, &error), &error);
}

enum MHD_Result exchange_answer(exchange *current)
{
    request *call = &current->call;
    if (!limits_end_wait(call->peer))
        return MHD_NO;
    if (!call->answer.status && admit_caller(current) && take_place(current) &&
        read_fields(current))
        request_answer(call);
    let_go_of_work(current);
    metrics_count(call->host->counted, call->route, call->answer.status,
                  wh_steady_seconds() - current->began);
    limits_await_client(call->peer, current->has_token);
    return reply_send(&call->answer, current->connection, call->peer);
}

void exchange_free(exchange *current)
{
    if (!current)
        return;
    let_go_of_all(current);
    reply_free(&current->call.answer);
    limits_await_client(current->call.peer, false);
    free(current);
}
