#include "server/http/listener.h"

#include <errno.h>
#include <stdio.h>

#include "common/failure.h"
#include "os/program/socket.h"

whorl_status listener_open(listener *opened, const arguments *args, whorl_error *error)
{
    *opened = (listener){.socket = -1};
    wh_address address;
    const char *fault = wh_address_resolve(args->host, args->port, &address);
    if (fault)
        return fail(error, WHORL_ERR_NOT_FOUND, "--host %s: %s", args->host, fault);
    opened->exposed = !address.is_loopback;
    if (opened->exposed && !args->tls_cert && !args->no_tls)
        return fail_usage(error,
                          "on %s, prints and tokens would cross the network in the clear; give "
                          "--tls-cert and --tls-key, or --no-tls if something else encrypts them",
                          args->host);
    int port;
    if (!wh_socket_listen(&address, &opened->socket, &port))
        return fail(error, WHORL_ERR_IO, "cannot listen on %s, port %d: %s%s", args->host,
                    args->port, strerror(errno),
                    errno == EADDRINUSE ? "; choose another with --port" : "");
    const bool bracketed = strchr(args->host, ':') != NULL;
    snprintf(opened->url, sizeof opened->url, "http%s://%s%.255s%s:%d/", args->tls_cert ? "s" : "",
             bracketed ? "[" : "", args->host, bracketed ? "]" : "", port);
    return WHORL_OK;
}
