/* Listing decisions, and holding them against the log. */
#include <stdio.h>

#include "gallery/arena.h"
#include "gallery/decisions.h"

whorl_comparison wh_column_comparison(sqlite3_stmt *row)
{
    whorl_comparison compared = {.probe_print = (size_t)sqlite3_column_int64(row, 1),
                                 .latent = sqlite3_column_int64(row, 2),
                                 .print = sqlite3_column_int64(row, 3)};
    const char *probe = (const char *)sqlite3_column_text(row, 0);
    snprintf(compared.probe.hex, sizeof compared.probe.hex, "%s", probe ? probe : "");
    return compared;
}

/* The first of `count` opinions is the decision's own. */
static whorl_status read_opinions(wh_database *database, wh_arena *arena, size_t count,
                                  whorl_decision *decision, whorl_error *error)
{
    whorl_opinion *opinions = wh_arena_take(arena, count * sizeof *opinions);
    if (!opinions)
        return wh_fail_memory(error);
    sqlite3_stmt *rows =
        wh_query(database,
                 "SELECT time, examiner, conclusion, coalesce(note, ''), authenticated,"
                 " note IS NULL FROM decisions WHERE number = ?1 OR verifies = ?1 ORDER BY number",
                 wh_integer(decision->number));
    for (size_t i = 0; i < count; i++) {
        if (!wh_next_row(database, rows) ||
            !whorl_conclusion_name((whorl_conclusion)sqlite3_column_int(rows, 2)))
            return wh_fail(error, WHORL_ERR_DAMAGED, "decision %" PRId64 " is damaged",
                           decision->number);
        opinions[i] = (whorl_opinion){
            .time = wh_arena_column(arena, rows, 0),
            .examiner = wh_arena_column(arena, rows, 1),
            .finding = {.conclusion = (whorl_conclusion)sqlite3_column_int(rows, 2),
                        .note = wh_arena_column(arena, rows, 3),
                        .authenticated = sqlite3_column_int(rows, 4)},
            .note_erased = sqlite3_column_int(rows, 5),
        };
    }
    decision->opinion = opinions[0];
    decision->verifications = opinions + 1;
    decision->verification_count = count - 1;
    return wh_arena_status(arena, error);
}

/* Leaves the decision's number 0 if there is no such one. */
static whorl_status read_decision(wh_database *database, int64_t number, wh_arena *arena,
                                  whorl_decision *decision, whorl_error *error)
{
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT " WH_COMPARED ", position,"
                                 " (SELECT id FROM people WHERE number = it.person),"
                                 " (SELECT count(*) FROM decisions WHERE verifies = it.number),"
                                 " " WH_DISPUTED ", " WH_SUPERSEDED
                                 " FROM decisions AS it WHERE number = ? AND verifies IS NULL",
                                 wh_integer(number));
    if (!wh_next_row(database, row))
        return WHORL_OK;
    enum {
        POSITION = WH_COMPARED_COLUMNS,
        ID,
        VERIFICATIONS,
        DISPUTED,
        SUPERSEDED
    };
    const size_t verifications = (size_t)sqlite3_column_int64(row, VERIFICATIONS);
    const whorl_standing unless_disputed = verifications ? WHORL_VERIFIED : WHORL_UNVERIFIED;
    *decision = (whorl_decision){
        .number = number,
        .compared = wh_column_comparison(row),
        .id = sqlite3_column_type(row, ID) == SQLITE_NULL ? NULL : wh_arena_column(arena, row, ID),
        .position = sqlite3_column_int(row, POSITION),
        .standing = sqlite3_column_int(row, DISPUTED) ? WHORL_DISPUTED : unless_disputed,
        .superseded = sqlite3_column_int(row, SUPERSEDED),
    };
    return read_opinions(database, arena, 1 + verifications, decision, error);
}

