/* Shorthand for the tests of formats. */
#ifndef WH_TESTS_FORMATS_READING_H
#define WH_TESTS_FORMATS_READING_H

#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "support/support.h"

#define LITERAL(text) ((wh_span){text, sizeof(text) - 1})

static inline whorl_input *must_read(wh_span file)
{
    whorl_input *input;
    whorl_error error;
    if (whorl_read_bytes(file.data, file.size, NULL, &input, &error) != WHORL_OK)
        fail_msg("%s", error.message);
    return input;
}

static inline whorl_input *must_read_file(const char *path)
{
    whorl_input *input;
    whorl_error error;
    if (whorl_read_file(path, NULL, &input, &error) != WHORL_OK)
        fail_msg("%s", error.message);
    return input;
}

static inline whorl_bytes content_of(const char *path)
{
    whorl_bytes bytes;
    assert_ok(wh_file_read(path, SIZE_MAX, &bytes, NULL));
    return bytes;
}

static inline void assert_refused(wh_span file, whorl_status status, const char *cause)
{
    whorl_input *input;
    whorl_error error;
    assert_int_equal(whorl_read_bytes(file.data, file.size, NULL, &input, &error), status);
    assert_null(input);
    if (!strstr(error.message, cause))
        fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
}

/* Reads from a block of exactly that size, so that a sanitizer sees any overrun. A refusal must
 * come with a printable message. */
static inline whorl_status try_copy(const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size);
    memcpy(copy, data, size);
    whorl_input *input;
    whorl_error error = {0};
    const whorl_status status = whorl_read_bytes(copy, size, NULL, &input, &error);
    assert_true(status == WHORL_OK ? whorl_input_count(input) > 0 : error.message[0] != '\0');
    for (const char *letter = error.message; *letter; letter++)
        assert_in_range(*letter, ' ', '~');
    whorl_input_free(input);
    free(copy);
    return status;
}

#endif
