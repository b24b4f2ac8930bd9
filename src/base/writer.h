/* A growing byte buffer, which starts zeroed. Running out of memory is remembered and
 * reported once, by wh_writer_finish. */
#ifndef WH_BASE_WRITER_H
#define WH_BASE_WRITER_H

#include "base/error.h"

typedef struct wh_writer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} wh_writer;

void wh_write_bytes(wh_writer *writer, const void *data, size_t size);

/* An unsigned integer of one to four bytes, most or least significant first. */
void wh_write_be(wh_writer *writer, uint32_t value, size_t width);
void wh_write_le(wh_writer *writer, uint32_t value, size_t width);

WH_PRINTF(2) void wh_write_text(wh_writer *writer, const char *format, ...);

/* Hands the bytes over, or releases them on failure. The writer is empty afterwards. */
whorl_status wh_writer_finish(wh_writer *writer, whorl_bytes *bytes, whorl_error *error);
void wh_writer_discard(wh_writer *writer);

#endif
