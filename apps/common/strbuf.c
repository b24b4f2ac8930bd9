#include "common/strbuf.h"

#include <stdarg.h>
#include <stdio.h>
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
