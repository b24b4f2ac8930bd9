/* A multipart/form-data body (RFC 7578 and 2046). libmicrohttpd's own reader knows only the
 * spellings of browsers. */
#ifndef SERVER_MULTIPART_H
#define SERVER_MULTIPART_H

#include "whorl/common.h"

typedef struct form_part {
    const char *name;
    const char *file_name, *charset; /* NULL if not given */
    whorl_bytes content;             /* within the body, and followed by a zero */
} form_part;

typedef whorl_status part_visitor(void *user, const form_part *part, whorl_error *error);

/* `type` is the body's Content-Type. The parts are decoded where they lie. */
whorl_status multipart_read(const char *type, whorl_bytes body, part_visitor *visit, void *user,
                            whorl_error *error);

#endif
