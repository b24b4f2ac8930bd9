/* Listing decisions, and holding them against the log. */
#include "casework/decisions.h"
#include "gallery/schema.h"

const char *whorl_standing_name(whorl_standing standing)
{
    static const char *const NAMES[] = {[WHORL_UNVERIFIED] = "unverified",
                                        [WHORL_VERIFIED] = "verified",
                                        [WHORL_DISPUTED] = "disputed"};
    return (size_t)standing < WH_COUNT(NAMES) ? NAMES[standing] : NULL;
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
                 " note IS NULL, settles FROM decisions"
                 " WHERE number = ?1 OR verifies = ?1 ORDER BY number",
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
            .settles = sqlite3_column_int64(rows, 6),
        };
    }
    decision->opinion = opinions[0];
    decision->verifications = opinions + 1;
    decision->verification_count = count - 1;
    return wh_arena_status(arena, error);
}

whorl_status wh_decision_read(wh_database *database, int64_t number, wh_arena *arena,
                              whorl_decision *decision, whorl_error *error)
{
    *decision = (whorl_decision){0};
    sqlite3_stmt *row =
        wh_query(database,
                 "SELECT probe, probe_print, (SELECT number FROM latents WHERE number = mark),"
                 " print, mark, extent, " WH_SUBJECT_ID ", position,"
                 " standing, superseded, filed_under,"
                 " (SELECT count(*) FROM decisions WHERE verifies = ?1), disputed"
                 " FROM conclusions WHERE number = ?1",
                 wh_integer(number));
    if (!wh_next_row(database, row))
        return WHORL_OK;
    *decision = (whorl_decision){
        .number = number,
        .compared = {.probe = wh_column_sha256(row, 0),
                     .probe_print = (size_t)sqlite3_column_int64(row, 1),
                     .latent = sqlite3_column_int64(row, 2),
                     .print = sqlite3_column_int64(row, 3),
                     .mark = sqlite3_column_int64(row, 4),
                     .extent = wh_column_extent(arena, row, 5),
                     .filed_under = sqlite3_column_int64(row, 10)},
        .id = wh_text_or_null(arena, row, 6),
        .position = sqlite3_column_int(row, 7),
        .standing = (whorl_standing)sqlite3_column_int(row, 8),
        .superseded = sqlite3_column_int(row, 9),
        .in_dispute = sqlite3_column_int(row, 12),
    };
    return read_opinions(database, arena, 1 + (size_t)sqlite3_column_int64(row, 11), decision,
                         error);
}

static whorl_bearing bearing_on(const whorl_marks *marks, const whorl_comparison *compared)
{
    if (!marks->extent || !compared->extent)
        return WHORL_BEARING_UNKNOWN;
    if (!compared->mark)
        return marks->extent->automatic ? WHORL_BEARING_OWN : WHORL_BEARING_UNKNOWN;
    if (marks->match && marks->match->number == compared->mark)
        return WHORL_BEARING_OWN;
    return wh_extent_overlap(compared->extent, marks->extent) == WHORL_OVERLAP_NONE
               ? WHORL_BEARING_NONE
               : WHORL_BEARING_OVERLAPS;
}

whorl_status wh_decision_next(wh_database *database, const whorl_marks *marks, wh_arena *arena,
                              whorl_decision *decision, whorl_error *error)
{
    const int64_t next =
        wh_ask(database,
               "SELECT min(number) FROM ("
               "SELECT number, verifies FROM decisions WHERE probe = lower(hex(?1))"
               " AND (?2 = 0 OR coalesce(probe_print = ?2, 1)) UNION ALL"
               " SELECT decisions.number, verifies FROM images JOIN marks ON image = images.number"
               " CROSS JOIN decisions ON mark = marks.number WHERE " WH_IS_IMAGE
               ") WHERE +number > ?4 AND +verifies IS NULL",
               WH_IMAGE_VALUES(&marks->image), wh_integer(decision->number));
    WH_TRY(wh_decision_read(database, next, arena, decision, error));
    decision->bearing = bearing_on(marks, &decision->compared);
    return WHORL_OK;
}

wh_latest_decision wh_latest_decision_on(wh_database *database, int64_t mark, int64_t print)
{
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT number, conclusion, standing FROM conclusions"
                                 " WHERE mark = ? AND print = ? ORDER BY number DESC",
                                 wh_integer(mark), wh_integer(print));
    if (!wh_next_row(database, row))
        return (wh_latest_decision){0};
    return (wh_latest_decision){sqlite3_column_int64(row, 0),
                                (whorl_conclusion)sqlite3_column_int(row, 1),
                                (whorl_standing)sqlite3_column_int(row, 2)};
}

