#include "server/server.h"

#include <stdio.h>

#include "common/console.h"
#include "common/failure.h"
#include "common/galleries.h"
#include "common/options.h"
#include "common/serve.h"
#include "os/clock.h"
#include "os/heap.h"
#include "os/program/process.h"
#include "os/program/signals.h"
#include "os/program/socket.h"
#include "server/daemon.h"

enum {
    LARGEST_BODIES_AT_ONCE = 4,
    SPARE_CONNECTIONS = 32, /* on which a full server can still say that it is busy */
    CACHE_MB = 1024,
    TICKS_PER_TRIM = 20,
};

static const double TICK_SECONDS = 0.1;

static whorl_status check_flags(const arguments *args, whorl_error *error)
{
    if (!args->tls_cert != !args->tls_key)
        return fail_usage(error, "--tls-cert and --tls-key go together");
    if (args->tls_cert && args->no_tls)
        return fail_usage(error, "give --tls-cert or --no-tls, not both");
    return WHORL_OK;
}

/* Every search will be logged, so a log that cannot be written is found out now. */
static whorl_status check_gallery(const arguments *args, whorl_error *error)
{
    whorl_gallery *gallery;
    const whorl_status opened = gallery_open_as_actor(
        args, args->create ? WHORL_GALLERY_CREATE : WHORL_GALLERY_READ, &gallery, error);
    if (opened == WHORL_ERR_NOT_FOUND && !args->create)
        describe(error, opened, "%s; --create starts an empty one", error->message);
    TRY(opened);
    whorl_audit *log = NULL;
    const char *path = whorl_search_log_path(args->audit_log);
    const whorl_status status = whorl_audit_open(gallery, path, WHORL_AUDIT_APPEND, &log, error);
    if (status != WHORL_OK && !path)
        describe(error, status, "%s; --audit-log FILE keeps the log elsewhere", error->message);
    whorl_audit_close(log);
    whorl_gallery_close(gallery);
    return status;
}

static whorl_status load_engine(server *host, whorl_error *error)
{
    const arguments *args = host->args;
    if (args->model)
        TRY(whorl_liveness_model_read(args->model, &host->model, error));
    TRY(check_gallery(args, error));
    host->extractor = args->extractor;
    if (!host->extractor)
        TRY(whorl_extractor_create(&host->extractor, error));
    const whorl_resident_options options = resident_options(args, console_progress("Indexing"));
    TRY(whorl_resident_open(host->path, &options, &host->resident, error));
    console_clear();
    host->counted = metrics_create();
    return host->counted ? WHORL_OK : fail_memory(error);
}

static void announce(const server *host, const listener *place)
{
    printf("Listening on %s\n", place->url);
    if (host->accepted.made.hex[0])
        printf("Open %s#token=%s\n", place->url, host->accepted.made.hex);
    fflush(stdout);
}

static void keep_watch(server *host)
{
    wh_sleep(TICK_SECONDS);
    limits_close_overdue(&host->held);
    cache_expire(&host->cached);
}

static void await_interrupt(server *host)
{
    for (unsigned tick = 1; !wh_was_interrupted(); tick++) {
        keep_watch(host);
        /* Gaps between the blocks in use would otherwise add up, and an idle server keep its peak.
         */
        if (tick % TICKS_PER_TRIM == 0)
            wh_heap_trim();
    }
}

static whorl_status serve(server *host, listener *place, tls_identity *tls, whorl_error *error)
{
    const arguments *args = host->args;
    TRY(check_flags(args, error));
    if (args->tls_cert) {
        TRY(whorl_load_text(args->tls_cert, &tls->certificate, error));
        TRY(whorl_load_text(args->tls_key, &tls->key, error));
    }
    TRY(listener_open(place, args, error));
    TRY(tokens_open(&host->accepted, args, place->exposed, error));
    TRY(load_engine(host, error));

    /* A connection may hold a socket, the gallery and its log, which passes the usual 1,024 files.
     */
    wh_allow_many_files();
    wh_ignore_broken_pipes();
    wh_catch_interrupts();
    struct MHD_Daemon *daemon;
    /* The daemon's threads, and the programs that they start, are left to finish undisturbed. */
    wh_block_interrupts();
    const whorl_status started = daemon_start(host, place, tls, &daemon, error);
    wh_unblock_interrupts();
    TRY(started);
    announce(host, place);
    await_interrupt(host);
    limits_stop(&host->held);
    const size_t in_hand = limits_used(&host->held, RESOURCE_REQUESTS);
    if (in_hand)
        console_say("finishing the requests in hand: %zu; the same signal again stops at once",
                    in_hand);
    daemon_stop_listening(place, daemon);
    while (limits_used(&host->held, RESOURCE_REQUESTS) > 0)
        keep_watch(host);
    MHD_stop_daemon(daemon);
    return WHORL_OK;
}

whorl_status server_run(const arguments *args, whorl_error *error)
{
    const int workers = thread_count(args);
    /* Left alone, glibc gives up to eight connections a core their own heaps, and each keeps the
     * memory of an extraction, though only the workers extract at once. */
    wh_heap_limit_arenas(workers);
    const size_t max_body = megabytes(args->max_body);
    server host = {
        .args = args,
        .path = args->operands[0],
        .max_body = max_body,
        .accepted.lock = WH_MUTEX_INIT,
        .held = {.lock = WH_MUTEX_INIT,
                 .changed = WH_CONDITION_INIT,
                 .most = {[RESOURCE_CONNECTIONS] =
                              (size_t)args->max_connections + SPARE_CONNECTIONS,
                          [RESOURCE_REQUESTS] = (size_t)args->max_connections,
                          [RESOURCE_JOBS] = (size_t)workers + (size_t)args->max_queue,
                          [RESOURCE_BODY_BYTES] = LARGEST_BODIES_AT_ONCE * max_body},
                 .timeout = args->idle_timeout,
                 .workers = workers},
        .unlogged = {.lock = WH_MUTEX_INIT, .written = WH_CONDITION_INIT},
        .cached = {.lock = WH_MUTEX_INIT,
                   .changed = WH_CONDITION_INIT,
                   .most_bytes = megabytes(CACHE_MB)},
        .tasks.lock = WH_MUTEX_INIT,
        .sign_in_lock = WH_MUTEX_INIT,
        .latents_lock = WH_MUTEX_INIT,
    };
    listener place = {.socket = -1};
    tls_identity tls = {0};
    const whorl_status status = serve(&host, &place, &tls, error);

    cache_clear(&host.cached, true);
    metrics_free(host.counted);
    whorl_resident_close(host.resident);
    if (host.extractor != args->extractor)
        whorl_extractor_free(host.extractor);
    whorl_liveness_model_free(host.model);
    tokens_close(&host.accepted);
    wh_socket_close(place.socket);
    whorl_bytes_free(&tls.certificate);
    whorl_bytes_free(&tls.key);
    return status;
}
