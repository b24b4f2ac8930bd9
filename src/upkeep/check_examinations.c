/* Holding frozen analyses and issued reports against the digests that the log has of them. */
#include "casework/views.h"
#include "upkeep/upkeep.h"

/* Each gives the content of a row that is no younger than the entry. A gallery that was restored
 * under a later log may have a younger row of the same number. */
static const struct {
    const char *kind, *noun, *sql;
} VOUCHED[] = {
    {"analysis_freeze", "analysis",
     "SELECT coalesce(frozen_document, '') FROM analyses WHERE number = ?1"
     " AND coalesce(frozen, saved) <= ?2"},
    {"report_issue", "report",
     "SELECT html FROM reports WHERE number = ?1 AND issued <= ?2 AND html IS NOT NULL"},
};

whorl_status wh_check_examination_entry(whorl_gallery *gallery, const whorl_audit_entry *entry,
                                        whorl_error *error)
{
    size_t i = 0;
    while (i < WH_COUNT(VOUCHED) && strcmp(VOUCHED[i].kind, entry->kind) != 0)
        i++;
    if (i == WH_COUNT(VOUCHED))
        return WHORL_OK;
    wh_database *database = gallery->database;
    WH_TRY(wh_begin_view(gallery, error));
    json_t *details = json_loads(entry->details, 0, NULL);
    const int64_t number = wh_member_integer(details, VOUCHED[i].noun);
    sqlite3_stmt *row =
        wh_query(database, VOUCHED[i].sql, wh_integer(number), wh_text(entry->time));
    whorl_status status = WHORL_OK;
    if (wh_next_row(database, row)) {
        const wh_span content = wh_column_span(row, 0);
        whorl_sha256 digest;
        status = whorl_sha256_of(content.data, content.size, &digest, error);
        if (status == WHORL_OK && !wh_member_is(details, "sha256", digest.hex))
            status = wh_fail(error, WHORL_ERR_DAMAGED,
                             "%s %" PRId64 " is not as entry %" PRId64 " of the log has it",
                             VOUCHED[i].noun, number, entry->number);
    }
    json_decref(details);
    return wh_database_end(database, status, error);
}
