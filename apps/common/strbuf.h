/* A short line, built a phrase at a time. */
#ifndef COMMON_STRBUF_H
#define COMMON_STRBUF_H

#include "common/failure.h"

typedef struct strbuf {
    char text[512];
} strbuf;

/* Appends, after `separator` unless it is the first. */
PRINTF_LIKE(3) void strbuf_add(strbuf *list, const char *separator, const char *format, ...);

#endif
