/* Logging changes. Each is noted in the gallery's own transaction, and copied to the log after it,
 * so that a kill between the two databases loses nothing. */
#include <stdio.h>
#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "gallery/validate.h"
#include "os/user.h"

whorl_status whorl_gallery_set_actor(whorl_gallery *gallery, const char *actor, whorl_error *error)
{
    const char *preset = getenv("WHORL_ACTOR");
    if (!actor && !(preset && *preset)) {
        wh_login_name(gallery->actor, sizeof gallery->actor);
        return WHORL_OK;
    }
    WH_TRY(wh_check_name(actor ? "the actor" : "WHORL_ACTOR", actor ? actor : preset, error));
    snprintf(gallery->actor, sizeof gallery->actor, "%s", actor ? actor : preset);
    return WHORL_OK;
}

static wh_value text_or_empty(const char *text)
{
    return wh_text(text ? text : "");
}

void wh_audit_note(const whorl_gallery *gallery, const wh_event *event)
{
    wh_run(gallery->database,
           "INSERT INTO unlogged (actor, kind, version, person, record, latent, probe, details,"
           " candidates) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
           wh_text(gallery->actor), wh_text(event->kind), wh_text(whorl_version()),
           wh_integer(event->person), wh_integer(event->record), wh_integer(event->latent),
           text_or_empty(event->probe), text_or_empty(event->details),
           text_or_empty(event->candidates));
}

whorl_status wh_audit_note_details(const whorl_gallery *gallery, wh_event event, json_t *details,
                                   whorl_error *error)
{
    char *text = wh_audit_json(details);
    if (!text)
        return wh_fail_memory(error);
    event.details = text;
    wh_audit_note(gallery, &event);
    free(text);
    return WHORL_OK;
}

whorl_status whorl_audit_waiting(whorl_gallery *gallery, uint64_t *changes, whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    *changes = (uint64_t)wh_ask_integer(gallery->database, "SELECT count(*) FROM unlogged");
    return wh_database_end(gallery->database, WHORL_OK, error);
}

static whorl_status copy_change(whorl_audit *log, sqlite3_stmt *change, whorl_error *error)
{
    wh_span fields[WH_AUDIT_FIELDS];
    for (int i = 0; i < WH_AUDIT_FIELDS; i++) {
        const char *text = wh_column_text(change, i);
        if (!text)
            return wh_fail_memory(error);
        fields[i] = (wh_span){text, strlen(text)};
    }
    return wh_audit_add_fields(log, fields, error);
}

/* The log remembers the last change that it took, in case the gallery did not live to forget it. A
 * random tag serves where a number would not: a restored gallery uses its numbers again. */
static whorl_status copy_changes(whorl_audit *log, whorl_error *error)
{
    wh_database *source = log->gallery->database;
    int64_t tag = wh_ask_integer(log->database, "SELECT last_change FROM log");
    sqlite3_stmt *changes =
        wh_query(source,
                 "SELECT " WH_AUDIT_COLUMNS ", tag FROM unlogged WHERE number >"
                 " (SELECT coalesce(max(number), 0) FROM unlogged WHERE tag = ?) ORDER BY number",
                 wh_integer(tag));
    while (wh_next_row(source, changes)) {
        WH_TRY(copy_change(log, changes, error));
        tag = sqlite3_column_int64(changes, WH_AUDIT_FIELDS);
    }
    wh_run(log->database, "UPDATE log SET last_change = ?", wh_integer(tag));
    return WHORL_OK;
}

static whorl_status move_changes(whorl_audit *log, whorl_error *error)
{
    wh_audit_begin(log);
    WH_TRY(wh_audit_end(log, copy_changes(log, error), error));
    wh_run_script(log->gallery->database, "DELETE FROM unlogged");
    return WHORL_OK;
}

whorl_status whorl_audit_catch_up(whorl_gallery *gallery, whorl_error *error)
{
    uint64_t waiting;
    WH_TRY(whorl_audit_waiting(gallery, &waiting, error));
    if (waiting == 0)
        return WHORL_OK;
    whorl_audit *log;
    WH_TRY(whorl_audit_open(gallery, NULL, WHORL_AUDIT_APPEND, &log, error));
    wh_database_begin_write(gallery->database);
    const whorl_status status = wh_database_end(gallery->database, move_changes(log, error), error);
    whorl_audit_close(log);
    return status;
}
