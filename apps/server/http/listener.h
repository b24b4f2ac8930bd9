/* The socket that the server listens on. */
#ifndef SERVER_LISTENER_H
#define SERVER_LISTENER_H

#include "common/flags.h"

typedef struct listener {
    int socket;   /* or -1 */
    bool exposed; /* other machines can reach it */
    char url[320];
} listener;

/* Follows --host and --port. Refuses to go beyond loopback without --tls-cert or --no-tls. */
whorl_status listener_open(listener *opened, const arguments *args, whorl_error *error);

#endif
