/* TCP sockets, for the server. */
#ifndef WH_OS_PROGRAM_SOCKET_H
#define WH_OS_PROGRAM_SOCKET_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct wh_address {
    alignas(max_align_t) unsigned char bytes[128];
    unsigned size;
    bool is_loopback;
} wh_address;

/* NULL, or else why the host was not found. */
const char *wh_address_resolve(const char *host, int port, wh_address *address);

/* Gives the port too, which the system chooses if the address has 0. After a failure errno says
 * why, and `*listening` is still to be closed. */
bool wh_socket_listen(const wh_address *address, int *listening, int *port);

bool wh_socket_peer_has_gone(int socket);

/* Ends the traffic, and wakes whoever waits on the socket. */
void wh_socket_shut_down(int socket);

/* Accepts -1. */
void wh_socket_close(int socket);

#endif
