#include "server/http/tokens.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/chars.h"
#include "common/console.h"
#include "os/folder.h"

#define SHARED_NAME "shared token"
#define SPACES " \t\r\n"

enum {
    MIN_EXPOSED_LENGTH = 16
};

static size_t trim(const char **text)
{
    *text += strspn(*text, SPACES);
    size_t length = strlen(*text);
    while (length && strchr(SPACES, (*text)[length - 1]))
        length--;
    return length;
}

static bool note_user(void *found, const whorl_user *each)
{
    *(bool *)found |= !each->disabled;
    return true;
}

static whorl_status find_users(const char *gallery, bool *found, whorl_error *error)
{
    whorl_accounts *accounts;
    *found = false;
    whorl_status status = whorl_accounts_open(gallery, false, &accounts, error);
    if (status == WHORL_OK)
        status = whorl_users_list(accounts, note_user, found, error);
    whorl_accounts_close(accounts);
    return status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status;
}

static whorl_status open_shared(tokens *accepted, const arguments *args, bool exposed,
                                whorl_error *error)
{
    const char *token = getenv("WHORL_TOKEN");
    size_t length = token ? trim(&token) : 0;
    bool has_users;
    TRY(find_users(accepted->gallery, &has_users, error));
    if (length == 0 && (accepted->path || has_users))
        return WHORL_OK;
    if (length == 0) {
        TRY(token_make(&accepted->made, error));
        token = accepted->made.hex;
        length = strlen(token);
    }
    for (size_t i = 0; i < length; i++)
        if (token[i] < ' ' || token[i] > '~')
            return fail_usage(error, "WHORL_TOKEN must be printable ASCII, to fit in a header");
    if (exposed && length < MIN_EXPOSED_LENGTH)
        return fail_usage(error, "beyond loopback, WHORL_TOKEN needs at least %d characters",
                          MIN_EXPOSED_LENGTH);
    accepted->shared.role = WHORL_ROLE_ADMIN;
    TRY(bearer_set_name(&accepted->shared, args->actor ? args->actor : SHARED_NAME, error));
    return whorl_sha256_of(token, length, &accepted->shared.hash, error);
}

whorl_status tokens_open(tokens *accepted, const arguments *args, bool exposed, whorl_error *error)
{
    accepted->path = args->tokens;
    accepted->gallery = args->operands[0];
    TRY(open_shared(accepted, args, exposed, error));
    if (!accepted->path)
        return WHORL_OK;
    accepted->as_read = wh_file_version_of(accepted->path);
    TRY(tokens_file_read(accepted->path, &accepted->listed, error));
    if (accepted->listed.count == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: holds no tokens; add one with 'whorl token'",
                    accepted->path);
    return WHORL_OK;
}

void tokens_close(tokens *accepted)
{
    free(accepted->listed.items);
}

/* A file that has been spoilt admits nobody, since the edit may have been meant to revoke. */
static void follow_file(tokens *accepted)
{
    const wh_file_version now = wh_file_version_of(accepted->path);
    if (memcmp(&now, &accepted->as_read, sizeof now) == 0)
        return;
    accepted->as_read = now;
    free(accepted->listed.items);
    whorl_error error;
    if (tokens_file_read(accepted->path, &accepted->listed, &error) != WHORL_OK) {
        accepted->listed.count = 0;
        console_say("%s; its tokens are refused until it is mended", error.message);
    }
}

/* Hashes have one length, so the time taken tells nothing of a token. */
static bool holds(const bearer *holder, const whorl_sha256 *hash)
{
    return CRYPTO_memcmp(holder->hash.hex, hash->hex, sizeof hash->hex) == 0;
}

static bool find_token(tokens *accepted, const whorl_sha256 *hash, bearer *holder)
{
    wh_mutex_lock(&accepted->lock);
    if (accepted->path)
        follow_file(accepted);
    const bearer *found = holds(&accepted->shared, hash) ? &accepted->shared : NULL;
    for (size_t i = 0; i < accepted->listed.count; i++)
        if (holds(&accepted->listed.items[i], hash))
            found = &accepted->listed.items[i];
    if (found)
        *holder = *found;
    wh_mutex_unlock(&accepted->lock);
    return found != NULL;
}

whorl_status bearer_of_account(whorl_accounts *accounts, const char *secret, bearer *holder,
                               whorl_error *error)
{
    whorl_identity identity;
    TRY(whorl_accounts_identify(accounts, secret, &identity, error));
    *holder = (bearer){.role = identity.role,
                       .named = true,
                       .session = identity.session,
                       .must_change_password = identity.must_change_password};
    memcpy(holder->name, identity.name, sizeof holder->name);
    memcpy(holder->expires, identity.expires, sizeof holder->expires);
    return WHORL_OK;
}

whorl_status tokens_identify(tokens *accepted, const char *authorization, bearer *holder,
                             whorl_error *error)
{
    static const char scheme[] = "Bearer ";
    const bool given =
        authorization && wh_same_start_caseless(authorization, scheme, strlen(scheme));
    const char *token = given ? authorization + strlen(scheme) : "";
    const size_t length = trim(&token);
    whorl_sha256 hash;
    TRY(whorl_sha256_of(token, length, &hash, error));
    if (length && find_token(accepted, &hash, holder))
        return WHORL_OK;
    whorl_secret secret;
    if (length == 0 || length >= sizeof secret.text)
        return fail(error, WHORL_ERR_NOT_FOUND, "no such token");
    snprintf(secret.text, sizeof secret.text, "%.*s", (int)length, token);
    whorl_accounts *accounts;
    TRY(whorl_accounts_open(accepted->gallery, false, &accounts, error));
    const whorl_status status = bearer_of_account(accounts, secret.text, holder, error);
    whorl_accounts_close(accounts);
    return status;
}

void tokens_visit(tokens *accepted, void (*visit)(void *user, const bearer *holder), void *user)
{
    wh_mutex_lock(&accepted->lock);
    if (accepted->path)
        follow_file(accepted);
    if (accepted->shared.hash.hex[0])
        visit(user, &accepted->shared);
    for (size_t i = 0; i < accepted->listed.count; i++)
        visit(user, &accepted->listed.items[i]);
    wh_mutex_unlock(&accepted->lock);
}
