/* The files that the build puts into the program: the page's, and openapi.json. */
#ifndef SERVER_EMBEDDED_H
#define SERVER_EMBEDDED_H

#include "server/http/reply.h"

typedef struct embedded_file {
    const char *name;
    const uint8_t *data;
    size_t size;
} embedded_file;

/* Written by cmake/Embed.cmake; ends with a NULL name. */
extern const embedded_file embedded_files[];

/* False if there is no such file. */
bool reply_embedded(reply *answer, const char *name);

#endif
