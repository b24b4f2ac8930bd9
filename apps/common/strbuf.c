#include "common/strbuf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void strbuf_add(strbuf *list, const char *separator, const char *format, ...)
{
    size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s", length ? separator : "");
    length = strlen(list->text);
    va_list values;
    va_start(values, format);
    vsnprintf(list->text + length, sizeof list->text - length, format, values);
    va_end(values);
}

void string_append(char **text, const char *format, ...)
{
    if (!*text)
        return;
    va_list values;
    va_start(values, format);
    const size_t room = (size_t)vsnprintf(NULL, 0, format, values) + 1, length = strlen(*text);
    va_end(values);
    char *longer = realloc(*text, length + room);
    va_start(values, format);
    if (longer)
        vsnprintf(longer + length, room, format, values);
    else
        free(*text);
    va_end(values);
    *text = longer;
}
