/* Listing, issuing and revoking tokens. */
#include "accounts/accounts.h"

whorl_status whorl_tokens_list(whorl_accounts *accounts,
                               bool (*visit)(void *user, const whorl_token *each), void *user,
                               whorl_error *error)
{
    wh_database *database = accounts->database;
    wh_database_begin_read(database);
    sqlite3_stmt *rows = wh_query_all(database, "SELECT number, name, role, created, expires,"
                                                " last_used, revoked FROM tokens ORDER BY number");
    for (bool wanted = true; wanted && wh_next_row(database, rows);)
        wanted = visit(user, &(whorl_token){.number = sqlite3_column_int64(rows, 0),
                                            .name = wh_column_text(rows, 1),
                                            .role = wh_column_role(rows, 2),
                                            .created = wh_column_text(rows, 3),
                                            .expires = wh_column_text(rows, 4),
                                            .last_used = wh_column_text(rows, 5),
                                            .revoked = wh_column_text(rows, 6)});
    return wh_database_end(database, WHORL_OK, error);
}

static whorl_status refuse_users_name(wh_database *database, const char *name, whorl_error *error)
{
    int64_t user;
    WH_TRY(wh_find_name(database, wh_user_names(database), name, &user, error));
    return user ? wh_fail(error, WHORL_ERR_CONFLICT,
                          "'%s' is a user's name; name the token after its program", name)
                : WHORL_OK;
}

whorl_status whorl_token_issue(whorl_accounts *accounts, whorl_audit *log, const char *name,
                               whorl_staff_role role, int days, int64_t *number,
                               whorl_secret *secret, whorl_error *error)
{
    if (days < 0 || days > WHORL_MAX_TOKEN_DAYS)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a token lasts up to %d days",
                       WHORL_MAX_TOKEN_DAYS);
    wh_digest hash;
    WH_TRY(wh_check_account_name(name, error));
    WH_TRY(whorl_role_check_for_token(role, error));
    WH_TRY(wh_secret_make("whorl_token_", secret, &hash, error));
    wh_database *database = accounts->database;
    wh_database_begin_write(database);
    whorl_status status = refuse_users_name(database, name, error);
    if (status == WHORL_OK) {
        wh_run(database,
               "INSERT INTO tokens (name, role, hash, expires)"
               " VALUES (?, ?, ?, " WH_SQL_LATER("? || ' days'") ")",
               wh_text(name), wh_text(whorl_role_name(role)), wh_digest_value(&hash),
               wh_integer_if_set(days));
        *number = wh_last_inserted(database);
        json_t *details = json_pack("{sI ss ss}", "token", (json_int_t)*number, "name", name,
                                    "role", whorl_role_name(role));
        status = wh_accounts_log(accounts, log, NULL, "token_issue", details, error);
    }
    return wh_database_end(database, status, error);
}

whorl_status whorl_token_revoke(whorl_accounts *accounts, whorl_audit *log, int64_t number,
                                whorl_error *error)
{
    wh_database *database = accounts->database;
    wh_database_begin_write(database);
    wh_run(database,
           "UPDATE tokens SET revoked = " WH_SQL_NOW " WHERE number = ? AND revoked IS NULL",
           wh_integer(number));
    const whorl_status status =
        wh_rows_changed(database)
            ? wh_accounts_log(accounts, log, NULL, "token_revoke",
                              json_pack("{sI}", "token", (json_int_t)number), error)
            : wh_fail(error, WHORL_ERR_NOT_FOUND, "no token %" PRId64 " is in force", number);
    return wh_database_end(database, status, error);
}
