/* Telling the caller: errors, notes and progress. A failure returns its status, for use in a
 * return statement. */
#ifndef WH_BASE_ERROR_H
#define WH_BASE_ERROR_H

#include "base/chars.h"
#include "whorl/note.h"

#define WH_PRINTF(format_index)                                                                    \
    __attribute__((format(WH_ISO_PRINTF, format_index, (format_index) + 1)))

WHORL_BEGIN

WH_PRINTF(3) void wh_describe(whorl_error *error, whorl_status status, const char *format, ...);

/* A macro, so that compilers and analysers can see which status comes back. */
#define wh_fail(error, status, ...) (wh_describe(error, status, __VA_ARGS__), (status))

static inline whorl_status wh_fail_memory(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_MEMORY, "out of memory");
}

/* The outcome that another thread left in `cause`. */
static inline whorl_status wh_error_propagate(const whorl_error *cause, whorl_error *error)
{
    return cause->status == WHORL_OK ? WHORL_OK
                                     : wh_fail(error, cause->status, "%s", cause->message);
}

/* Puts "PATH: " before the message of a failure, and leaves success alone. */
whorl_status wh_error_prefix(whorl_error *error, whorl_status status, const char *path);

WH_PRINTF(1) whorl_note wh_note(const char *format, ...);

/* Tells the caller how far the work is; WHORL_ERR_CANCELLED if the answer is to stop. */
whorl_status wh_progress(const whorl_progress *progress, uint64_t done, uint64_t total,
                         whorl_error *error);

WHORL_END

/* Returns early on failure. Only for functions that hold nothing to release. */
#define WH_TRY(call)                                                                               \
    do {                                                                                           \
        const whorl_status tried = (call);                                                         \
        if (tried != WHORL_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

#endif
