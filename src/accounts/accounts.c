#include "accounts/accounts.h"

#include <openssl/rand.h>
#include <stdlib.h>

#include "casework/examiners.h"
#include "formats/text/text.h"
#include "gallery/validate.h"
#include "os/durable.h"

enum {
    APPLICATION_ID = 0x57484C41, /* "WHLA" */
    ACCOUNTS_VERSION = 1,
};

static const char TABLES[] =
    "CREATE TABLE users ( -- no row is ever deleted\n"
    "  number INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL,\n"
    "  role TEXT NOT NULL,\n"
    "  password TEXT NOT NULL, -- scrypt$log2 N$r$p$salt$hash\n"
    "  temporary INTEGER NOT NULL DEFAULT 0, -- the password must be changed\n"
    "  disabled INTEGER NOT NULL DEFAULT 0,\n"
    "  created TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  last_sign_in TEXT\n"
    ") STRICT;"
    "CREATE TABLE sessions (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  user INTEGER NOT NULL REFERENCES users,\n"
    "  hash BLOB NOT NULL UNIQUE, -- SHA-256 of the secret\n"
    "  last_used TEXT NOT NULL DEFAULT " WH_SQL_NOW ", -- to the minute\n"
    "  expires TEXT NOT NULL\n"
    ") STRICT;"
    "CREATE TABLE failures ( -- wrong passwords in a row\n"
    "  user INTEGER PRIMARY KEY, -- below 0, a few bits of a name that is no user's\n"
    "  count INTEGER NOT NULL,\n"
    "  locked_until TEXT NOT NULL\n"
    ") STRICT;"
    "CREATE TABLE tokens (\n"
    "  number INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL,\n"
    "  role TEXT NOT NULL,\n"
    "  hash BLOB NOT NULL UNIQUE,\n"
    "  created TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  expires TEXT,\n"
    "  last_used TEXT,\n"
    "  revoked TEXT\n"
    ") STRICT;";

static whorl_status create_tables(wh_database *database, whorl_error *error)
{
    wh_database_begin_write(database);
    if (wh_database_is_blank(database)) { /* another program may have come first */
        wh_run_script(database, wh_note("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                        APPLICATION_ID, ACCOUNTS_VERSION)
                                    .text);
        wh_run_script(database, TABLES);
    }
    return wh_database_end(database, WHORL_OK, error);
}

static whorl_status fail_no_accounts(const char *file, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND,
                   "%s: there are no accounts; 'whorl user add' makes one", file);
}

static whorl_status check_labels(wh_database *database, const char *file, whorl_error *error)
{
    if (wh_database_is_blank(database))
        return fail_no_accounts(file, error);
    if (wh_ask_integer(database, "PRAGMA application_id") != APPLICATION_ID)
        return wh_fail(error, WHORL_ERR_FORMAT, "%s: another program made it", file);
    if (wh_ask_integer(database, "PRAGMA user_version") > ACCOUNTS_VERSION)
        return wh_fail(error, WHORL_ERR_VERSION, "%s: a newer Whorl wrote it; upgrade Whorl", file);
    return WHORL_OK;
}

static whorl_status open_database(whorl_accounts *accounts, const char *path, bool create,
                                  whorl_error *error)
{
    whorl_gallery place = {0};
    if (snprintf(place.folder, sizeof place.folder, "%s", path) >= (int)sizeof place.folder ||
        !wh_path_exists(wh_gallery_path(&place, WH_DATABASE_FILE).text))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no such gallery", path);
    const wh_path file = wh_gallery_path(&place, WH_ACCOUNTS_FILE);
    if (!wh_path_exists(file.text))
        WH_TRY(create ? wh_file_create_private(file.text, error)
                      : fail_no_accounts(file.text, error));
    WH_TRY(wh_database_open(file.text, true, &accounts->database, error));
    wh_database *database = accounts->database;
    wh_database_begin_read(database);
    const whorl_status found =
        wh_database_end(database, check_labels(database, file.text, error), error);
    return found == WHORL_ERR_NOT_FOUND && create ? create_tables(database, error) : found;
}

