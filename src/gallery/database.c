#include "gallery/database.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/durable.h"
#include "base/folder.h"
#include "gallery/scrubber.h"

enum {
    MAX_STATEMENTS = 256,
    BUSY_SECONDS = 60,
    BUSY_PAUSE_MS = 2,
};

/* The rollback journal is kept, rather than a write-ahead log, because it works on read-only and
 * network file systems and leaves no copy of erased rows. EXTRA makes its deletion durable. */
static const char SETTINGS[] = "PRAGMA page_size = 16384;"
                               "PRAGMA foreign_keys = ON;"
                               "PRAGMA secure_delete = ON;"
                               "PRAGMA synchronous = EXTRA;"
                               "PRAGMA temp_store = MEMORY;"
                               "PRAGMA trusted_schema = OFF;"
                               "PRAGMA cache_size = -65536;";

struct wh_database {
    sqlite3 *connection;
    char path[WH_PATH_SIZE];
    whorl_error failure;
    wh_scrubber scrubber;
    size_t statement_count;
    const char *sql[MAX_STATEMENTS];
    sqlite3_stmt *statements[MAX_STATEMENTS];
};

static void describe_failure(wh_database *database, int code)
{
    whorl_error *failure = &database->failure;
    const char *cause = sqlite3_errmsg(database->connection);
    switch (code) {
    case SQLITE_NOMEM:
        wh_fail_memory(failure);
        break;
    case SQLITE_BUSY:
        wh_describe(failure, WHORL_ERR_IO, "another program has kept it locked for %d seconds",
                    BUSY_SECONDS);
        break;
    case SQLITE_READONLY:
        if (sqlite3_extended_errcode(database->connection) == SQLITE_READONLY_ROLLBACK)
            wh_describe(failure, WHORL_ERR_IO,
                        "a change was interrupted, and the gallery is read-only; open it once "
                        "where it can be written");
        else
            wh_describe(failure, WHORL_ERR_IO, "cannot write: the gallery is read-only");
        break;
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        wh_describe(failure, WHORL_ERR_DAMAGED, "the gallery is damaged: %s", cause);
        break;
    default:
        wh_describe(failure, WHORL_ERR_IO, "cannot read or write: %s", cause);
    }
    wh_blame(failure, failure->status, database->path);
}

bool wh_database_healthy(const wh_database *database)
{
    return database->failure.status == WHORL_OK;
}

static bool check(wh_database *database, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE &&
        wh_database_healthy(database))
        describe_failure(database, code);
    return wh_database_healthy(database);
}

void wh_database_fail_memory(wh_database *database)
{
    check(database, SQLITE_NOMEM);
}

/* SQLite's own pauses grow to 100 ms, and so miss the short gaps between a writer's batches. */
static int wait_for_lock(void *user, int tries)
{
    (void)user;
    sqlite3_sleep(BUSY_PAUSE_MS);
    return tries < BUSY_SECONDS * 1000 / BUSY_PAUSE_MS;
}

/* Hands over the remembered failure, which may be the cause of the caller's own. */
static whorl_status take_failure(wh_database *database, whorl_status status, whorl_error *error)
{
    if (wh_database_healthy(database))
        return status;
    status = database->failure.status;
    wh_describe(error, status, "%s", database->failure.message);
    database->failure.status = WHORL_OK;
    return status;
}

whorl_status wh_database_open(const char *path, bool writable, wh_database **database,
                              whorl_error *error)
{
    *database = NULL;
    /* An older one cannot parse STRICT tables, and would call the file corrupt. */
    if (sqlite3_libversion_number() < 3037000)
        return wh_fail(error, WHORL_ERR_IO, "Whorl needs SQLite 3.37 or later, and has loaded %s",
                       sqlite3_libversion());
    wh_database *opened = calloc(1, sizeof *opened);
    if (!opened)
        return wh_fail_memory(error);
    snprintf(opened->path, sizeof opened->path, "%s", path);

    /* SQLite would take a name that starts with "file:" for a URI. */
    char plain_path[WH_PATH_SIZE + 2];
    snprintf(plain_path, sizeof plain_path, "%s%s", path[0] == '/' ? "" : "./", path);

    /* Even a reader asks for write access, if there is any, to roll back after a killed writer. */
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (check(opened, sqlite3_open_v2(plain_path, &opened->connection, flags, NULL)) &&
        check(opened, wh_scrubber_attach(&opened->scrubber, opened->connection)))
        sqlite3_busy_handler(opened->connection, wait_for_lock, NULL);
    wh_run_script(opened, SETTINGS);
    if (!writable)
        wh_run_script(opened, "PRAGMA query_only = ON");

    const whorl_status status = take_failure(opened, WHORL_OK, error);
    if (status == WHORL_OK)
        *database = opened;
    else
        wh_database_close(opened);
    return status;
}

