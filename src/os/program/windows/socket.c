/* A socket is a handle, and every handle fits in 32 bits. */
#include <ws2tcpip.h>

#include "os/program/socket.h"
#include "os/windows/system.h"

enum {
    LOOPBACK_NET = 127
};

_Static_assert(sizeof(struct sockaddr_storage) <= sizeof(wh_address){0}.bytes, "any address fits");

typedef union place {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} place;

static place place_of(const wh_address *address)
{
    place made;
    memcpy(&made, address->bytes, sizeof made);
    return made;
}

const char *wh_address_resolve(const char *host, int port, wh_address *address)
{
    wchar_t name[NI_MAXHOST], service[NI_MAXSERV];
    const ADDRINFOW wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    ADDRINFOW *found;
    /* Windows takes an empty name for this machine's own. */
    if (WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}) != 0 || !*host ||
        !wh_widen(host, name, NI_MAXHOST) ||
        GetAddrInfoW(name, _itow(port, service, 10), &wanted, &found) != 0)
        return "Name or service not known";
    *address = (wh_address){.size = (unsigned)found->ai_addrlen};
    memcpy(address->bytes, found->ai_addr, found->ai_addrlen);
    FreeAddrInfoW(found);
    const place at = place_of(address);
    address->is_loopback = at.any.sa_family == AF_INET6 ? IN6_IS_ADDR_LOOPBACK(&at.v6.sin6_addr)
                                                        : at.v4.sin_addr.s_net == LOOPBACK_NET;
    return NULL;
}

/* Here SO_REUSEADDR would let any program take the port over, and a restart does not need it. */
bool wh_socket_listen(const wh_address *address, int *listening, int *port)
{
    place at = place_of(address);
    int size = (int)address->size;
    const SOCKET made = WSASocketW(at.any.sa_family, SOCK_STREAM, 0, NULL, 0,
                                   WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    *listening = made == INVALID_SOCKET ? -1 : (int)made;
    if (*listening >= 0 && at.any.sa_family == AF_INET6) /* "::" takes IPv4 too, as on Linux */
        setsockopt(made, IPPROTO_IPV6, IPV6_V6ONLY, (const char *)&(BOOL){FALSE}, sizeof(BOOL));
    if (!wh_succeeded(*listening >= 0 &&
                      setsockopt(made, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&(BOOL){TRUE},
                                 sizeof(BOOL)) == 0 &&
                      ioctlsocket(made, (long)FIONBIO, &(u_long){1}) == 0 &&
                      bind(made, &at.any, size) == 0 && listen(made, SOMAXCONN) == 0 &&
                      getsockname(made, &at.any, &size) == 0))
        return false;
    *port = ntohs(at.any.sa_family == AF_INET6 ? at.v6.sin6_port : at.v4.sin_port);
    return true;
}

bool wh_socket_peer_has_gone(int socket)
{
    WSAPOLLFD peer = {.fd = (SOCKET)socket, .events = POLLRDNORM};
    return WSAPoll(&peer, 1, 0) > 0 && peer.revents & (POLLHUP | POLLERR | POLLNVAL);
}

void wh_socket_shut_down(int socket)
{
    shutdown((SOCKET)socket, SD_BOTH);
}

void wh_socket_close(int socket)
{
    if (socket >= 0)
        closesocket((SOCKET)socket);
}
