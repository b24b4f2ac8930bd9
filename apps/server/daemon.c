#include "server/daemon.h"

#include "os/program/socket.h"
#include "server/connection.h"

/* No version before 1.2. */
#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

enum {
    /* The server keeps its own limit. The daemon's also counts those that are being closed. */
    CLOSING_CONNECTIONS = 1024,
    CONNECTION_BYTES = 128 << 10, /* for its headers, and for reading its body */
};

/* A connection's context is its client. */
static void count_connection(void *user, struct MHD_Connection *connection, void **context,
                             enum MHD_ConnectionNotificationCode event)
{
    server *host = user;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *context = limits_connect(
            &host->held,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        limits_disconnect(*context);
}

/* Called for a request's head, for each piece of its body, and at its end. */
static enum MHD_Result advance(void *host, struct MHD_Connection *connection, const char *url,
                               const char *method, const char *version, const char *data,
                               size_t *size, void **context)
{
    (void)version;
    if (!*context) {
        client *peer =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
        return peer ? exchange_begin(host, connection, peer, method, url, (exchange **)context)
                    : MHD_NO;
    }
    if (*size == 0)
        return exchange_answer(*context);
    const size_t taken = *size;
    *size = 0;
    return exchange_feed(*context, data, taken);
}

static void end_request(void *user, struct MHD_Connection *connection, void **context,
                        enum MHD_RequestTerminationCode reason)
{
    (void)user, (void)connection, (void)reason;
    exchange_free(*context);
    *context = NULL;
}

whorl_status daemon_start(server *host, const listener *place, const tls_identity *tls,
                          struct MHD_Daemon **daemon, whorl_error *error)
{
    const arguments *args = host->args;
    const bool secure = args->tls_cert != NULL;
    if (secure && MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES)
        return fail(error, WHORL_ERR_IO, "this system's libmicrohttpd was built without TLS");
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, place->socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT,
         (intptr_t)host->held.most[RESOURCE_CONNECTIONS] + CLOSING_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, args->idle_timeout, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)count_connection, host},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)end_request, NULL},
        {secure ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, tls->certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, tls->key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                           MHD_USE_ITC | (secure ? MHD_USE_TLS : 0);
    *daemon = MHD_start_daemon(flags, 0, NULL, NULL, advance, host, MHD_OPTION_ARRAY, options,
                               MHD_OPTION_END);
    if (*daemon)
        return WHORL_OK;
    if (secure)
        return fail(error, WHORL_ERR_FORMAT,
                    "%s and %s must be a certificate and its own key, in PEM, with no passphrase",
                    args->tls_cert, args->tls_key);
    return fail(error, WHORL_ERR_IO, "cannot start the HTTP server");
}

void daemon_stop_listening(const listener *place, struct MHD_Daemon *daemon)
{
    MHD_quiesce_daemon(daemon);
    /* Newcomers are refused from here on, but the daemon may hold the descriptor until it stops. */
    wh_socket_shut_down(place->socket);
}
