/* Bounded parsing. A read past the end yields zeros and sets `overrun`, so that a parser may
 * read a whole header and check once. */
#ifndef WH_BASE_READER_H
#define WH_BASE_READER_H

#include <string.h>

#include "base/chars.h"
#include "whorl/common.h"

typedef struct wh_reader {
    const uint8_t *data;
    size_t size;
    size_t position;
    bool overrun;
} wh_reader;

static inline wh_reader wh_reader_on(const void *data, size_t size)
{
    return (wh_reader){.data = data, .size = size};
}

static inline size_t wh_reader_left(const wh_reader *reader)
{
    return reader->size - reader->position;
}

/* The next `count` bytes, or NULL if there are fewer. */
static inline const uint8_t *wh_read_bytes(wh_reader *reader, size_t count)
{
    if (count > wh_reader_left(reader)) {
        reader->position = reader->size;
        reader->overrun = true;
        return NULL;
    }
    reader->position += count;
    return reader->data + reader->position - count;
}

/* Copies a value that this very build wrote. */
static inline void wh_read_into(wh_reader *reader, void *value, size_t size)
{
    const uint8_t *bytes = wh_read_bytes(reader, size);
    if (bytes)
        memcpy(value, bytes, size);
    else
        memset(value, 0, size);
}

/* A string with its terminator; empty if there is none. */
static inline const char *wh_read_string(wh_reader *reader)
{
    const size_t left = wh_reader_left(reader);
    const size_t length =
        left ? wh_length_within((const char *)reader->data + reader->position, left) : 0;
    const uint8_t *text = wh_read_bytes(reader, length + 1);
    return text ? (const char *)text : "";
}

/* A reader of just the next `count` bytes. */
static inline wh_reader wh_read_part(wh_reader *reader, size_t count)
{
    const uint8_t *bytes = wh_read_bytes(reader, count);
    return bytes ? wh_reader_on(bytes, count) : (wh_reader){.overrun = true};
}

/* A reader of everything up to the next `separator`, which is passed over. */
static inline wh_reader wh_read_until(wh_reader *reader, int separator)
{
    const size_t left = wh_reader_left(reader);
    if (left == 0)
        return (wh_reader){0};
    const uint8_t *start = reader->data + reader->position;
    const uint8_t *end = (const uint8_t *)memchr(start, separator, left);
    const wh_reader part = wh_read_part(reader, end ? (size_t)(end - start) : left);
    wh_read_bytes(reader, end != NULL);
    return part;
}

static inline void wh_reader_seek(wh_reader *reader, size_t position)
{
    reader->position = 0;
    wh_read_bytes(reader, position);
}

/* An unsigned integer of one to four bytes, most significant first. */
static inline uint32_t wh_read_be(wh_reader *reader, size_t width)
{
    const uint8_t *bytes = wh_read_bytes(reader, width);
    uint32_t value = 0;
    for (size_t i = 0; bytes && i < width; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* The same, least significant first. */
static inline uint32_t wh_read_le(wh_reader *reader, size_t width)
{
    const uint8_t *bytes = wh_read_bytes(reader, width);
    uint32_t value = 0;
    for (size_t i = 0; bytes && i < width; i++)
        value |= (uint32_t)bytes[i] << (8 * i);
    return value;
}

#endif
