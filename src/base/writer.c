#include "base/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 1024
};

/* Room for `count` more bytes, or NULL. */
static uint8_t *reserve(wh_writer *writer, size_t count)
{
    if (writer->failed)
        return NULL;
    if (!writer->data || count > writer->capacity - writer->size) {
        const size_t capacity = 2 * writer->capacity + count + FIRST_CAPACITY;
        uint8_t *data = realloc(writer->data, capacity);
        if (!data) {
            writer->failed = true;
            return NULL;
        }
        writer->data = data;
        writer->capacity = capacity;
    }
    return writer->data + writer->size;
}

void wh_write_bytes(wh_writer *writer, const void *data, size_t size)
{
    uint8_t *end = size ? reserve(writer, size) : NULL;
    if (end) {
        memcpy(end, data, size);
        writer->size += size;
    }
}

void wh_write_be(wh_writer *writer, uint32_t value, size_t width)
{
    const uint8_t bytes[4] = {value >> 24, value >> 16, value >> 8, value};
    wh_write_bytes(writer, bytes + sizeof bytes - width, width);
}

void wh_write_le(wh_writer *writer, uint32_t value, size_t width)
{
    const uint8_t bytes[4] = {value, value >> 8, value >> 16, value >> 24};
    wh_write_bytes(writer, bytes, width);
}

void wh_write_text(wh_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *end = length > 0 ? (char *)reserve(writer, (size_t)length + 1) : NULL;
    if (!end)
        return;
    va_start(arguments, format);
    vsnprintf(end, (size_t)length + 1, format, arguments);
    va_end(arguments);
    writer->size += (size_t)length;
}

whorl_status wh_writer_finish(wh_writer *writer, whorl_bytes *bytes, whorl_error *error)
{
    *bytes = (whorl_bytes){0};
    if (writer->failed) {
        wh_writer_discard(writer);
        return wh_fail_memory(error);
    }
    *bytes = (whorl_bytes){writer->data, writer->size};
    *writer = (wh_writer){0};
    return WHORL_OK;
}

void wh_writer_discard(wh_writer *writer)
{
    free(writer->data);
    *writer = (wh_writer){0};
}

void whorl_bytes_free(whorl_bytes *bytes)
{
    if (!bytes)
        return;
    free(bytes->data);
    *bytes = (whorl_bytes){0};
}
