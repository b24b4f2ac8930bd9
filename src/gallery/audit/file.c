/* Creating and opening a log. */
#include <stdio.h>
#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "os/durable.h"
#include "os/folder.h"

enum {
    APPLICATION_ID = 0x57484C47, /* "WHLG" */
    LOG_VERSION = 1,
    IDENTITY_SIZE = 16,
};

#define REFUSE " BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;"

static const char TABLES[] =
    "CREATE TABLE log (\n"
    "  origin BLOB NOT NULL, -- SHA-256 of the gallery's identity; the chain starts from it\n"
    "  last_change INTEGER -- the tag of the newest change copied from the gallery\n"
    ") STRICT;"
    "CREATE TABLE entries (\n"
    "  number INTEGER PRIMARY KEY, -- from 1, without gaps\n"
    "  time TEXT NOT NULL,\n"
    "  actor TEXT NOT NULL,\n"
    "  kind TEXT NOT NULL,\n"
    "  version TEXT NOT NULL, -- Whorl's\n"
    "  person INTEGER NOT NULL, -- these three are the gallery's numbers, or 0\n"
    "  record INTEGER NOT NULL,\n"
    "  latent INTEGER NOT NULL,\n"
    "  probe TEXT NOT NULL, -- the SHA-256 of each file searched\n"
    "  details TEXT NOT NULL, -- a JSON object, or empty\n"
    "  candidates TEXT NOT NULL, -- JSON: [[person, print, score], ...], or empty\n"
    "  hash BLOB NOT NULL -- SHA-256 of the hash before, then each column above as a netstring\n"
    ") STRICT;"
    "CREATE TRIGGER no_update BEFORE UPDATE ON entries" REFUSE
    "CREATE TRIGGER no_delete BEFORE DELETE ON entries" REFUSE
    "CREATE TRIGGER only_at_the_end BEFORE INSERT ON entries\n"
    "  WHEN new.number <= (SELECT max(number) FROM entries)" REFUSE;

static whorl_status find_origin(whorl_audit *log, whorl_error *error)
{
    wh_database *database = log->gallery->database;
    uint8_t identity[IDENTITY_SIZE] = {0};
    wh_database_begin_read(database);
    sqlite3_stmt *row = wh_query_all(database, "SELECT identity FROM gallery");
    if (wh_next_row(database, row))
        wh_column_bytes(row, 0, identity, sizeof identity);
    log->expects_entries = log->own && wh_audit_is_expected(database);
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    return wh_digest_of(identity, sizeof identity, &log->origin, error);
}

static whorl_status create_tables(const whorl_audit *log, whorl_error *error)
{
    char labels[128];
    snprintf(labels, sizeof labels, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, LOG_VERSION);
    wh_database_begin_write(log->database);
    if (wh_database_is_blank(log->database)) { /* another program may have come first */
        wh_run_script(log->database, labels);
        wh_run_script(log->database, TABLES);
        wh_run(log->database, "INSERT INTO log (origin) VALUES (?)", wh_digest_value(&log->origin));
    }
    return wh_database_end(log->database, WHORL_OK, error);
}

static whorl_status fail_no_log(const whorl_audit *log, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no such audit log", log->path.text);
}

static whorl_status check_labels(const whorl_audit *log, whorl_error *error)
{
    wh_database *database = log->database;
    const char *path = log->path.text;
    if (wh_database_is_blank(database))
        return fail_no_log(log, error);
    if (wh_ask_integer(database, "PRAGMA application_id") != APPLICATION_ID)
        return wh_fail(error, WHORL_ERR_FORMAT, "%s: not an audit log", path);
    const int64_t version = wh_ask_integer(database, "PRAGMA user_version");
    if (version > LOG_VERSION)
        return wh_fail(error, WHORL_ERR_VERSION,
                       "%s: the log has version %d, and this Whorl reads up to %d; upgrade Whorl",
                       path, (int)version, LOG_VERSION);
    if (!wh_ask(database, "SELECT origin = ? FROM log", wh_digest_value(&log->origin)))
        return wh_fail(error, WHORL_ERR_CONFLICT, "%s: the audit log of another gallery than %s",
                       path, log->gallery->folder);
    return WHORL_OK;
}

static whorl_status check_log(const whorl_audit *log, whorl_error *error)
{
    wh_database_begin_read(log->database);
    return wh_database_end(log->database, check_labels(log, error), error);
}

static whorl_status open_database(whorl_audit *log, bool append, whorl_error *error)
{
    WH_TRY(find_origin(log, error));
    if (append)
        WH_TRY(wh_file_create_private(log->path.text, error));
    else if (!wh_path_exists(log->path.text))
        return fail_no_log(log, error);
    WH_TRY(wh_database_open(log->path.text, append, &log->database, error));
    const whorl_status status = check_log(log, error);
    if (status != WHORL_ERR_NOT_FOUND || !append)
        return status;
    WH_TRY(create_tables(log, error));
    return check_log(log, error);
}

whorl_status whorl_audit_open(whorl_gallery *gallery, const char *path, whorl_audit_mode mode,
                              whorl_audit **log, whorl_error *error)
{
    *log = NULL;
    if (path && (!*path || strlen(path) >= WH_MAX_FOLDER))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "an audit log's path must have 1 to %d bytes",
                       WH_MAX_FOLDER - 1);
    whorl_audit *opened = calloc(1, sizeof *opened);
    if (!opened)
        return wh_fail_memory(error);
    opened->gallery = gallery;
    opened->own = !path;
    opened->path = wh_gallery_path(gallery, WH_AUDIT_FILE);
    if (path)
        snprintf(opened->path.text, sizeof opened->path.text, "%s", path);

    const whorl_status status = open_database(opened, mode == WHORL_AUDIT_APPEND, error);
    if (status == WHORL_OK)
        *log = opened;
    else
        whorl_audit_close(opened);
    return status;
}

void whorl_audit_close(whorl_audit *log)
{
    if (!log)
        return;
    wh_database_close(log->database);
    free(log);
}

whorl_status wh_audit_copy(const whorl_gallery *gallery, const char *copy, whorl_error *error)
{
    const wh_path path = wh_gallery_path(gallery, WH_AUDIT_FILE);
    if (!wh_path_exists(path.text))
        return WHORL_OK;
    wh_database *log;
    whorl_status status = wh_database_open(path.text, false, &log, error);
    if (status != WHORL_OK)
        return status == WHORL_ERR_DAMAGED ? WHORL_OK : status;
    wh_database_begin_read(log);
    status = wh_database_end(log, wh_database_copy(log, copy, error), error);
    wh_database_close(log);
    return status;
}
