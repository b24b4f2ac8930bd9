/* The files that the build puts into the program: the page's, and openapi.json. */
#ifndef SERVER_EMBEDDED_H
#define SERVER_EMBEDDED_H

#include "server/http/reply.h"

/* False if there is no such file. */
bool reply_embedded(reply *answer, const char *name);

#endif
