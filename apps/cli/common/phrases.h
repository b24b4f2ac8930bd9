/* A short line, built a phrase at a time. */
#ifndef CLI_PHRASES_H
#define CLI_PHRASES_H

#include "common/failure.h"

typedef struct phrases {
    char text[512];
} phrases;

/* Appends, after `separator` unless it is the first. */
PRINTF_LIKE(3) void phrases_add(phrases *list, const char *separator, const char *format, ...);

#endif
