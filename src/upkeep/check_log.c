/* Checking the audit log, and that it and the database tell the same story. Records are numbered
 * without gaps and each is logged, so either file shows when the other is an older copy. */
#include "casework/decisions.h"
#include "gallery/audit/audit.h"
#include "upkeep/upkeep.h"

typedef struct comparison {
    const wh_upkeep *work;
    int64_t record, latent; /* the highest that the log has added */
    int64_t record_entry, latent_entry;
    int64_t unmentioned; /* the first record that it skips, or 0 */
    int64_t undone;      /* the first entry that the database shows no sign of, or 0 */
} comparison;

static bool has_record(wh_database *database, int64_t record)
{
    wh_database_begin_read(database);
    const bool found =
        wh_ask(database, "SELECT 1 FROM records WHERE number = ?", wh_integer(record));
    return wh_database_end(database, WHORL_OK, NULL) == WHORL_OK && found;
}

static void follow_acknowledgement(comparison *run, const whorl_audit_entry *entry)
{
    json_t *details = json_loads(entry->details, 0, NULL);
    const int64_t records = json_integer_value(json_object_get(details, "records"));
    json_decref(details);
    if (records > run->record) {
        run->record = records;
        run->record_entry = entry->number;
    }
    run->unmentioned = 0;
}

static void follow_entry(comparison *run, const whorl_audit_entry *entry)
{
    const bool enrols = strcmp(entry->kind, "enroll") == 0 && entry->record;
    bool undone = enrols && entry->record <= run->record;
    if ((enrols || strcmp(entry->kind, "replace") == 0) && entry->record > run->record) {
        if (entry->record - 1 > run->record && !run->unmentioned)
            run->unmentioned = run->record + 1;
        run->record = entry->record;
        run->record_entry = entry->number;
    } else if (strcmp(entry->kind, "latent_add") == 0 && entry->latent > run->latent) {
        run->latent = entry->latent;
        run->latent_entry = entry->number;
    } else if (strcmp(entry->kind, "remove") == 0) {
        undone = entry->record ? has_record(run->work->database, entry->record) : entry->id != NULL;
    } else if (strcmp(entry->kind, WH_KIND_ACKNOWLEDGED) == 0) {
        follow_acknowledgement(run, entry);
    }
    if (undone && !run->undone)
        run->undone = entry->number;
}

static bool visit_entry(void *user, const whorl_audit_entry *entry)
{
    comparison *run = user;
    follow_entry(run, entry);
    whorl_error cause;
    if (wh_decision_check_entry(run->work->gallery, entry, &cause) != WHORL_OK)
        wh_upkeep_fault(run->work, "decision", run->work->gallery->folder, &cause);
    if (wh_check_examination_entry(run->work->gallery, entry, &cause) != WHORL_OK)
        wh_upkeep_fault(run->work, "case", run->work->gallery->folder, &cause);
    return true;
}

/* `logged` is from before the log was read, and the other numbers are from after, so that writers
 * may come in between. */
static whorl_status conclude(comparison *run, int64_t logged, const char *path, whorl_error *error)
{
    wh_database *database = run->work->database;
    wh_database_begin_read(database);
    if (!run->undone && run->record > wh_records_made(database))
        run->undone = run->record_entry;
    if (!run->undone &&
        run->latent > wh_ask_integer(database, "SELECT max(seq) FROM main.sqlite_sequence"
                                               " WHERE name IN ('latents', 'marks')"))
        run->undone = run->latent_entry;
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    if (!run->unmentioned && run->record < logged)
        run->unmentioned = run->record + 1;
    if (run->unmentioned)
        wh_upkeep_damage(
            run->work, "log", path,
            "the log has lost entries: it never mentions record %" PRId64 WH_GAP_REMEDY,
            run->unmentioned);
    if (run->undone)
        wh_upkeep_damage(
            run->work, "log", path,
            "the database is older than its log, and lacks the change of entry %" PRId64
            "; restore both from one backup",
            run->undone);
    return WHORL_OK;
}

whorl_status wh_check_log(const wh_upkeep *work, whorl_error *error)
{
    const wh_path path = wh_gallery_path(work->gallery, WH_AUDIT_FILE);
    wh_database_begin_read(work->database);
    const bool expected =
        wh_audit_is_expected(work->database) || wh_audit_noted_head(work->gallery).number;
    const int64_t logged = wh_records_logged(work->database);
    WH_TRY(wh_database_end(work->database, WHORL_OK, error));

    comparison run = {.work = work};
    const whorl_audit_listing listing = {.visit = visit_entry, .user = &run};
    whorl_audit *log;
    whorl_error cause;
    whorl_status status = whorl_audit_open(work->gallery, NULL, WHORL_AUDIT_READ, &log, &cause);
    if (status == WHORL_OK)
        status = whorl_audit_read(log, &listing, &(whorl_audit_summary){0}, &cause);
    whorl_audit_close(log);
    if (status == WHORL_OK)
        return conclude(&run, logged, path.text, error);
    if (status != WHORL_ERR_NOT_FOUND)
        wh_upkeep_fault(work, "log", path.text, &cause);
    else if (expected)
        wh_upkeep_damage(work, "log", path.text, "no such audit log" WH_GAP_REMEDY);
    return WHORL_OK;
}
