/* Text that is built a phrase at a time. */
#ifndef COMMON_STRBUF_H
#define COMMON_STRBUF_H

#include "common/failure.h"

typedef struct strbuf {
    char text[512];
} strbuf;

/* Appends, after `separator` unless it is the first. */
PRINTF_LIKE(3) void strbuf_add(strbuf *list, const char *separator, const char *format, ...);

/* Lengthens a string from malloc. For lack of memory it is freed, and is NULL from then on. */
PRINTF_LIKE(2) void string_append(char **text, const char *format, ...);

#endif