static whorl_status read_next(wh_database *database, const char *probe, int64_t number,
                              wh_arena *arena, whorl_decision *decision, whorl_error *error)
{
    if (!wh_has_decisions(database))
        return WHORL_OK;
    if (probe)
        number = wh_first_integer(database,
                                  wh_query(database,
                                           "SELECT min(number) FROM decisions"
                                           " WHERE probe = ? AND number > ? AND +verifies IS NULL",
                                           wh_text(probe), wh_integer(number)));
    return read_decision(database, number, arena, decision, error);
}

whorl_status whorl_decision_list(whorl_gallery *gallery, const whorl_decision_listing *listing,
                                 whorl_error *error)
{
    whorl_sha256 probe;
    if (listing->probe)
        WH_TRY(wh_probe_digest(listing->probe, &probe, error));
    whorl_status status;
    int64_t number = listing->probe ? 0 : listing->number;
    bool more;
    do {
        wh_arena arena = {0};
        whorl_decision decision = {0};
        wh_database_begin_read(gallery->database);
        status = read_next(gallery->database, listing->probe ? probe.hex : NULL, number, &arena,
                           &decision, error);
        status = wh_database_end(gallery->database, status, error);
        number = decision.number;
        more = status == WHORL_OK && number && listing->visit(listing->user, &decision);
        wh_arena_clear(&arena);
    } while (more && listing->probe);
    return status;
}

static int64_t integer_in(const json_t *details, const char *key)
{
    return json_integer_value(json_object_get(details, key));
}

static bool says(const json_t *details, const char *key, const char *text)
{
    const char *said = json_string_value(json_object_get(details, key));
    return text && strcmp(said ? said : "", text) == 0;
}

static bool row_agrees(wh_database *database, const whorl_audit_entry *entry, const json_t *details)
{
    const int64_t decision = integer_in(details, "decision");
    const int64_t verification = integer_in(details, "verification");
    const int64_t number = verification ? verification : decision;
    sqlite3_stmt *row = wh_query(
        database,
        "SELECT time > ?, conclusion, note IS NULL, examiner = ? AND probe = ? AND print = ?"
        " AND verifies IS ? AND authenticated = ? AND coalesce(person = ?, 1)"
        " FROM decisions WHERE number = ?",
        wh_text(entry->time), wh_text(entry->actor), wh_text(entry->probe),
        wh_integer(integer_in(details, "print")), wh_integer_if_set(verification ? decision : 0),
        wh_integer(json_is_true(json_object_get(details, "authenticated"))),
        wh_integer(entry->person), wh_integer(number));
    /* A gallery that was restored under a later log lacks that log's last rows, and in time has
     * younger ones of the same numbers. */
    if (!wh_next_row(database, row))
        return number < 1 ||
               number > wh_ask_integer(database,
                                       "SELECT seq FROM sqlite_sequence WHERE name = 'decisions'");
    if (sqlite3_column_int(row, 0))
        return true;
    const char *conclusion = whorl_conclusion_name((whorl_conclusion)sqlite3_column_int(row, 1));
    whorl_sha256 note;
    return sqlite3_column_int(row, 3) && says(details, "conclusion", conclusion) &&
           (sqlite3_column_int(row, 2) ||
            (wh_note_digest(database, number, &note, NULL) == WHORL_OK &&
             says(details, "note_sha256", note.hex)));
}

whorl_status wh_decision_vouch(whorl_gallery *gallery, const whorl_audit_entry *entry,
                               whorl_error *error)
{
    if (strcmp(entry->kind, "decision") != 0 && strcmp(entry->kind, "verification") != 0)
        return WHORL_OK;
    wh_database *database = gallery->database;
    json_t *details = json_loads(entry->details, 0, NULL);
    wh_database_begin_read(database);
    const bool sound = !wh_has_decisions(database) || row_agrees(database, entry, details);
    const int64_t decision = integer_in(details, "decision");
    json_decref(details);
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    return sound ? WHORL_OK
                 : wh_fail(error, WHORL_ERR_DAMAGED,
                           "decision %" PRId64 " is not as entry %" PRId64 " of the log has it",
                           decision, entry->number);
}
