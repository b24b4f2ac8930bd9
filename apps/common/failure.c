#include "common/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "os/folder.h"

void describe(whorl_error *error, whorl_status status, const char *format, ...)
{
    char message[WH_PATH_SIZE + WHORL_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    /* The cause comes last, so a long path loses its start. */
    const size_t size = strlen(message) + 1;
    const size_t kept = size < sizeof error->message ? size : sizeof error->message;
    memcpy(error->message, message + size - kept, kept);
    error->status = status;
}
