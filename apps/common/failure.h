/* Filling in a whorl_error for the program's own failures. */
#ifndef COMMON_FAILURE_H
#define COMMON_FAILURE_H

#include "base/chars.h"
#include "whorl/common.h"

#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(WH_ISO_PRINTF, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The arguments may include the error's present message. */
PRINTF_LIKE(3) void describe(whorl_error *error, whorl_status status, const char *format, ...);

/* Macros, so that compilers and analysers can see which status comes back. */
#define fail(error, status, ...) (describe(error, status, __VA_ARGS__), (status))
#define fail_usage(error, ...) fail(error, WHORL_ERR_ARGUMENT, __VA_ARGS__)
#define fail_memory(error) fail(error, WHORL_ERR_MEMORY, "out of memory")

/* Puts "PATH: " before the message of a failure, and leaves success alone. */
static inline whorl_status prefix_error(whorl_error *error, whorl_status status, const char *path)
{
    if (status != WHORL_OK)
        describe(error, status, "%s: %s", path, error->message);
    return status;
}

/* Returns early on failure. Only for functions that hold nothing to release. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const whorl_status tried = (call);                                                         \
        if (tried != WHORL_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

#endif
