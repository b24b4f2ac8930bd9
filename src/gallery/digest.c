#include "gallery/digest.h"

#include <ctype.h>
#include <openssl/sha.h>
#include <stdlib.h>

whorl_status wh_digest_of(const void *data, size_t size, wh_digest *digest, whorl_error *error)
{
    return SHA256(data, size, digest->bytes) ? WHORL_OK : wh_fail_memory(error);
}

whorl_sha256 wh_digest_spell(const wh_digest *digest)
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
    *digest = wh_digest_spell(&raw);
    return WHORL_OK;
}

whorl_status wh_probe_digest(const whorl_sha256 *given, whorl_sha256 *digest, whorl_error *error)
{
    const size_t digits = sizeof given->hex - 1;
    if (given->hex[digits] || strspn(given->hex, "0123456789abcdefABCDEF") != digits)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the probe must be a SHA-256 of %zu hexadecimal digits", digits);
    for (size_t i = 0; i <= digits; i++)
        digest->hex[i] = (char)tolower(given->hex[i]);
    return WHORL_OK;
}

whorl_status wh_template_digest(const whorl_template *features, whorl_sha256 *digest,
                                whorl_error *error)
{
    whorl_bytes encoded;
    WH_TRY(whorl_template_encode(features, &encoded, error));
    const whorl_status status = whorl_sha256_of(encoded.data, encoded.size, digest, error);
    whorl_bytes_free(&encoded);
    return status;
}
