#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *whorl_status_code(whorl_status status)
{
    static const char *const codes[] = {
        [WHORL_OK] = "ok",
        [WHORL_ERR_ARGUMENT] = "bad_argument",
        [WHORL_ERR_MEMORY] = "out_of_memory",
        [WHORL_ERR_IO] = "io",
        [WHORL_ERR_NOT_FOUND] = "not_found",
        [WHORL_ERR_FORMAT] = "unknown_format",
        [WHORL_ERR_DAMAGED] = "damaged",
        [WHORL_ERR_LIMIT] = "over_limit",
        [WHORL_ERR_POOR] = "poor_print",
        [WHORL_ERR_CONFLICT] = "conflict",
        [WHORL_ERR_VERSION] = "newer_version",
        [WHORL_ERR_DEVICE] = "device",
        [WHORL_ERR_CANCELLED] = "cancelled",
    };
    return (size_t)status < sizeof codes / sizeof *codes ? codes[status] : "unknown";
}

const char *whorl_version(void)
{
    return WHORL_VERSION;
}

/* A message may quote a file, and ends up on terminals and in logs. */
static void escape_controls(const char *text, char *out, size_t size)
{
    size_t length = 0;
    for (; *text && length + sizeof "\\x00" <= size; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == '\x7f')
            length += (size_t)snprintf(out + length, size - length, "\\x%02x", byte);
        else
            out[length++] = *text;
    }
    out[length] = '\0';
}

void wh_describe(whorl_error *error, whorl_status status, const char *format, ...)
{
    if (!error)
        return;
    char text[WHORL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    escape_controls(text, error->message, sizeof error->message);
    error->status = status;
}

/* The end of a path that is too long to leave room for the cause. */
static const char *path_tail(const char *path)
{
    const size_t room = WHORL_MESSAGE_SIZE * 2 / 3;
    const size_t length = strlen(path);
    return length > room ? path + length - room : path;
}

whorl_status wh_error_prefix(whorl_error *error, whorl_status status, const char *path)
{
    if (status == WHORL_OK || !error)
        return status;
    const whorl_error cause = *error;
    return wh_fail(error, status, "%s: %s", path_tail(path), cause.message);
}

whorl_status wh_progress(const whorl_progress *progress, uint64_t done, uint64_t total,
                         whorl_error *error)
{
    if (progress && progress->report && !progress->report(progress->user, done, total))
        return wh_fail(error, WHORL_ERR_CANCELLED, "cancelled");
    return WHORL_OK;
}

whorl_note wh_note(const char *format, ...)
{
    whorl_note note;
    va_list values;
    va_start(values, format);
    vsnprintf(note.text, sizeof note.text, format, values);
    va_end(values);
    return note;
}
