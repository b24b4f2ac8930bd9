/* SQLite behind a few calls. The first failure is remembered, makes every later query return no
 * rows, and is reported once, by wh_database_end. */
#ifndef WH_GALLERY_DATABASE_H
#define WH_GALLERY_DATABASE_H

#include <sqlite3.h>

#include "base/arena.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/numeric.h"
#include "os/file.h"

typedef struct wh_database wh_database;

/* Refuses a SQLite that is too old for the tables, and would call a sound file corrupt. */
whorl_status wh_sqlite_check(whorl_error *error);

/* The file must exist. */
whorl_status wh_database_open(const char *path, bool writable, wh_database **database,
                              whorl_error *error);
void wh_database_close(wh_database *database);

/* From now on each journal, which holds the rows as they were, is overwritten after its commit. */
void wh_database_wipe_journals(wh_database *database);

/* Another program may have chosen a write-ahead log, which keeps erased rows. This empties it, and
 * goes back to the journal if no one else has the file open. Outside a transaction. */
whorl_status wh_database_empty_wal(wh_database *database, whorl_error *error);

/* In a write transaction: zeroes the unused space of every page in the file. False if it has to be
 * left for later. */
bool wh_database_zero_unused(wh_database *database);

/* Every query lies between a beginning and its end. */
void wh_database_begin_read(wh_database *database);
void wh_database_begin_write(wh_database *database);

/* Commits if `status`, the outcome of the caller's own work, and every query succeeded. */
whorl_status wh_database_end(wh_database *database, whorl_status status, whorl_error *error);

/* Makes writers wait at their start until the result, which may be NULL, is closed. A long read
 * needs this, because a writer that waits to commit keeps new readers out. Meanwhile nobody gives
 * up waiting for any database of the folder. */
wh_database *wh_database_hold_writers(const wh_database *database);

/* In a read transaction: copies the database to a new private file, which is not synced. */
whorl_status wh_database_copy(wh_database *database, const char *path, whorl_error *error);

bool wh_database_healthy(const wh_database *database);
void wh_database_fail_memory(wh_database *database);
void wh_database_fail_damaged(wh_database *database, const char *cause);

/* A parameter. Text and blobs are borrowed, and are SQL's NULL if the pointer is. */
typedef struct wh_value {
    int type;
    int64_t integer;
    double real;
    const void *data;
    size_t size;
} wh_value;

static inline wh_value wh_null(void)
{
    return (wh_value){.type = SQLITE_NULL};
}

static inline wh_value wh_integer(int64_t integer)
{
    return (wh_value){.type = SQLITE_INTEGER, .integer = integer};
}

static inline wh_value wh_real(double real)
{
    return (wh_value){.type = SQLITE_FLOAT, .real = real};
}

/* These three are NULL for a null pointer or a zero. */
static inline wh_value wh_optional(const int *integer)
{
    return integer ? wh_integer(*integer) : wh_null();
}

static inline wh_value wh_integer_if_set(int64_t integer)
{
    return integer ? wh_integer(integer) : wh_null();
}

static inline wh_value wh_real_if_set(double real)
{
    return real > 0 ? wh_real(real) : wh_null();
}

static inline wh_value wh_text(const char *text)
{
    return (wh_value){.type = SQLITE_TEXT, .data = text};
}

static inline wh_value wh_blob(const void *data, size_t size)
{
    return (wh_value){.type = SQLITE_BLOB, .data = data, .size = size};
}

static inline wh_value wh_digest_value(const wh_digest *digest)
{
    return wh_blob(digest->bytes, WH_DIGEST_SIZE);
}

/* Starts a query. It is compiled once and found again by address, so `sql` must be a literal. */
sqlite3_stmt *wh_query_values(wh_database *database, const char *sql, const wh_value *values,
                              size_t count);
#define wh_query(database, sql, ...)                                                               \
    wh_query_values(database, sql, (const wh_value[]){__VA_ARGS__},                                \
                    WH_COUNT(((const wh_value[]){__VA_ARGS__})))
#define wh_query_all(database, sql) wh_query_values(database, sql, NULL, 0)

bool wh_next_row(wh_database *database, sqlite3_stmt *rows);

/* Runs a statement with parameters, and returns no rows. */
#define wh_run(database, ...) (void)wh_next_row(database, wh_query(database, __VA_ARGS__))
#define wh_run_values(database, ...)                                                               \
    (void)wh_next_row(database, wh_query_values(database, __VA_ARGS__))

/* Gives the connection's queries a function. */
typedef void wh_sql_function(sqlite3_context *context, int count, sqlite3_value **values);
void wh_database_define(wh_database *database, const char *name, int arguments,
                        wh_sql_function *function, void *user);

/* Frees the pages that are cached. */
void wh_database_shrink(wh_database *database);

/* Runs statements without parameters. */
void wh_run_script(wh_database *database, const char *sql);

/* The first column of the first row, or 0: of a query begun, one with parameters, one without. */
int64_t wh_first_integer(wh_database *database, sqlite3_stmt *rows);
#define wh_ask(database, ...) wh_first_integer(database, wh_query(database, __VA_ARGS__))
#define wh_ask_integer(database, sql) wh_first_integer(database, wh_query_all(database, sql))

int64_t wh_last_inserted(wh_database *database);

/* Whether it has never had a table. */
static inline bool wh_database_is_blank(wh_database *database)
{
    return wh_ask_integer(database, "PRAGMA schema_version") == 0;
}

/* The rows that the last statement wrote. */
int wh_rows_changed(wh_database *database);

/* Copies a blob that should have `size` bytes; any other gives zeros. */
void wh_column_bytes(sqlite3_stmt *rows, int column, void *bytes, size_t size);

/* A column's bytes, with a zero after them. */
const char *wh_arena_column(wh_arena *arena, sqlite3_stmt *rows, int column);

/* Borrowed until the next row; NULL for SQL's NULL. */
static inline const char *wh_column_text(sqlite3_stmt *rows, int column)
{
    return (const char *)sqlite3_column_text(rows, column);
}

/* Borrowed likewise. */
static inline wh_span wh_column_span(sqlite3_stmt *rows, int column)
{
    const void *data = sqlite3_column_blob(rows, column); /* before its size, as SQLite requires */
    return (wh_span){data, (size_t)sqlite3_column_bytes(rows, column)};
}

static inline wh_digest wh_column_digest(sqlite3_stmt *rows, int column)
{
    wh_digest digest;
    wh_column_bytes(rows, column, &digest, sizeof digest);
    return digest;
}

#endif
