#include "server/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/failure.h"

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    const uint32_t number = ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr);
    return number >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static whorl_status name_url(listener *opened, const arguments *args, whorl_error *error)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char port[NI_MAXSERV];
    if (getsockname(opened->socket, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, NULL, 0, port, sizeof port, NI_NUMERICSERV))
        return fail(error, WHORL_ERR_IO, "cannot learn which port was given");
    const bool bracketed = strchr(args->host, ':') != NULL;
    snprintf(opened->url, sizeof opened->url, "http%s://%s%.255s%s:%s/", args->tls_cert ? "s" : "",
             bracketed ? "[" : "", args->host, bracketed ? "]" : "", port);
    return WHORL_OK;
}

static whorl_status listen_at(listener *opened, const struct addrinfo *place, const arguments *args,
                              whorl_error *error)
{
    opened->exposed = !is_loopback(place->ai_addr);
    if (opened->exposed && !args->tls_cert && !args->no_tls)
        return fail_usage(error,
                          "on %s, prints and tokens would cross the network in the clear; give "
                          "--tls-cert and --tls-key, or --no-tls if something else encrypts them",
                          args->host);
    const int on = 1;
    opened->socket = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (opened->socket < 0 ||
        setsockopt(opened->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(opened->socket, place->ai_addr, place->ai_addrlen) != 0 ||
        listen(opened->socket, SOMAXCONN) != 0)
        return fail(error, WHORL_ERR_IO, "cannot listen on %s, port %d: %s%s", args->host,
                    args->port, strerror(errno),
                    errno == EADDRINUSE ? "; choose another with --port" : "");
    return name_url(opened, args, error);
}

whorl_status listener_open(listener *opened, const arguments *args, whorl_error *error)
{
    *opened = (listener){.socket = -1};
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%d", args->port);
    const struct addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *places;
    const int fault = getaddrinfo(args->host, port, &wanted, &places);
    if (fault)
        return fail(error, WHORL_ERR_NOT_FOUND, "--host %s: %s", args->host, gai_strerror(fault));
    const whorl_status status = listen_at(opened, places, args, error);
    freeaddrinfo(places);
    return status;
}

void listener_close(listener *opened)
{
    if (opened->socket >= 0)
        close(opened->socket);
    opened->socket = -1;
}
