#include "exchange.h"

#include <omp.h>
#include <stdlib.h>

#include "embedded.h"
#include "routes.h"

enum {
    MAX_FIELDS_BYTES = 1 << 20, /* the body of a request without files */
    /* A client that is still sending seldom reads a refusal, so this much is let pass, unkept. */
    DISCARDED_FOR_STRANGERS = 4 << 20,
    DISCARDED_FOR_BEARERS = 1 << 30,
};

struct exchange {
    request call; /* once it has an answer, the rest of the body is discarded */
    struct MHD_Connection *connection;
    double began;
    size_t taken[RESOURCE_COUNT];
    size_t received, discarded, max_discarded;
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

static bool refuse_as_busy(exchange *current, resource lacking)
{
    static const char *const reasons[] = {
        [RESOURCE_CONNECTIONS] = "there are too many connections; try again shortly",
        [RESOURCE_REQUESTS] = "the server is stopping",
        [RESOURCE_JOBS] = "the queue is full; try again shortly",
        [RESOURCE_BODY_BYTES] = "too much is being uploaded; try again shortly",
    };
    return refuse(current, MHD_HTTP_SERVICE_UNAVAILABLE, "busy", reasons[lacking]);
}

static bool take(exchange *current, resource what, size_t amount)
{
    if (!load_take(&current->call.host->held, what, amount))
        return refuse_as_busy(current, what);
    current->taken[what] += amount;
    return true;
}

static void give_back(exchange *current, resource what)
{
    if (current->taken[what])
        load_give_back(&current->call.host->held, what, current->taken[what]);
    current->taken[what] = 0;
}

static void let_go_of_work(exchange *current)
{
    form_free(&current->call.given);
    give_back(current, RESOURCE_BODY_BYTES);
    give_back(current, RESOURCE_JOBS);
}

static bool make_room_for_body(exchange *current, size_t size)
{
    const request *call = &current->call;
    const size_t limit = call->route->files[0] ? call->host->max_body : MAX_FIELDS_BYTES;
    if (size > limit) {
        whorl_error error;
        describe(&error, WHORL_ERR_LIMIT, "the body is past the limit of %zu MB", limit >> 20);
        reply_failure(&current->call.answer, &error);
        return false;
    }
    const size_t room = current->taken[RESOURCE_BODY_BYTES];
    return size <= room || take(current, RESOURCE_BODY_BYTES, size - room);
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

static bool authorise(exchange *current)
{
    request *call = &current->call;
    if (call->route->open)
        return true;
    if (!tokens_identify(&call->host->accepted, header(current, "Authorization"), &call->caller))
        return refuse(current, MHD_HTTP_UNAUTHORIZED, "unauthorized",
                      "a valid token is needed, in the header 'Authorization: Bearer TOKEN'");
    current->max_discarded = DISCARDED_FOR_BEARERS;
    return request_permit(call, "this", call->route->role);
}

/* Without a token, nothing is kept of a body. */
static bool admit_body(exchange *current, size_t size)
{
    if (size > 0 && current->call.route->open)
        return refuse(current, MHD_HTTP_BAD_REQUEST, "bad_argument", "this route takes no body");
    return make_room_for_body(current, size);
}

static bool admit(exchange *current, const char *method, const char *url, size_t length)
{
    return take(current, RESOURCE_REQUESTS, 1) && find_route(current, method, url) &&
           authorise(current) && admit_body(current, length) &&
           (!current->call.route->needs_worker || take(current, RESOURCE_JOBS, 1));
}

enum MHD_Result exchange_begin(server *host, struct MHD_Connection *connection, const char *method,
                               const char *url, bool spare, exchange **begun)
{
    exchange *current = *begun = calloc(1, sizeof *current);
    if (!current)
        return MHD_NO;
    current->call.host = host;
    current->connection = connection;
    current->max_discarded = DISCARDED_FOR_STRANGERS;
    current->began = omp_get_wtime();
    const char *stated = header(current, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const size_t length = stated ? strtoull(stated, NULL, 10) : 0;

    if (spare ? refuse_as_busy(current, RESOURCE_CONNECTIONS)
              : admit(current, strcmp(method, "HEAD") == 0 ? "GET" : method, url, length)) {
        form_begin(&current->call.given, connection, current->call.route->files[0] != NULL);
        return MHD_YES;
    }
    /* A refused body must not keep the server from stopping. */
    let_go_of_work(current);
    if (current->call.answer.status != MHD_HTTP_OK || length > 0)
        give_back(current, RESOURCE_REQUESTS);
    const bool at_once = length > current->max_discarded || header(current, MHD_HTTP_HEADER_EXPECT);
    return at_once ? exchange_answer(current) : MHD_YES;
}

enum MHD_Result exchange_feed(exchange *current, const char *data, size_t size)
{
    if (!current->call.answer.status && admit_body(current, current->received + size)) {
        current->received += size;
        form_feed(&current->call.given, data, size);
        return MHD_YES;
    }
    let_go_of_work(current);
    give_back(current, RESOURCE_REQUESTS);
    current->discarded += size;
    return current->discarded <= current->max_discarded ? MHD_YES : MHD_NO;
}

enum MHD_Result exchange_answer(exchange *current)
{
    request *call = &current->call;
    if (!call->answer.status)
        request_answer(call);
    let_go_of_work(current);
    metrics_count(call->host->counted, call->route, call->answer.status,
                  omp_get_wtime() - current->began);
    return reply_send(&call->answer, current->connection);
}

void exchange_free(exchange *current)
{
    if (!current)
        return;
    let_go_of_work(current);
    reply_free(&current->call.answer);
    give_back(current, RESOURCE_REQUESTS);
    free(current);
}
