/* Giving a password, and the sessions that come of it. */
#include <stdlib.h>

#include "accounts/accounts.h"
#include "accounts/password.h"
#include "casework/examiners.h"
#include "formats/text/text.h"

#define IS_LIVE "expires > " WH_SQL_NOW " AND last_used > " WH_SQL_LATER("'-1 hour'")
#define IS_STALE "coalesce(last_used, '') < " WH_SQL_LATER("'-1 minute'")
#define SESSION_END WH_SQL_LATER("'+12 hours'")

enum {
    /* After this many wrong passwords each try is followed by a wait, which doubles. */
    FREE_TRIES = 5,
    FIRST_WAIT_SECONDS = 30,
    MOST_DOUBLINGS = 5,
};

/* A password on its way to being checked. */
typedef struct trial {
    whorl_accounts *accounts;
    whorl_audit *log;
    int64_t user; /* as in the table of failures */
    whorl_note name;
    wh_password_hash hash; /* empty if nobody can sign in so */
    whorl_attempt *attempt;
} trial;

/* A name that is no user's is limited like any other, so that the limit does not show which are.
 * It may be a password in the wrong box, so only twelve bits of it are kept. */
static whorl_status stand_in_for(const char *name, int64_t *user, whorl_error *error)
{
    wh_digest digest = {0};
    char *folded = wh_fold_name(name, !wh_is_utf8(name));
    const whorl_status status =
        folded ? wh_digest_of(folded, strlen(folded), &digest, error) : wh_fail_memory(error);
    free(folded);
    *user = -1 - (digest.bytes[0] << 4 | digest.bytes[1] >> 4);
    return status;
}

/* A try counts as wrong until it is found right, so tries that run at once are limited too. */
static void count_try(trial *run)
{
    wh_database *database = run->accounts->database;
    const wh_value user = wh_integer(run->user);
    sqlite3_stmt *row = wh_query(
        database, "SELECT name, iif(disabled, '', password) FROM users WHERE number = ?", user);
    if (wh_next_row(database, row)) {
        run->name = wh_note("%s", wh_column_text(row, 0));
        snprintf(run->hash.text, sizeof run->hash.text, "%s", wh_column_text(row, 1));
    }
    run->attempt->wait_seconds =
        (int)wh_ask(database,
                    "SELECT max(strftime('%s', locked_until) - strftime('%s', 'now'), 0) FROM "
                    "failures WHERE user = ?",
                    user);
    if (run->attempt->wait_seconds)
        return;
    wh_run_script(database, "DELETE FROM failures WHERE locked_until < " WH_SQL_LATER("'-1 day'"));
    const int count = 1 + (int)wh_ask(database, "SELECT count FROM failures WHERE user = ?", user);
    const int wait =
        count < FREE_TRIES ? 0 : FIRST_WAIT_SECONDS << wh_min(count - FREE_TRIES, MOST_DOUBLINGS);
    wh_run(database, "REPLACE INTO failures VALUES (?, ?, " WH_SQL_LATER("? || ' seconds'") ")",
           user, wh_integer(count), wh_integer(wait));
}

static whorl_status log_as_user(const trial *run, const char *kind, whorl_error *error)
{
    return wh_accounts_log(run->accounts, run->log, run->name.text, kind, json_object(), error);
}

static whorl_status try_password(trial *run, const char *password, whorl_error *error)
{
    wh_database *database = run->accounts->database;
    wh_database_begin_write(database);
    count_try(run);
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    if (run->attempt->wait_seconds)
        return WHORL_OK;
    WH_TRY(wh_password_matches(password, &run->hash, &run->attempt->accepted, error));
    return run->attempt->accepted || run->user < 0 ? WHORL_OK
                                                   : log_as_user(run, "sign_in_refused", error);
}

/* In a write transaction. A manager may have stepped in while the password was checked. */
static bool still_accepted(const trial *run)
{
    wh_database *database = run->accounts->database;
    run->attempt->accepted =
        wh_ask(database, "SELECT 1 FROM users WHERE number = ? AND password = ? AND NOT disabled",
               wh_integer(run->user), wh_text(run->hash.text));
    if (run->attempt->accepted)
        wh_run(database, "DELETE FROM failures WHERE user = ?", wh_integer(run->user));
    return run->attempt->accepted;
}

static whorl_status start_session(const trial *run, whorl_secret *secret, whorl_error *error)
{
    wh_database *database = run->accounts->database;
    wh_digest hash;
    WH_TRY(wh_secret_make("whorl_session_", secret, &hash, error));
    wh_run_script(database, "DELETE FROM sessions WHERE NOT (" IS_LIVE ")");
    wh_run(database, "INSERT INTO sessions (user, hash, expires) VALUES (?, ?, " SESSION_END ")",
           wh_integer(run->user), wh_digest_value(&hash));
    wh_run(database, "UPDATE users SET last_sign_in = " WH_SQL_NOW " WHERE number = ?",
           wh_integer(run->user));
    return log_as_user(run, "sign_in", error);
}

