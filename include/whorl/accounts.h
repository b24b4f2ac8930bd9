/* Who may use a served gallery: users, who sign in with a password, and tokens for programs.
 *
 * Every call that takes `log`, which must be open for appending, records there what it does under
 * the name of that log's actor, and does nothing if it cannot. */
#ifndef WHORL_ACCOUNTS_H
#define WHORL_ACCOUNTS_H

#include "whorl/audit.h"
#include "whorl/roles.h"

WHORL_BEGIN

#define WHORL_MIN_PASSWORD 12   /* characters */
#define WHORL_MAX_PASSWORD 1024 /* bytes */
#define WHORL_MAX_TOKEN_DAYS 36500

/* They have a database of their own, so nobody waits for an enrolment or a backup to be let in. */
typedef struct whorl_accounts whorl_accounts;

/* `path` is the gallery's. Unless `create` is set, WHORL_ERR_NOT_FOUND if it has never had any. */
whorl_status whorl_accounts_open(const char *path, bool create, whorl_accounts **accounts,
                                 whorl_error *error);
void whorl_accounts_close(whorl_accounts *accounts);

/* Times are UTC, as 2031-05-17T09:30:00Z, or NULL for never. */
typedef struct whorl_user {
    int64_t number;
    const char *name;
    whorl_staff_role role;
    bool disabled;
    bool must_change_password;
    const char *created, *last_sign_in;
    const char *locked_until; /* after too many wrong passwords */
} whorl_user;

/* Visits them all, oldest first. The user is valid during the call. False ends the list. */
whorl_status whorl_users_list(whorl_accounts *accounts,
                              bool (*visit)(void *user, const whorl_user *each), void *user,
                              whorl_error *error);

/* Names that differ only in case, spaces and punctuation are one name. */
whorl_status whorl_same_name(const char *first, const char *second, bool *same, whorl_error *error);

whorl_status whorl_user_find(whorl_accounts *accounts, const char *name, int64_t *number,
                             whorl_error *error);

/* What is NULL or false stays as it is. */
typedef struct whorl_user_settings {
    const whorl_staff_role *role;
    const bool *disabled;
    const char *password;
    bool temporary; /* someone else chose that password, so it must be changed */
    bool unlock;    /* forget the wrong passwords, as a new one does too */
    WHORL_SPARE;
} whorl_user_settings;

/* A user needs a role and a password. Conclusions bear the name, so it is never changed, and a user
 * is disabled and not removed. */
whorl_status whorl_user_add(whorl_accounts *accounts, whorl_audit *log, const char *name,
                            const whorl_user_settings *settings, int64_t *number,
                            whorl_error *error);

/* Disabling, or a new password, ends the user's sessions. WHORL_ERR_CONFLICT if no manager
 * would be left. */
whorl_status whorl_user_change(whorl_accounts *accounts, whorl_audit *log, int64_t number,
                               const whorl_user_settings *settings, whorl_error *error);

/* Of a session or a token. Only its hash is stored. */
typedef struct whorl_secret {
    char text[80];
} whorl_secret;

typedef struct whorl_token {
    int64_t number;
    const char *name;
    whorl_staff_role role;
    const char *created, *expires, *last_used, *revoked; /* as in whorl_user */
} whorl_token;

whorl_status whorl_tokens_list(whorl_accounts *accounts,
                               bool (*visit)(void *user, const whorl_token *each), void *user,
                               whorl_error *error);

/* It cannot have a user's name. With `days` 0 it lasts until it is revoked. */
whorl_status whorl_token_issue(whorl_accounts *accounts, whorl_audit *log, const char *name,
                               whorl_staff_role role, int days, int64_t *number,
                               whorl_secret *secret, whorl_error *error);
whorl_status whorl_token_revoke(whorl_accounts *accounts, whorl_audit *log, int64_t number,
                                whorl_error *error);

/* What came of giving a password. An unknown name, a disabled user and a wrong password are alike.
 */
typedef struct whorl_attempt {
    bool accepted;
    int wait_seconds; /* if not 0, it was not even tried: there have been too many wrong ones */
    WHORL_SPARE;
} whorl_attempt;

/* Starts a session, which ends after an idle hour, or twelve in all. It is logged under the user's
 * name. Checking a password takes 32 MB and about a quarter of a second. */
whorl_status whorl_sign_in(whorl_accounts *accounts, whorl_audit *log, const char *name,
                           const char *password, whorl_attempt *attempt, whorl_secret *secret,
                           whorl_error *error);

typedef struct whorl_identity {
    char name[WHORL_MAX_NAME + 1];
    whorl_staff_role role;
    int64_t session;           /* 0 for a token */
    bool must_change_password; /* until then, let the user do nothing else */
    char expires[24];          /* at the latest; empty for never */
    WHORL_SPARE;
} whorl_identity;

/* Whose secret it is, which counts as a use. WHORL_ERR_NOT_FOUND if it is nobody's now. */
whorl_status whorl_accounts_identify(whorl_accounts *accounts, const char *secret,
                                     whorl_identity *identity, whorl_error *error);

whorl_status whorl_sign_out(whorl_accounts *accounts, whorl_audit *log, int64_t session,
                            whorl_error *error);

/* For a session's own user, whose other sessions end. */
whorl_status whorl_password_change(whorl_accounts *accounts, whorl_audit *log, int64_t session,
                                   const char *password, const char *new_password,
                                   whorl_attempt *attempt, whorl_error *error);

WHORL_END

#endif
