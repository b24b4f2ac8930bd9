#include "gallery/database.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gallery/secure_delete.h"
#include "os/durable.h"
#include "os/folder.h"
#include "os/wipe.h"

enum {
    MAX_STATEMENTS = 512,
    BUSY_SECONDS = 60,
    BUSY_PAUSE_MS = 2,
    TRIES_PER_SECOND = 1000 / BUSY_PAUSE_MS,
    OLDEST_SQLITE = 3037000, /* for STRICT tables */
};

/* The rollback journal is kept, rather than a write-ahead log, because it works on read-only and
 * network file systems and leaves no copy of erased rows. EXTRA makes its deletion durable. */
static const char SETTINGS[] = "PRAGMA page_size = 16384;"
                               "PRAGMA foreign_keys = ON;"
                               "PRAGMA secure_delete = ON;"
                               "PRAGMA synchronous = EXTRA;"
                               "PRAGMA temp_store = MEMORY;"
                               "PRAGMA trusted_schema = OFF;"
                               "PRAGMA cell_size_check = ON;"
                               "PRAGMA cache_size = -65536;";

struct wh_database {
    sqlite3 *connection;
    char path[WH_PATH_SIZE];
    whorl_error failure;
    wh_secure_delete secure_delete;
    bool wipes_journals;
    int folder_lock; /* or -1 */
    int waiting_since;
    bool gave_up;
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
    wh_error_prefix(failure, failure->status, database->path);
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

void wh_database_fail_damaged(wh_database *database, const char *cause)
{
    if (wh_database_healthy(database))
        wh_describe(&database->failure, WHORL_ERR_DAMAGED, "%s: the gallery is damaged: %s",
                    database->path, cause);
}

/* SQLite's own pauses grow to 100 ms, and so miss the short gaps between a writer's batches. The
 * time that a backup or a check takes does not count. */
static int wait_for_lock(void *user, int tries)
{
    wh_database *database = user;
    sqlite3_sleep(BUSY_PAUSE_MS);
    if (tries == 0 || (tries % TRIES_PER_SECOND == 0 && wh_folder_is_locked(database->path)))
        database->waiting_since = tries;
    database->gave_up = tries - database->waiting_since >= BUSY_SECONDS * TRIES_PER_SECOND;
    return !database->gave_up;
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

whorl_status wh_sqlite_check(whorl_error *error)
{
    if (sqlite3_libversion_number() < OLDEST_SQLITE)
        return wh_fail(error, WHORL_ERR_IO, "Whorl needs SQLite 3.37 or later, and has loaded %s",
                       sqlite3_libversion());
    return WHORL_OK;
}

static sqlite3_file *file_of(wh_database *database)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(database->connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file;
}

/* SQLite learns the mode only by reading the file. */
static bool uses_wal(wh_database *database)
{
    wh_ask_integer(database, "PRAGMA main.schema_version");
    sqlite3_stmt *mode = wh_query_all(database, "PRAGMA main.journal_mode");
    const bool wal =
        wh_next_row(database, mode) && sqlite3_stricmp(wh_column_text(mode, 0), "wal") == 0;
    sqlite3_reset(mode);
    return wal;
}

/* SQLite notices whole pages that are missing, but takes the rest of a cut one for zeros. */
static whorl_status check_length(wh_database *database, whorl_error *error)
{
    wh_database_begin_read(database);
    const int64_t pages = wh_ask_integer(database, "PRAGMA main.page_count");
    const int64_t due = pages * wh_ask_integer(database, "PRAGMA main.page_size");
    sqlite3_int64 size = due;
    if (due && !uses_wal(database))
        check(database, file_of(database)->pMethods->xFileSize(file_of(database), &size));
    if (size < due)
        wh_database_fail_damaged(database, "this file is cut short");
    return wh_database_end(database, WHORL_OK, error);
}

whorl_status wh_database_open(const char *path, bool writable, wh_database **database,
                              whorl_error *error)
{
    *database = NULL;
    WH_TRY(wh_sqlite_check(error));
    wh_database *opened = calloc(1, sizeof *opened);
    if (!opened)
        return wh_fail_memory(error);
    snprintf(opened->path, sizeof opened->path, "%s", path);
    opened->folder_lock = -1;

    char buffer[WH_ABSOLUTE_PATH_SIZE];
    const char *plain_path = wh_path_literal(path, buffer);

    /* Even a reader asks for write access, if there is any, to roll back after a killed writer. */
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (check(opened, sqlite3_open_v2(plain_path, &opened->connection, flags, NULL)) &&
        check(opened, wh_secure_delete_attach(&opened->secure_delete, opened->connection)))
        sqlite3_busy_handler(opened->connection, wait_for_lock, opened);
    wh_run_script(opened, SETTINGS);
    if (!writable)
        wh_run_script(opened, "PRAGMA query_only = ON");

    whorl_status status = take_failure(opened, WHORL_OK, error);
    if (status == WHORL_OK)
        status = check_length(opened, error);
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
    wh_folder_unlock(database->folder_lock);
    free(database);
}

void wh_database_wipe_journals(wh_database *database)
{
    database->wipes_journals = true;
}

whorl_status wh_database_empty_wal(wh_database *database, whorl_error *error)
{
    if (!uses_wal(database))
        return take_failure(database, WHORL_OK, error);
    /* SQLite waits for readers and writers, but not for another checkpoint. */
    int code = SQLITE_BUSY;
    database->gave_up = false;
    for (int tries = 0; code == SQLITE_BUSY && !database->gave_up && wait_for_lock(database, tries);
         tries++)
        code = sqlite3_wal_checkpoint_v2(database->connection, "main", SQLITE_CHECKPOINT_TRUNCATE,
                                         NULL, NULL);
    if (check(database, code)) {
        sqlite3_busy_handler(database->connection, NULL, NULL);
        sqlite3_exec(database->connection, "PRAGMA main.journal_mode = DELETE", NULL, NULL, NULL);
        sqlite3_busy_handler(database->connection, wait_for_lock, database);
    }
    return take_failure(database, WHORL_OK, error);
}

bool wh_database_zero_unused(wh_database *database)
{
    const int page_size = (int)wh_ask_integer(database, "PRAGMA main.page_size");
    /* Another program could move pages from a write-ahead log into the file meanwhile. */
    const char *wal = sqlite3_filename_wal(sqlite3_db_filename(database->connection, "main"));
    if (!wh_database_healthy(database) || wh_regular_size(wal) > 0)
        return false;
    const int lock = wh_folder_lock(database->path);
    if (wh_secure_delete_file(&database->secure_delete, file_of(database), page_size) != SQLITE_OK)
        wh_describe(&database->failure, WHORL_ERR_IO, "%s: cannot read or write", database->path);
    wh_folder_unlock(lock);
    return wh_database_healthy(database);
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
    wh_database_begin_write(hold); /* on a read-only file it fails, and they wait at their commit */
    hold->folder_lock = wh_folder_lock(hold->path);
    return hold;
}

whorl_status wh_database_copy(wh_database *database, const char *path, whorl_error *error)
{
    WH_TRY(wh_file_create_private(path, error));
    wh_database *copy;
    WH_TRY(wh_database_open(path, true, &copy, error));
    copy->secure_delete.paused = true;
    wh_run_script(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    sqlite3_backup *pages =
        sqlite3_backup_init(copy->connection, "main", database->connection, "main");
    const int code = pages ? sqlite3_backup_step(pages, -1) : sqlite3_errcode(copy->connection);
    check(copy, sqlite3_backup_finish(pages));
    check(copy, code);
    /* The mode comes along with the pages, and a read-only folder has no room for its files. */
    if (uses_wal(database) && uses_wal(copy))
        wh_run_script(copy, "PRAGMA journal_mode = DELETE");
    const whorl_status status = take_failure(copy, WHORL_OK, error);
    wh_database_close(copy);
    return status;
}

whorl_status wh_database_end(wh_database *database, whorl_status status, whorl_error *error)
{
    for (size_t i = 0; i < database->statement_count; i++)
        sqlite3_reset(database->statements[i]);
    const char *journal =
        sqlite3_filename_journal(sqlite3_db_filename(database->connection, "main"));
    const bool wipes = database->wipes_journals &&
                       sqlite3_txn_state(database->connection, "main") == SQLITE_TXN_WRITE;
    const int old_rows = wipes ? wh_wipe_prepare(journal, true) : -1;
    if (status == WHORL_OK)
        wh_run_script(database, "COMMIT");
    if (!sqlite3_get_autocommit(database->connection))
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    wh_wipe_finish(old_rows, journal);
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

void wh_database_define(wh_database *database, const char *name, int arguments,
                        wh_sql_function *function, void *user)
{
    check(database, sqlite3_create_function(database->connection, name, arguments, SQLITE_UTF8,
                                            user, function, NULL, NULL));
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

const char *wh_arena_column(wh_arena *arena, sqlite3_stmt *rows, int column)
{
    const size_t size = (size_t)sqlite3_column_bytes(rows, column);
    char *copy = wh_arena_take(arena, size + 1);
    if (copy) {
        wh_column_bytes(rows, column, copy, size);
        copy[size] = '\0';
    }
    return copy;
}
