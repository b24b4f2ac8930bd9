/* The HTTP daemon, with a thread for each connection. */
#ifndef SERVER_DAEMON_H
#define SERVER_DAEMON_H

#include <microhttpd.h>

#include "server/http/listener.h"
#include "server/server.h"

/* PEM texts; both empty for plain HTTP. They must outlive the daemon. */
typedef struct tls_identity {
    whorl_bytes certificate, key;
} tls_identity;

whorl_status daemon_start(server *host, const listener *place, const tls_identity *tls,
                          struct MHD_Daemon **daemon, whorl_error *error);

/* The connections that are open go on, until MHD_stop_daemon. */
void daemon_stop_listening(const listener *place, struct MHD_Daemon *daemon);

#endif
