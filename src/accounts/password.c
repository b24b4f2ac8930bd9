#include "accounts/password.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/chars.h"
#include "base/digest.h"
#include "casework/examiners.h"
#include "formats/text/text.h"
#include "whorl/accounts.h"

#define SCHEME "scrypt"

enum {
    LEAST_DIFFERENT_BYTES = 5,
    MOST_LOG_ROUNDS = 24,
    MOST_FACTOR = 64,
    MOST_MEMORY = 1 << 30,
};

/* scrypt's log2 N, r and p. */
typedef struct recipe {
    unsigned long log_rounds, block, lanes;
    wh_digest salt;
} recipe;

/* 32 MB, three times over. */
static const recipe USUAL = {.log_rounds = 15, .block = 8, .lanes = 3};

whorl_status wh_password_check(const char *password, const char *name, whorl_error *error)
{
    if (strlen(password) > WHORL_MAX_PASSWORD || !wh_is_utf8(password))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a password is UTF-8, of up to %d bytes",
                       WHORL_MAX_PASSWORD);
    size_t characters = 0, different = 0;
    for (const char *at = password; *at; at++) {
        characters += (*at & 0xC0) != 0x80;
        different += strchr(password, *at) == at;
    }
    if (characters < WHORL_MIN_PASSWORD || different < LEAST_DIFFERENT_BYTES)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a password needs %d characters, %d of them different; a few words will do",
                       WHORL_MIN_PASSWORD, LEAST_DIFFERENT_BYTES);
    bool same;
    WH_TRY(wh_same_examiner(password, name, &same, error));
    return same ? wh_fail(error, WHORL_ERR_ARGUMENT, "a password cannot be its user's name")
                : WHORL_OK;
}

/* Keyboards differ in how they compose an accent, so the password is normalised first. */
static whorl_status derive(const char *password, const recipe *how, wh_digest *key,
                           whorl_error *error)
{
    char *normal =
        (char *)utf8proc_NFKC((const utf8proc_uint8_t *)(wh_is_utf8(password) ? password : ""));
    const bool done =
        normal && EVP_PBE_scrypt(normal, strlen(normal), how->salt.bytes, sizeof how->salt.bytes,
                                 UINT64_C(1) << how->log_rounds, how->block, how->lanes,
                                 MOST_MEMORY, key->bytes, sizeof key->bytes) == 1;
    if (normal)
        OPENSSL_cleanse(normal, strlen(normal));
    free(normal);
    return done ? WHORL_OK : wh_fail_memory(error);
}

whorl_status wh_password_hash_of(const char *password, wh_password_hash *hash, whorl_error *error)
{
    recipe how = USUAL;
    wh_digest key;
    if (RAND_bytes(how.salt.bytes, sizeof how.salt.bytes) != 1)
        return wh_fail(error, WHORL_ERR_IO, "the system gives no random numbers");
    WH_TRY(derive(password, &how, &key, error));
    snprintf(hash->text, sizeof hash->text, SCHEME "$%lu$%lu$%lu$%s$%s", how.log_rounds, how.block,
             how.lanes, wh_digest_hex(&how.salt).hex, wh_digest_hex(&key).hex);
    return WHORL_OK;
}

static const char *next_part(char **rest)
{
    const char *part = wh_string_word(rest, "$");
    return part ? part : "";
}

static bool read_cost(char **rest, unsigned long most, unsigned long *cost)
{
    *cost = strtoul(next_part(rest), NULL, 10);
    return *cost >= 1 && *cost <= most;
}

static bool read_hash(wh_password_hash hash, recipe *how, wh_digest *key)
{
    char *rest = hash.text;
    return strcmp(next_part(&rest), SCHEME) == 0 &&
           read_cost(&rest, MOST_LOG_ROUNDS, &how->log_rounds) &&
           read_cost(&rest, MOST_FACTOR, &how->block) &&
           read_cost(&rest, MOST_FACTOR, &how->lanes) &&
           wh_digest_parse(next_part(&rest), &how->salt) && wh_digest_parse(next_part(&rest), key);
}

whorl_status wh_password_matches(const char *password, const wh_password_hash *hash, bool *matches,
                                 whorl_error *error)
{
    recipe how;
    wh_digest stored, given;
    *matches = false;
    const bool usable = read_hash(*hash, &how, &stored);
    WH_TRY(derive(password, usable ? &how : &USUAL, &given, error));
    *matches = usable && CRYPTO_memcmp(&stored, &given, sizeof given) == 0;
    return WHORL_OK;
}
