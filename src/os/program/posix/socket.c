/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for POLLRDHUP. */
#define _GNU_SOURCE
#include "os/program/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

_Static_assert(sizeof(struct sockaddr_storage) <= sizeof(wh_address){0}.bytes, "any address fits");

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    const uint32_t number = ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr);
    return number >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

const char *wh_address_resolve(const char *host, int port, wh_address *address)
{
    char service[NI_MAXSERV];
    snprintf(service, sizeof service, "%d", port);
    const struct addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found;
    const int fault = getaddrinfo(host, service, &wanted, &found);
    if (fault)
        return gai_strerror(fault);
    *address = (wh_address){.size = found->ai_addrlen, .is_loopback = is_loopback(found->ai_addr)};
    memcpy(address->bytes, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return NULL;
}

bool wh_socket_listen(const wh_address *address, int *listening, int *port)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } place;
    memcpy(&place, address->bytes, sizeof place);
    socklen_t size = address->size;
    const int on = 1;
    *listening = socket(place.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*listening < 0 || setsockopt(*listening, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(*listening, &place.any, size) != 0 || listen(*listening, SOMAXCONN) != 0 ||
        getsockname(*listening, &place.any, &size) != 0)
        return false;
    *port = ntohs(place.any.sa_family == AF_INET6 ? place.v6.sin6_port : place.v4.sin_port);
    return true;
}

bool wh_socket_peer_has_gone(int socket)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLRDHUP}, 1, 0) > 0;
}

void wh_socket_shut_down(int socket)
{
    shutdown(socket, SHUT_RDWR);
}

void wh_socket_close(int socket)
{
    if (socket >= 0)
        close(socket);
}
