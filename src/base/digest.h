/* SHA-256, as bytes and as text. */
#ifndef WH_BASE_DIGEST_H
#define WH_BASE_DIGEST_H

#include <string.h>

#include "base/error.h"
#include "whorl/audit.h"

enum {
    WH_DIGEST_SIZE = 32
};

typedef struct wh_digest {
    uint8_t bytes[WH_DIGEST_SIZE];
} wh_digest;

whorl_status wh_digest_of(const void *data, size_t size, wh_digest *digest, whorl_error *error);

/* For qsort and bsearch. */
static inline int wh_digest_order(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(wh_digest));
}

/* To and from lower-case hexadecimal digits. */
whorl_sha256 wh_digest_hex(const wh_digest *digest);
bool wh_digest_parse(const char *text, wh_digest *digest);

#endif