whorl_status whorl_accounts_open(const char *path, bool create, whorl_accounts **accounts,
                                 whorl_error *error)
{
    *accounts = calloc(1, sizeof **accounts);
    if (!*accounts)
        return wh_fail_memory(error);
    const whorl_status status = open_database(*accounts, path, create, error);
    if (status != WHORL_OK) {
        whorl_accounts_close(*accounts);
        *accounts = NULL;
    }
    return status;
}

void whorl_accounts_close(whorl_accounts *accounts)
{
    if (accounts)
        wh_database_close(accounts->database);
    free(accounts);
}

static whorl_status end_sessions(const char *file, whorl_error *error)
{
    wh_database *database;
    WH_TRY(wh_database_open(file, true, &database, error));
    wh_database_begin_write(database);
    wh_run_script(database, "DELETE FROM sessions");
    const whorl_status status = wh_database_end(database, WHORL_OK, error);
    wh_database_close(database);
    return status;
}

whorl_status wh_accounts_copy(const whorl_gallery *gallery, const whorl_gallery *copy,
                              whorl_error *error)
{
    whorl_accounts *accounts;
    whorl_status status = whorl_accounts_open(gallery->folder, false, &accounts, error);
    if (status != WHORL_OK)
        return status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status;
    wh_database *database = accounts->database;
    const wh_path file = wh_gallery_path(copy, WH_ACCOUNTS_FILE);
    wh_database_begin_read(database);
    status = wh_database_end(database, wh_database_copy(database, file.text, error), error);
    whorl_accounts_close(accounts);
    return status == WHORL_OK ? end_sessions(file.text, error) : status;
}

whorl_status wh_accounts_log(const whorl_accounts *accounts, whorl_audit *log, const char *actor,
                             const char *kind, json_t *details, whorl_error *error)
{
    char *text = wh_audit_json(details);
    whorl_status status = text ? WHORL_OK : wh_fail_memory(error);
    /* Otherwise the change has failed, as the transaction's end will say. */
    if (text && wh_database_healthy(accounts->database)) {
        wh_audit_begin(log);
        status =
            wh_audit_add(log, &(wh_event){.kind = kind, .details = text, .actor = actor}, error);
        status = wh_audit_end(log, status, error);
    }
    free(text);
    return status;
}

whorl_status wh_check_account_name(const char *name, whorl_error *error)
{
    WH_TRY(wh_check_name("the name", name, error));
    WH_TRY(wh_check_examiner(name, error));
    if (name[0] == ' ' || name[strlen(name) - 1] == ' ')
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the name starts or ends with a space");
    return WHORL_OK;
}

whorl_status wh_find_name(wh_database *database, sqlite3_stmt *rows, const char *name,
                          int64_t *number, whorl_error *error)
{
    *number = 0;
    /* Only the ASCII of other text would count, and so take one user's name for another's. */
    const bool valid = wh_is_utf8(name);
    while (valid && wh_next_row(database, rows)) {
        bool same;
        WH_TRY(wh_same_examiner(wh_column_text(rows, 1), name, &same, error));
        if (same)
            *number = sqlite3_column_int64(rows, 0);
    }
    return WHORL_OK;
}

whorl_staff_role wh_column_role(sqlite3_stmt *rows, int column)
{
    whorl_staff_role role = 0;
    while (whorl_role_name(role) &&
           strcmp(whorl_role_name(role), wh_column_text(rows, column)) != 0)
        role++;
    return role;
}

whorl_status wh_secret_make(const char *prefix, whorl_secret *secret, wh_digest *hash,
                            whorl_error *error)
{
    wh_digest random;
    if (RAND_priv_bytes(random.bytes, sizeof random.bytes) != 1)
        return wh_fail(error, WHORL_ERR_IO, "the system gives no random numbers");
    snprintf(secret->text, sizeof secret->text, "%s%s", prefix, wh_digest_hex(&random).hex);
    return wh_digest_of(secret->text, strlen(secret->text), hash, error);
}
