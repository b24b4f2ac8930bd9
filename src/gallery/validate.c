#include "gallery/validate.h"

#include <stdlib.h>
#include <string.h>

#include "formats/text/text.h"
#include "template/position.h"

static const char TAKEN[] = "is taken by a different record; use --add to keep both for that "
                            "person, --replace to keep only this one, or another id";
static const char OTHER_SETTINGS[] = "has this file already, with another resolution, position, "
                                     "impression or format; use --replace to enrol it afresh";
static const char OTHER_COLLECTION[] = "is in another collection; use --replace to move it";
static const char SAME_RUN[] =
    "was given to another file of this run, which --replace does not erase; "
    "use --add to keep both for that person, or --id-from path";

/* C0, DEL, and C1 as UTF-8 spells it. */
static bool has_control_character(const char *text)
{
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        if (*at < 0x20 || *at == 0x7F || (at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F))
            return true;
    return false;
}

whorl_status wh_check_text(const char *what, const char *text, size_t limit, whorl_error *error)
{
    if (!text)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s is missing", what);
    if (strlen(text) > limit)
        return wh_fail(error, WHORL_ERR_LIMIT, "%s has %zu bytes; the limit is %zu", what,
                       strlen(text), limit);
    if (has_control_character(text))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s holds a control character", what);
    return WHORL_OK;
}

whorl_status wh_check_utf8(const char *what, const char *text, whorl_error *error)
{
    if (!wh_is_utf8(text))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s is not UTF-8; convert it first", what);
    return WHORL_OK;
}

whorl_status wh_check_name(const char *what, const char *name, whorl_error *error)
{
    WH_TRY(wh_check_text(what, name, WHORL_MAX_NAME, error));
    return *name ? WHORL_OK : wh_fail(error, WHORL_ERR_ARGUMENT, "%s is empty", what);
}

whorl_status wh_check_id(const char *id, whorl_error *error)
{
    return wh_check_name("the id", id, error);
}

whorl_status wh_check_finger(int position, int impression, whorl_error *error)
{
    if (position < 0 || position > WHORL_POSITION_MAX)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "position %d is outside 0 to %d", position,
                       WHORL_POSITION_MAX);
    if (impression < 0 || impression > WH_MAX_IMPRESSION)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "impression type %d is outside 0 to %d",
                       impression, WH_MAX_IMPRESSION);
    return WHORL_OK;
}

whorl_status wh_check_details(const whorl_record *record, whorl_error *error)
{
    if (record->collection)
        WH_TRY(wh_check_name("the collection", record->collection, error));
    for (size_t i = 0; i < record->metadata_count; i++) {
        WH_TRY(wh_check_name("a metadata key", record->metadata[i].key, error));
        WH_TRY(
            wh_check_text("a metadata value", record->metadata[i].value, WHORL_MAX_VALUE, error));
        WH_TRY(wh_check_utf8("a metadata key", record->metadata[i].key, error));
        WH_TRY(wh_check_utf8("a metadata value", record->metadata[i].value, error));
    }
    return WHORL_OK;
}

static bool is_sibling(const wh_digest *digest, const wh_submission *submission)
{
    return submission->sibling_count &&
           bsearch(digest, submission->siblings, submission->sibling_count, sizeof *digest,
                   wh_digest_order);
}

/* Finds the person's record of the same source. False if it was made with other settings; one that
 * is not given now agrees with any. */
static bool find_record(wh_database *database, wh_submission *submission,
                        wh_existing_rows *existing)
{
    const whorl_read_options *read = &submission->record.source.read;
    sqlite3_stmt *same =
        wh_query(database,
                 "SELECT record, count(*), total((position != ?3 AND source_position IS NOT ?3)"
                 " OR impression != ?4 OR (abs(ppi - ?5) > 0.01 AND source_ppi IS NOT ?5)"
                 " OR abs(coalesce(source_ppi_y, ppi) - coalesce(?6, ?5)) > 0.01 AND"
                 " coalesce(source_ppi_y, ?6) OR source_format != ?7 COLLATE NOCASE"
                 " OR source_width != ?8)"
                 " FROM records JOIN prints ON record = records.number"
                 " WHERE person = ?1 AND sha256 = ?2 GROUP BY record",
                 wh_integer(existing->person), wh_digest_value(&submission->digest),
                 wh_optional(submission->position), wh_optional(submission->impression),
                 wh_real_if_set(read->ppi), wh_real_if_set(read->ppi_y), wh_text(read->format),
                 wh_integer_if_set(read->width));
    if (!wh_next_row(database, same))
        return true;
    if (sqlite3_column_int64(same, 2) > 0)
        return false;
    existing->record = sqlite3_column_int64(same, 0);
    submission->print_count = (size_t)sqlite3_column_int64(same, 1);
    return true;
}