/* `marks` is NULL for the one decision of the listing's number. */
static whorl_status visit_decisions(const whorl_gallery *gallery, const whorl_marks *marks,
                                    const whorl_decision_listing *listing, whorl_error *error)
{
    wh_database *database = gallery->database;
    whorl_decision decision = {0};
    whorl_status status;
    bool more;
    do {
        wh_arena arena = {0};
        wh_database_begin_read(database);
        status = marks ? wh_decision_next(database, marks, &arena, &decision, error)
                       : wh_decision_read(database, listing->number, &arena, &decision, error);
        const bool withheld = wh_is_mark_withheld(gallery, decision.compared.mark);
        status = wh_database_end(database, status, error);
        more = status == WHORL_OK && decision.number &&
               (withheld || listing->visit(listing->user, &decision));
        wh_arena_clear(&arena);
    } while (more && marks);
    return status;
}

whorl_status whorl_decision_list(whorl_gallery *gallery, const whorl_decision_listing *listing,
                                 whorl_error *error)
{
    WH_TRY(wh_schema_present(gallery, error));
    whorl_marks *marks = NULL;
    if (listing->place) {
        WH_TRY(whorl_marks_find(gallery, listing->place, &marks, error));
    } else if (listing->probe) {
        WH_TRY(
            whorl_marks_find(gallery, &(whorl_mark_query){.probe = listing->probe}, &marks, error));
        marks->image.print = 0;
    }
    const whorl_status status = visit_decisions(gallery, marks, listing, error);
    whorl_marks_free(marks);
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
    /* Entries from before there were marks name a latent, which the row may have lost. */
    const int64_t mark = integer_in(details, "mark");
    const int64_t number = verification ? verification : decision;
    sqlite3_stmt *row = wh_query(
        database,
        "SELECT time > ?, conclusion, note IS NULL, examiner = ? AND probe = ? AND print = ?"
        " AND verifies IS ? AND authenticated = ? AND coalesce(person = ?, 1)"
        " AND coalesce(mark = ?, ?) AND settles IS ? AND blind = ?, basis"
        " FROM decisions WHERE number = ?",
        wh_text(entry->time), wh_text(entry->actor), wh_text(entry->probe),
        wh_integer(integer_in(details, "print")), wh_integer_if_set(verification ? decision : 0),
        wh_integer(json_is_true(json_object_get(details, "authenticated"))),
        wh_integer(entry->person), wh_integer(mark ? mark : entry->latent), wh_integer(!mark),
        wh_integer_if_set(integer_in(details, "settles")),
        wh_integer(json_is_true(json_object_get(details, "blind"))), wh_integer(number));
    /* A gallery that was restored under a later log lacks that log's last rows, and in time has
     * younger ones of the same numbers. */
    if (!wh_next_row(database, row))
        return number < 1 ||
               number > wh_ask_integer(database,
                                       "SELECT seq FROM sqlite_sequence WHERE name = 'decisions'");
    if (sqlite3_column_int(row, 0))
        return true;
    const char *conclusion = whorl_conclusion_name((whorl_conclusion)sqlite3_column_int(row, 1));
    const wh_span basis = wh_column_span(row, 4);
    whorl_sha256 note, pairs;
    if (basis.size && (whorl_sha256_of(basis.data, basis.size, &pairs, NULL) != WHORL_OK ||
                       !says(details, "basis_sha256", pairs.hex)))
        return false;
    return sqlite3_column_int(row, 3) && says(details, "conclusion", conclusion) &&
           (sqlite3_column_int(row, 2) ||
            (wh_note_digest(database, number, &note, NULL) == WHORL_OK &&
             says(details, "note_sha256", note.hex)));
}

whorl_status wh_decision_check_entry(whorl_gallery *gallery, const whorl_audit_entry *entry,
                                     whorl_error *error)
{
    if (strcmp(entry->kind, "decision") != 0 && strcmp(entry->kind, "verification") != 0)
        return WHORL_OK;
    WH_TRY(wh_schema_present(gallery, error));
    wh_database *database = gallery->database;
    json_t *details = json_loads(entry->details, 0, NULL);
    wh_database_begin_read(database);
    const bool sound = row_agrees(database, entry, details);
    const int64_t decision = integer_in(details, "decision");
    json_decref(details);
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    return sound ? WHORL_OK
                 : wh_fail(error, WHORL_ERR_DAMAGED,
                           "decision %" PRId64 " is not as entry %" PRId64 " of the log has it",
                           decision, entry->number);
}
