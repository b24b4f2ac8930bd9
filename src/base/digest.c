#include "base/digest.h"

#include <openssl/sha.h>
#include <stdlib.h>

whorl_status wh_digest_of(const void *data, size_t size, wh_digest *digest, whorl_error *error)
{
    return SHA256(data, size, digest->bytes) ? WHORL_OK : wh_fail_memory(error);
}

whorl_sha256 wh_digest_hex(const wh_digest *digest)
{
    static const char DIGITS[] = "0123456789abcdef";
    whorl_sha256 spelt = {0};
    for (size_t i = 0; i < WH_DIGEST_SIZE; i++) {
        spelt.hex[2 * i] = DIGITS[digest->bytes[i] >> 4];
        spelt.hex[2 * i + 1] = DIGITS[digest->bytes[i] & 15];
    }
    return spelt;
}

bool wh_digest_parse(const char *text, wh_digest *digest)
{
    if (strlen(text) != 2 * sizeof digest->bytes || text[strspn(text, "0123456789abcdef")])
        return false;
    for (size_t i = 0; i < WH_DIGEST_SIZE; i++, text += 2)
        digest->bytes[i] = (uint8_t)strtol((const char[]){text[0], text[1], '\0'}, NULL, 16);
    return true;
}

whorl_status whorl_sha256_of(const void *data, size_t size, whorl_sha256 *digest,
                             whorl_error *error)
{
    wh_digest raw;
    WH_TRY(wh_digest_of(data, size, &raw, error));
    *digest = wh_digest_hex(&raw);
    return WHORL_OK;
}
