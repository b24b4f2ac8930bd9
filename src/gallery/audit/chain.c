/* Hashing entries, and adding them to the end of a log. verify.c checks the chain. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/writer.h"
#include "gallery/audit/audit.h"
#include "os/clock.h"

typedef struct decimal {
    char text[sizeof "-9223372036854775808"];
} decimal;

static wh_span span_of(const char *text)
{
    return text ? (wh_span){text, strlen(text)} : (wh_span){"", 0};
}

static wh_span format_number(int64_t number, decimal *digits)
{
    snprintf(digits->text, sizeof digits->text, "%" PRId64, number);
    return span_of(digits->text);
}

/* "5:hello,": the length keeps a byte from passing for part of the next field. */
static void write_netstring(wh_writer *out, wh_span field)
{
    decimal digits;
    const wh_span length = format_number((int64_t)field.size, &digits);
    wh_write_bytes(out, length.data, length.size);
    wh_write_bytes(out, ":", 1);
    wh_write_bytes(out, field.data, field.size);
    wh_write_bytes(out, ",", 1);
}

whorl_status wh_audit_link(wh_audit_head *head, const wh_span fields[WH_AUDIT_FIELDS],
                           whorl_error *error)
{
    if (head->number == INT64_MAX)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the audit log's numbers have been altered");
    wh_writer out = {0};
    decimal digits;
    wh_write_bytes(&out, head->hash.bytes, WH_DIGEST_SIZE);
    write_netstring(&out, format_number(++head->number, &digits));
    for (size_t i = 0; i < WH_AUDIT_FIELDS; i++)
        write_netstring(&out, fields[i]);
    const whorl_status status =
        out.failed ? wh_fail_memory(error) : wh_digest_of(out.data, out.size, &head->hash, error);
    wh_writer_discard(&out);
    return status;
}

/* Finds the head, and verifies the last entry, so that nothing is chained to a ruin. */
static void find_head(whorl_audit *log)
{
    wh_database *database = log->database;
    log->head = (wh_audit_head){.hash = log->origin};
    sqlite3_stmt *before = wh_query_all(
        database, "SELECT number, hash FROM entries ORDER BY number DESC LIMIT 1 OFFSET 1");
    if (wh_next_row(database, before)) {
        log->head.number = sqlite3_column_int64(before, 0);
        log->head.hash = wh_column_digest(before, 1);
    }
    sqlite3_reset(before);
    sqlite3_stmt *last = wh_query_all(database, "SELECT " WH_AUDIT_COLUMNS
                                                ", hash FROM entries ORDER BY number DESC LIMIT 1");
    if (!wh_next_row(database, last))
        return;
    wh_span fields[WH_AUDIT_FIELDS];
    for (int i = 0; i < WH_AUDIT_FIELDS; i++)
        fields[i] = span_of(wh_column_text(last, i));
    const wh_digest stored = wh_column_digest(last, WH_AUDIT_FIELDS);
    if (wh_audit_link(&log->head, fields, NULL) == WHORL_ERR_MEMORY)
        wh_database_fail_memory(database);
    else if (wh_digest_order(&stored, &log->head.hash) != 0)
        wh_database_fail_damaged(database, "the log's last entry is not as it was written");
    sqlite3_reset(last);
}

/* Once for each loss: another writer may have logged it, and not yet noted the new head. */
static void log_gap(whorl_audit *log, const wh_audit_head *noted)
{
    char details[128] = "";
    if (noted->number)
        snprintf(details, sizeof details, "{\"entries\":%" PRId64 ",\"head\":\"%s\"}",
                 noted->number, wh_digest_hex(&noted->hash).hex);
    log->lost = *noted;
    const bool logged =
        wh_ask(log->database, "SELECT 1 FROM entries WHERE kind = ? AND details = ?",
               wh_text(WH_KIND_GAP), wh_text(details));
    if (!logged &&
        wh_audit_add(log, &(wh_event){.kind = WH_KIND_GAP, .details = details}, NULL) != WHORL_OK)
        wh_database_fail_memory(log->database);
}

void wh_audit_begin(whorl_audit *log)
{
    wh_database_begin_write(log->database);
    find_head(log);
    log->lost = (wh_audit_head){0};
    if (!log->own)
        return;
    const wh_audit_head noted = wh_audit_noted_head(log->gallery);
    if (wh_audit_has_gap(log, &noted))
        log_gap(log, &noted);
}

whorl_status wh_audit_end(whorl_audit *log, whorl_status status, whorl_error *error)
{
    WH_TRY(wh_database_end(log->database, status, error));
    if (!log->own)
        return WHORL_OK;
    /* The entries are safe, so a head that cannot be noted only lags. */
    const wh_audit_head noted = wh_audit_noted_head(log->gallery);
    if (noted.number < log->head.number || memcmp(&noted, &log->lost, sizeof noted) == 0)
        wh_audit_note_head(log->gallery, &log->head, NULL);
    return WHORL_OK;
}

whorl_status wh_audit_add_fields(whorl_audit *log, const wh_span fields[WH_AUDIT_FIELDS],
                                 whorl_error *error)
{
    WH_TRY(wh_audit_link(&log->head, fields, error));
    wh_value values[2 + WH_AUDIT_FIELDS] = {wh_integer(log->head.number),
                                            wh_digest_value(&log->head.hash)};
    for (size_t i = 0; i < WH_AUDIT_FIELDS; i++)
        values[2 + i] = wh_text(fields[i].data);
    wh_run_values(log->database,
                  "INSERT INTO entries (number, hash, " WH_AUDIT_COLUMNS
                  ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  values, WH_COUNT(values));
    return WHORL_OK;
}

wh_time wh_time_now(void)
{
    wh_time now = {""};
    struct tm parts;
    if (wh_utc_now(&parts))
        strftime(now.text, sizeof now.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return now;
}

whorl_status wh_audit_add(whorl_audit *log, const wh_event *event, whorl_error *error)
{
    const wh_time now = wh_time_now();
    decimal person, record, latent;
    const wh_span fields[WH_AUDIT_FIELDS] = {
        [WH_AUDIT_TIME] = span_of(now.text),
        [WH_AUDIT_ACTOR] = span_of(event->actor ? event->actor : log->gallery->actor),
        [WH_AUDIT_KIND] = span_of(event->kind),
        [WH_AUDIT_VERSION] = span_of(whorl_version()),
        [WH_AUDIT_PERSON] = format_number(event->person, &person),
        [WH_AUDIT_RECORD] = format_number(event->record, &record),
        [WH_AUDIT_LATENT] = format_number(event->latent, &latent),
        [WH_AUDIT_PROBE] = span_of(event->probe),
        [WH_AUDIT_DETAILS] = span_of(event->details),
        [WH_AUDIT_CANDIDATES] = span_of(event->candidates),
    };
    return wh_audit_add_fields(log, fields, error);
}
