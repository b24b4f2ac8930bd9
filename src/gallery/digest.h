/* SHA-256, as bytes and as text. */
#ifndef WH_GALLERY_DIGEST_H
#define WH_GALLERY_DIGEST_H

#include <string.h>

#include "gallery/database.h"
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

static inline wh_value wh_digest_value(const wh_digest *digest)
{
    return wh_blob(digest->bytes, WH_DIGEST_SIZE);
}

/* To and from lower-case hexadecimal digits. */
whorl_sha256 wh_digest_spell(const wh_digest *digest);
bool wh_digest_parse(const char *text, wh_digest *digest);

/* Checks a digest that a caller gave, and puts it in lower case. */
whorl_status wh_probe_digest(const whorl_sha256 *given, whorl_sha256 *digest, whorl_error *error);

/* Of its stored form, which stands for all that went into it: resolution, region, markup and
 * extractor. */
whorl_status wh_template_digest(const whorl_template *features, whorl_sha256 *digest,
                                whorl_error *error);

#endif
