/* Listing, adding and changing users. */
#include "accounts/accounts.h"
#include "accounts/password.h"
#include "casework/examiners.h"

whorl_status whorl_users_list(whorl_accounts *accounts,
                              bool (*visit)(void *user, const whorl_user *each), void *user,
                              whorl_error *error)
{
    wh_database *database = accounts->database;
    wh_database_begin_read(database);
    sqlite3_stmt *rows = wh_query_all(
        database,
        "SELECT number, name, role, disabled, temporary, created, last_sign_in, locked_until"
        " FROM users LEFT JOIN failures ON user = number AND locked_until > " WH_SQL_NOW
        " ORDER BY number");
    for (bool wanted = true; wanted && wh_next_row(database, rows);)
        wanted = visit(user, &(whorl_user){.number = sqlite3_column_int64(rows, 0),
                                           .name = wh_column_text(rows, 1),
                                           .role = wh_column_role(rows, 2),
                                           .disabled = sqlite3_column_int(rows, 3),
                                           .must_change_password = sqlite3_column_int(rows, 4),
                                           .created = wh_column_text(rows, 5),
                                           .last_sign_in = wh_column_text(rows, 6),
                                           .locked_until = wh_column_text(rows, 7)});
    return wh_database_end(database, WHORL_OK, error);
}

whorl_status whorl_same_name(const char *first, const char *second, bool *same, whorl_error *error)
{
    return wh_same_examiner(first, second, same, error);
}

whorl_status whorl_user_find(whorl_accounts *accounts, const char *name, int64_t *number,
                             whorl_error *error)
{
    wh_database *database = accounts->database;
    wh_database_begin_read(database);
    WH_TRY(wh_database_end(
        database, wh_find_name(database, wh_user_names(database), name, number, error), error));
    return *number ? WHORL_OK : wh_fail(error, WHORL_ERR_NOT_FOUND, "no user is named '%s'", name);
}

/* What is slow, or needs no database, is done before the transaction. */
static whorl_status prepare(const whorl_user_settings *settings, const char *name,
                            wh_password_hash *hash, whorl_error *error)
{
    if (settings->role && !whorl_role_name(*settings->role))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no role %d", (int)*settings->role);
    if (!settings->password)
        return WHORL_OK;
    WH_TRY(wh_password_check(settings->password, name, error));
    return wh_password_hash_of(settings->password, hash, error);
}

static void apply(wh_database *database, int64_t number, const whorl_user_settings *settings,
                  const wh_password_hash *hash)
{
    const wh_value user = wh_integer(number);
    if (settings->role)
        wh_run(database, "UPDATE users SET role = ? WHERE number = ?",
               wh_text(whorl_role_name(*settings->role)), user);
    if (settings->disabled)
        wh_run(database, "UPDATE users SET disabled = ? WHERE number = ?",
               wh_integer(*settings->disabled), user);
    if (settings->password)
        wh_run(database, "UPDATE users SET password = ?, temporary = ? WHERE number = ?",
               wh_text(hash->text), wh_integer(settings->temporary), user);
    if (settings->password || settings->unlock)
        wh_run(database, "DELETE FROM failures WHERE user = ?", user);
    if (settings->password || (settings->disabled && *settings->disabled))
        wh_run(database, "DELETE FROM sessions WHERE user = ?", user);
}

static json_t *details_of(const char *name, const whorl_user_settings *settings)
{
    return json_pack("{ss ss* so* so* so*}", "user", name, "role",
                     settings->role ? whorl_role_name(*settings->role) : NULL, "disabled",
                     settings->disabled ? json_boolean(*settings->disabled) : NULL, "new_password",
                     settings->password ? json_true() : NULL, "unlocked",
                     settings->unlock ? json_true() : NULL);
}

static whorl_status insert(wh_database *database, const char *name, int64_t *number,
                           whorl_error *error)
{
    int64_t taken;
    sqlite3_stmt *names =
        wh_query_all(database, "SELECT number, name FROM users UNION ALL"
                               " SELECT number, name FROM tokens WHERE revoked IS NULL");
    WH_TRY(wh_find_name(database, names, name, &taken, error));
    if (taken)
        return wh_fail(error, WHORL_ERR_CONFLICT, "a user or a token has the name '%s' already",
                       name);
    wh_run(database, "INSERT INTO users (name, role, password) VALUES (?, '', '')", wh_text(name));
    *number = wh_last_inserted(database);
    return WHORL_OK;
}

whorl_status whorl_user_add(whorl_accounts *accounts, whorl_audit *log, const char *name,
                            const whorl_user_settings *settings, int64_t *number,
                            whorl_error *error)
{
    if (!settings || !settings->role || !settings->password)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a user needs a role and a password");
    wh_password_hash hash;
    WH_TRY(wh_check_account_name(name, error));
    WH_TRY(prepare(settings, name, &hash, error));
    wh_database *database = accounts->database;
    wh_database_begin_write(database);
    whorl_status status = insert(database, name, number, error);
    if (status == WHORL_OK) {
        apply(database, *number, settings, &hash);
        status =
            wh_accounts_log(accounts, log, NULL, "user_add", details_of(name, settings), error);
    }
    return wh_database_end(database, status, error);
}

static bool has_manager(wh_database *database)
{
    return wh_ask(database, "SELECT count(*) FROM users WHERE role = ? AND NOT disabled",
                  wh_text(whorl_role_name(WHORL_ROLE_MANAGER)));
}

static whorl_status name_of(wh_database *database, int64_t number, whorl_note *name,
                            whorl_error *error)
{
    wh_database_begin_read(database);
    sqlite3_stmt *row =
        wh_query(database, "SELECT name FROM users WHERE number = ?", wh_integer(number));
    *name = wh_note("%s", wh_next_row(database, row) ? wh_column_text(row, 0) : "");
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    return name->text[0] ? WHORL_OK
                         : wh_fail(error, WHORL_ERR_NOT_FOUND, "no user %" PRId64, number);
}

whorl_status whorl_user_change(whorl_accounts *accounts, whorl_audit *log, int64_t number,
                               const whorl_user_settings *settings, whorl_error *error)
{
    if (!settings ||
        !(settings->role || settings->disabled || settings->password || settings->unlock))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "say what is to change");
    wh_database *database = accounts->database;
    whorl_note name;
    wh_password_hash hash;
    WH_TRY(name_of(database, number, &name, error));
    WH_TRY(prepare(settings, name.text, &hash, error));
    wh_database_begin_write(database);
    const bool had_one = has_manager(database);
    apply(database, number, settings, &hash);
    const whorl_status status =
        had_one && !has_manager(database)
            ? wh_fail(error, WHORL_ERR_CONFLICT, "%s is the only manager; add another first",
                      name.text)
            : wh_accounts_log(accounts, log, NULL, "user_change", details_of(name.text, settings),
                              error);
    return wh_database_end(database, status, error);
}
