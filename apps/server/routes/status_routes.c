/* The routes that tell of the server itself. */
#include <stdlib.h>

#include "os/program/streams.h"
#include "server/http/embedded.h"
#include "server/routes/routes.h"

whorl_status get_health(request *call, whorl_error *error)
{
    return reply_json(&call->answer, json_pack("{ss}", "status", "ok"), error);
}

whorl_status get_openapi(request *call, whorl_error *error)
{
    return reply_embedded(&call->answer, "openapi.json")
               ? WHORL_OK
               : fail(error, WHORL_ERR_NOT_FOUND, "this build lacks openapi.json");
}

static void write_state(server *host, FILE *stream)
{
    const whorl_resident_info info = whorl_resident_describe(host->resident);
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } values[] = {
        {"whorl_prints", "gauge", "Prints loaded for searching.", info.prints},
        {"whorl_searches_total", "counter", "Searches of the gallery.", info.searches},
        {"whorl_search_batches_total", "counter", "Groups in which they ran.", info.batches},
        {"whorl_index_loads_total", "counter", "Times the whole index was loaded.", info.loads},
        {"whorl_connections", "gauge", "Open connections.",
         limits_used(&host->held, RESOURCE_CONNECTIONS)},
        {"whorl_jobs", "gauge", "Requests being worked on or queued.",
         limits_used(&host->held, RESOURCE_JOBS)},
        {"whorl_body_bytes", "gauge", "Room held for requests' bodies.",
         limits_used(&host->held, RESOURCE_BODY_BYTES)},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        metrics_write_value(stream, values[i].name, values[i].type, values[i].help,
                            (double)values[i].value);
}

whorl_status get_metrics(request *call, whorl_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = wh_open_memory(&text, &size);
    if (!stream)
        return fail_memory(error);
    write_state(call->host, stream);
    metrics_write(call->host->counted, stream);
    const bool whole = wh_close_memory(stream, &text, &size);
    reply_bytes(&call->answer, "text/plain; version=0.0.4; charset=utf-8",
                (whorl_bytes){(uint8_t *)text, size});
    return whole ? WHORL_OK : fail_memory(error);
}
