/* A request from its head to its answer: admitting or refusing it, and taking in its body. */
#ifndef SERVER_CONNECTION_H
#define SERVER_CONNECTION_H

#include "server/routes/request.h"

typedef struct exchange exchange;

/* MHD_NO from any of these closes the connection. */
enum MHD_Result exchange_begin(server *host, struct MHD_Connection *connection, client *peer,
                               const char *method, const char *url, exchange **begun);
enum MHD_Result exchange_feed(exchange *current, const char *data, size_t size);
enum MHD_Result exchange_answer(exchange *current);
void exchange_free(exchange *current);

#endif
