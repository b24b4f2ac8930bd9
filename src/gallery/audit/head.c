/* A chain cannot show that its own end is gone. So each append to a gallery's log notes the new
 * head in a file beside it, and the log must pass through that. The file may lag, but is never
 * ahead. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "gallery/audit/audit.h"

enum {
    LINE_SIZE = sizeof "9223372036854775807 \n" + 2 * (size_t)WH_DIGEST_SIZE
};

wh_audit_head wh_audit_noted_head(const whorl_gallery *gallery)
{
    char line[LINE_SIZE] = "";
    whorl_bytes file;
    if (wh_file_read(wh_gallery_path(gallery, WH_HEAD_FILE).text, LINE_SIZE - 1, &file, NULL) ==
            WHORL_OK &&
        file.size)
        memcpy(line, file.data, file.size);
    whorl_bytes_free(&file);
    line[strcspn(line, "\r\n")] = '\0';
    char *rest;
    wh_audit_head head = {.number = strtoll(line, &rest, 10)};
    const bool sound = head.number > 0 && *rest == ' ' && wh_digest_parse(rest + 1, &head.hash);
    return sound ? head : (wh_audit_head){0};
}

whorl_status wh_audit_note_head(const whorl_gallery *gallery, const wh_audit_head *head,
                                whorl_error *error)
{
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%" PRId64 " %s\n", head->number, wh_digest_hex(&head->hash).hex);
    return wh_file_write(wh_gallery_path(gallery, WH_HEAD_FILE).text,
                         &(wh_span){line, strlen(line)}, 1, WH_FILE_PRIVATE, error);
}

bool wh_audit_has_gap(const whorl_audit *log, const wh_audit_head *noted)
{
    wh_database *database = log->database;
    if (noted->number == 0)
        return log->expects_entries && !wh_ask_integer(database, "SELECT 1 FROM entries");
    return !wh_ask(database, "SELECT hash = ? FROM entries WHERE number = ?",
                   wh_digest_value(&noted->hash), wh_integer(noted->number));
}

int64_t wh_records_made(wh_database *database)
{
    return wh_ask_integer(database, "SELECT seq FROM main.sqlite_sequence WHERE name = 'records'");
}

int64_t wh_records_logged(wh_database *database)
{
    return wh_records_made(database) -
           wh_ask_integer(database,
                          "SELECT count(*) FROM unlogged WHERE kind IN ('enroll', 'replace')");
}

/* A gallery that was never changed has no log, nor has one whose first change still waits. */
bool wh_audit_is_expected(wh_database *database)
{
    return wh_records_logged(database) > 0 ||
           wh_ask_integer(database,
                          "SELECT EXISTS (SELECT 1 FROM main.sqlite_sequence WHERE seq > 0)"
                          " AND NOT EXISTS (SELECT 1 FROM unlogged)");
}

whorl_status whorl_audit_find_gap(whorl_gallery *gallery, bool *found, whorl_error *error)
{
    const wh_audit_head noted = wh_audit_noted_head(gallery);
    wh_database_begin_read(gallery->database);
    *found = noted.number || wh_audit_is_expected(gallery->database);
    WH_TRY(wh_database_end(gallery->database, WHORL_OK, error));
    whorl_audit *log;
    whorl_status status = whorl_audit_open(gallery, NULL, WHORL_AUDIT_READ, &log, error);
    if (status != WHORL_OK)
        return status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status;
    wh_database_begin_read(log->database);
    *found = wh_audit_has_gap(log, &noted);
    status = wh_database_end(log->database, WHORL_OK, error);
    whorl_audit_close(log);
    return status;
}

whorl_status whorl_audit_acknowledge(whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(whorl_audit_catch_up(gallery, error));
    wh_database_begin_write(database);
    const whorl_status status = wh_audit_note_details(
        gallery, (wh_event){.kind = WH_KIND_ACKNOWLEDGED},
        json_pack("{sI}", "records", (json_int_t)wh_records_made(database)), error);
    WH_TRY(wh_database_end(database, status, error));
    return whorl_audit_catch_up(gallery, error);
}
