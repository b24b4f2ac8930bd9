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
    (void)each;
    *(bool *)found = true;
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

/* A name being sought among tokens. */
typedef struct name_search {
    const char *name;
    name_owner owner;
    whorl_error failure;
} name_search;

static void compare_name(name_search *search, const char *name, name_owner owner)
{
    bool same = false;
    if (search->failure.status == WHORL_OK)
        search->failure.status = whorl_same_name(search->name, name, &same, &search->failure);
    search->owner = same ? owner : search->owner;
}

static void compare_listed(void *search, const bearer *holder)
{
    if (holder->named)
        compare_name(search, holder->name, OWNER_LISTED_TOKEN);
}

static bool compare_issued(void *search, const whorl_token *each)
{
    if (!each->revoked)
        compare_name(search, each->name, OWNER_ISSUED_TOKEN);
    return true;
}

whorl_status tokens_find_owner(tokens *accepted, const char *name, name_owner *owner,
                               whorl_error *error)
{
    name_search search = {.name = name};
    tokens_visit(accepted, compare_listed, &search);
    whorl_accounts *accounts;
    whorl_status status = whorl_accounts_open(accepted->gallery, false, &accounts, error);
    if (status == WHORL_OK)
        status = whorl_tokens_list(accounts, compare_issued, &search, error);
    if (status == WHORL_OK)
        status = whorl_user_find(accounts, name, &(int64_t){0}, error);
    whorl_accounts_close(accounts);
    *owner = status == WHORL_OK ? OWNER_USER : search.owner;
    if (search.failure.status != WHORL_OK)
        return fail(error, search.failure.status, "%s", search.failure.message);
    return status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status;
}

whorl_status tokens_check_not_shared(const tokens *accepted, const char *name, whorl_error *error)
{
    bool same = false;
    if (accepted->shared.hash.hex[0])
        TRY(whorl_same_name(name, accepted->shared.name, &same, error));
    return same ? fail(error, WHORL_ERR_CONFLICT, "%s is the name of the server's shared token",
                       accepted->shared.name)
                : WHORL_OK;
}

/* Accounts and the file change while the server runs, so this is asked at every request. A listed
 * token may share its name with another token, as when that is to replace it. */
static whorl_status check_name(tokens *accepted, const bearer *holder, name_owner *owner,
                               whorl_error *error)
{
    TRY(tokens_find_owner(accepted, holder->name, owner, error));
    if (holder->named && *owner == OWNER_USER)
        return fail(error, WHORL_ERR_CONFLICT,
                    "this token has the name of the user %s; sign in, or have it renamed in the "
                    "tokens file",
                    holder->name);
    if (!holder->named && *owner > OWNER_LISTED_TOKEN)
        return fail(
            error, WHORL_ERR_CONFLICT,
            "the shared token cannot be named %s, as %s is; give the server another --actor",
            holder->name, *owner == OWNER_USER ? "a user" : "an issued token");
    return WHORL_OK;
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

static whorl_status open_listed(tokens *accepted, whorl_error *error)
{
    accepted->as_read = wh_file_version_of(accepted->path);
    TRY(tokens_file_read(accepted->path, &accepted->listed, error));
    if (accepted->listed.count == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: holds no tokens; add one with 'whorl token'",
                    accepted->path);
    return WHORL_OK;
}

whorl_status tokens_open(tokens *accepted, const arguments *args, bool exposed, whorl_error *error)
{
    accepted->path = args->tokens;
    accepted->gallery = args->operands[0];
    TRY(open_shared(accepted, args, exposed, error));
    if (accepted->path)
        TRY(open_listed(accepted, error));
    name_owner owner = OWNER_NONE;
    if (accepted->shared.hash.hex[0])
        TRY(check_name(accepted, &accepted->shared, &owner, error));
    if (owner == OWNER_LISTED_TOKEN)
        console_say("the audit log cannot tell the shared token from the token %s of %s; give "
                    "another --actor",
                    accepted->shared.name, accepted->path);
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
        return check_name(accepted, holder, &(name_owner){0}, error);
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