whorl_status whorl_sign_in(whorl_accounts *accounts, whorl_audit *log, const char *name,
                           const char *password, whorl_attempt *attempt, whorl_secret *secret,
                           whorl_error *error)
{
    *attempt = (whorl_attempt){0};
    *secret = (whorl_secret){""};
    trial run = {.accounts = accounts, .log = log, .attempt = attempt};
    const whorl_status found = whorl_user_find(accounts, name, &run.user, error);
    WH_TRY(found == WHORL_ERR_NOT_FOUND ? stand_in_for(name, &run.user, error) : found);
    WH_TRY(try_password(&run, password, error));
    if (!attempt->accepted)
        return WHORL_OK;
    wh_database_begin_write(accounts->database);
    return wh_database_end(accounts->database,
                           still_accepted(&run) ? start_session(&run, secret, error) : WHORL_OK,
                           error);
}

static whorl_status find_session(trial *run, int64_t session, whorl_error *error)
{
    wh_database *database = run->accounts->database;
    wh_database_begin_read(database);
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT user, name FROM sessions JOIN users ON user = users.number"
                                 " WHERE sessions.number = ? AND " IS_LIVE,
                                 wh_integer(session));
    if (wh_next_row(database, row)) {
        run->user = sqlite3_column_int64(row, 0);
        run->name = wh_note("%s", wh_column_text(row, 1));
    }
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    return run->user ? WHORL_OK : wh_fail(error, WHORL_ERR_NOT_FOUND, "the session has ended");
}

whorl_status whorl_sign_out(whorl_accounts *accounts, whorl_audit *log, int64_t session,
                            whorl_error *error)
{
    trial run = {.accounts = accounts, .log = log};
    WH_TRY(find_session(&run, session, error));
    wh_database_begin_write(accounts->database);
    wh_run(accounts->database, "DELETE FROM sessions WHERE number = ?", wh_integer(session));
    /* It ends even if that cannot be logged. */
    WH_TRY(wh_database_end(accounts->database, WHORL_OK, error));
    return log_as_user(&run, "sign_out", error);
}

static whorl_status store_password(const trial *run, int64_t session, const wh_password_hash *hash,
                                   whorl_error *error)
{
    wh_database *database = run->accounts->database;
    wh_run(database, "UPDATE users SET password = ?, temporary = 0 WHERE number = ?",
           wh_text(hash->text), wh_integer(run->user));
    wh_run(database, "DELETE FROM sessions WHERE user = ? AND number != ?", wh_integer(run->user),
           wh_integer(session));
    return log_as_user(run, "password_change", error);
}

whorl_status whorl_password_change(whorl_accounts *accounts, whorl_audit *log, int64_t session,
                                   const char *password, const char *new_password,
                                   whorl_attempt *attempt, whorl_error *error)
{
    *attempt = (whorl_attempt){0};
    trial run = {.accounts = accounts, .log = log, .attempt = attempt};
    WH_TRY(find_session(&run, session, error));
    WH_TRY(wh_password_check(new_password, run.name.text, error));
    if (strcmp(password, new_password) == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the new password is the same as the old one");
    WH_TRY(try_password(&run, password, error));
    if (!attempt->accepted)
        return WHORL_OK;
    wh_password_hash hash;
    WH_TRY(wh_password_hash_of(new_password, &hash, error));
    wh_database_begin_write(accounts->database);
    return wh_database_end(
        accounts->database,
        still_accepted(&run) ? store_password(&run, session, &hash, error) : WHORL_OK, error);
}

static whorl_status note_use(wh_database *database, const wh_digest *hash, whorl_error *error)
{
    wh_database_begin_write(database);
    wh_run(database, "UPDATE sessions SET last_used = " WH_SQL_NOW " WHERE hash = ?",
           wh_digest_value(hash));
    wh_run(database, "UPDATE tokens SET last_used = " WH_SQL_NOW " WHERE hash = ?",
           wh_digest_value(hash));
    return wh_database_end(database, WHORL_OK, error);
}

whorl_status whorl_accounts_identify(whorl_accounts *accounts, const char *secret,
                                     whorl_identity *identity, whorl_error *error)
{
    *identity = (whorl_identity){0};
    wh_digest hash;
    WH_TRY(wh_digest_of(secret, strlen(secret), &hash, error));
    wh_database *database = accounts->database;
    wh_database_begin_read(database);
    sqlite3_stmt *row = wh_query(
        database,
        "SELECT name, role, sessions.number, temporary, expires, " IS_STALE
        " FROM sessions JOIN users ON user = users.number WHERE hash = ?1 AND NOT disabled "
        "AND " IS_LIVE " UNION ALL SELECT name, role, 0, 0, coalesce(expires, ''), " IS_STALE
        " FROM tokens WHERE hash = ?1 AND revoked IS NULL AND coalesce(expires > " WH_SQL_NOW
        ", 1)",
        wh_digest_value(&hash));
    const bool found = wh_next_row(database, row), stale = found && sqlite3_column_int(row, 5);
    if (found) {
        snprintf(identity->name, sizeof identity->name, "%s", wh_column_text(row, 0));
        identity->role = wh_column_role(row, 1);
        identity->session = sqlite3_column_int64(row, 2);
        identity->must_change_password = sqlite3_column_int(row, 3);
        snprintf(identity->expires, sizeof identity->expires, "%s", wh_column_text(row, 4));
    }
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    if (!found || !whorl_role_name(identity->role))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "no such session or token");
    /* A full disk or a read-only copy must not keep a reader out. */
    if (stale)
        note_use(database, &hash, NULL);
    return WHORL_OK;
}