/* The first of the person's records after `after` that the submission cannot live beside, or 0. */
static int64_t next_conflict(wh_database *database, const wh_submission *submission,
                             const wh_existing_rows *existing, int64_t after)
{
    sqlite3_stmt *others =
        wh_query(database,
                 "SELECT number, sha256 FROM records"
                 " WHERE person = ? AND number != ? AND number > ? ORDER BY number",
                 wh_integer(existing->person), wh_integer(existing->record), wh_integer(after));
    while (wh_next_row(database, others)) {
        const wh_digest digest = wh_column_digest(others, 1);
        if (memcmp(&digest, &submission->digest, sizeof digest) == 0 ||
            !is_sibling(&digest, submission))
            return sqlite3_column_int64(others, 0);
    }
    return 0;
}

/* What stands in the way, unless the submission may replace it. */
static const char *find_refusal(wh_database *database, wh_submission *submission,
                                wh_existing_rows *existing)
{
    const whorl_if_taken if_taken = submission->add.if_taken;
    if (!find_record(database, submission, existing))
        return OTHER_SETTINGS;
    const bool wants_id_alone =
        if_taken == WHORL_TAKEN_REPLACE || (if_taken == WHORL_TAKEN_REFUSE && !existing->record);
    if (wants_id_alone && next_conflict(database, submission, existing, 0))
        return TAKEN;
    return existing->moves ? OTHER_COLLECTION : NULL;
}

static bool would_erase_own_run(wh_database *database, const wh_submission *submission,
                                const wh_existing_rows *existing)
{
    for (int64_t conflict = 0;
         (conflict = next_conflict(database, submission, existing, conflict));)
        if (wh_record_set_has(submission->run, conflict))
            return true;
    return false;
}

bool wh_is_last_of_key(const whorl_metadata *pairs, size_t count, size_t place)
{
    for (size_t i = place + 1; i < count; i++)
        if (strcmp(pairs[i].key, pairs[place].key) == 0)
            return false;
    return true;
}

static void compare_metadata(wh_database *database, wh_submission *submission, int64_t person)
{
    const whorl_record *record = &submission->record;
    for (size_t i = 0; i < record->metadata_count; i++) {
        const whorl_metadata *pair = &record->metadata[i];
        sqlite3_stmt *stored =
            wh_query(database, "SELECT value != ? FROM metadata WHERE person = ? AND key = ?",
                     wh_text(pair->value), wh_integer(person), wh_text(pair->key));
        const bool present = wh_next_row(database, stored);
        if ((present && !sqlite3_column_int(stored, 0)) ||
            !wh_is_last_of_key(record->metadata, record->metadata_count, i))
            continue;
        if (!present)
            submission->added_keys++;
        else if (submission->changed_keys++ == 0)
            submission->changed_key = pair->key;
    }
}

static whorl_outcome judge(wh_database *database, wh_submission *submission,
                           wh_existing_rows *existing)
{
    const bool may_replace = submission->add.if_taken == WHORL_TAKEN_REPLACE;
    submission->refusal = find_refusal(database, submission, existing);
    if (submission->refusal && !may_replace)
        return WHORL_OUTCOME_SKIPPED;
    if (submission->refusal && would_erase_own_run(database, submission, existing)) {
        submission->refusal = SAME_RUN;
        submission->repeats_id = true;
        return WHORL_OUTCOME_SKIPPED;
    }
    existing->replaces = submission->refusal != NULL;
    compare_metadata(database, submission, existing->person);
    if (submission->changed_key && !may_replace && !submission->add.update_metadata)
        return WHORL_OUTCOME_SKIPPED;
    if (existing->replaces || (existing->record && submission->changed_key))
        return WHORL_OUTCOME_REPLACED;
    return existing->record ? WHORL_OUTCOME_ALREADY_THERE : WHORL_OUTCOME_ENROLLED;
}

wh_existing_rows wh_decide_outcome(wh_database *database, wh_submission *submission)
{
    wh_existing_rows existing = {0};
    submission->outcome = WHORL_OUTCOME_ENROLLED;
    submission->refusal = submission->changed_key = NULL;
    submission->added_keys = submission->changed_keys = 0;
    submission->repeats_id = false;
    sqlite3_stmt *person =
        wh_query(database, "SELECT number, collection != ?2 FROM people WHERE id = ?1",
                 wh_text(submission->record.id), wh_text(submission->record.collection));
    if (wh_next_row(database, person)) {
        existing.person = sqlite3_column_int64(person, 0);
        existing.moves = sqlite3_column_int(person, 1);
        submission->outcome = judge(database, submission, &existing);
    }
    submission->stored = existing.record != 0;
    return existing;
}

void wh_delete_replaced(wh_database *database, const wh_submission *submission,
                        const wh_existing_rows *existing)
{
    for (int64_t conflict = 0;
         (conflict = next_conflict(database, submission, existing, conflict));)
        wh_run(database, "DELETE FROM records WHERE number = ?", wh_integer(conflict));
    if (existing->moves)
        wh_run(database, "UPDATE people SET collection = ? WHERE number = ?",
               wh_text(submission->record.collection), wh_integer(existing->person));
}