void wh_database_close(wh_database *database)
{
    if (!database)
        return;
    for (size_t i = 0; i < database->statement_count; i++)
        sqlite3_finalize(database->statements[i]);
    sqlite3_close(database->connection);
    free(database);
}

void wh_database_begin_read(wh_database *database)
{
    wh_run_script(database, "BEGIN");
}

void wh_database_begin_write(wh_database *database)
{
    wh_run_script(database, "BEGIN IMMEDIATE");
}

wh_database *wh_database_hold_writers(const wh_database *database)
{
    wh_database *hold;
    if (wh_database_open(database->path, true, &hold, NULL) != WHORL_OK)
        return NULL;
    wh_database_begin_write(hold);
    if (wh_database_healthy(hold))
        return hold;
    wh_database_close(hold);
    return NULL;
}

whorl_status wh_database_copy(wh_database *database, const char *path, whorl_error *error)
{
    WH_TRY(wh_file_create_private(path, error));
    wh_database *copy;
    WH_TRY(wh_database_open(path, true, &copy, error));
    wh_run_script(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    sqlite3_backup *pages =
        sqlite3_backup_init(copy->connection, "main", database->connection, "main");
    const int code = pages ? sqlite3_backup_step(pages, -1) : sqlite3_errcode(copy->connection);
    check(copy, sqlite3_backup_finish(pages));
    check(copy, code);
    const whorl_status status = take_failure(copy, WHORL_OK, error);
    wh_database_close(copy);
    return status;
}

whorl_status wh_database_end(wh_database *database, whorl_status status, whorl_error *error)
{
    for (size_t i = 0; i < database->statement_count; i++)
        sqlite3_reset(database->statements[i]);
    if (status == WHORL_OK)
        wh_run_script(database, "COMMIT");
    if (!sqlite3_get_autocommit(database->connection))
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    return take_failure(database, status, error);
}

static sqlite3_stmt *compile(wh_database *database, const char *sql)
{
    const size_t count = database->statement_count;
    for (size_t i = 0; i < count; i++)
        if (database->sql[i] == sql)
            return database->statements[i];

    const int code = count < MAX_STATEMENTS ? sqlite3_prepare_v2(database->connection, sql, -1,
                                                                 &database->statements[count], NULL)
                                            : SQLITE_NOMEM;
    if (!check(database, code))
        return NULL;
    database->sql[database->statement_count++] = sql;
    return database->statements[count];
}

static int bind(sqlite3_stmt *statement, int place, const wh_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, place, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, place, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, place, value->data, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, place, value->data, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, place);
    }
}

sqlite3_stmt *wh_query_values(wh_database *database, const char *sql, const wh_value *values,
                              size_t count)
{
    sqlite3_stmt *statement = wh_database_healthy(database) ? compile(database, sql) : NULL;
    sqlite3_reset(statement);
    for (size_t i = 0; i < count && wh_database_healthy(database); i++)
        check(database, bind(statement, (int)i + 1, &values[i]));
    return statement;
}

bool wh_next_row(wh_database *database, sqlite3_stmt *rows)
{
    if (!wh_database_healthy(database))
        return false;
    const int code = sqlite3_step(rows);
    return check(database, code) && code == SQLITE_ROW;
}

void wh_database_shrink(wh_database *database)
{
    sqlite3_db_release_memory(database->connection);
}

void wh_run_script(wh_database *database, const char *sql)
{
    if (wh_database_healthy(database))
        check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

int64_t wh_first_integer(wh_database *database, sqlite3_stmt *rows)
{
    const int64_t value = wh_next_row(database, rows) ? sqlite3_column_int64(rows, 0) : 0;
    sqlite3_reset(rows);
    return value;
}

int64_t wh_ask_integer(wh_database *database, const char *sql)
{
    return wh_first_integer(database, wh_query_values(database, sql, NULL, 0));
}

int64_t wh_last_inserted(wh_database *database)
{
    return sqlite3_last_insert_rowid(database->connection);
}

int wh_rows_changed(wh_database *database)
{
    return wh_database_healthy(database) ? sqlite3_changes(database->connection) : 0;
}

void wh_column_bytes(sqlite3_stmt *rows, int column, void *bytes, size_t size)
{
    const void *blob = sqlite3_column_blob(rows, column);
    if (blob && (size_t)sqlite3_column_bytes(rows, column) == size)
        memcpy(bytes, blob, size);
    else
        memset(bytes, 0, size);
}
