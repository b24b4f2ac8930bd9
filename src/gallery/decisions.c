/* Recording decisions and verifications. Each is a row in the gallery, where it can be looked up
 * and its note erased, and an entry in the log, which vouches for that row. */
#include "gallery/decisions.h"

#include <stdlib.h>

#include "gallery/examiners.h"

/* A row to be added. */
typedef struct submission {
    const whorl_finding *finding;
    whorl_comparison compared;
    int64_t verifies; /* or 0 */
    whorl_conclusion verified_conclusion;
    char *examiner_key;
    int64_t number;
} submission;

const char *whorl_conclusion_name(whorl_conclusion conclusion)
{
    static const char *const NAMES[] = {[WHORL_IDENTIFICATION] = "identification",
                                        [WHORL_EXCLUSION] = "exclusion",
                                        [WHORL_INCONCLUSIVE] = "inconclusive"};
    return (size_t)conclusion < WH_COUNT(NAMES) ? NAMES[conclusion] : NULL;
}

whorl_status wh_note_digest(wh_database *database, int64_t row, whorl_sha256 *digest,
                            whorl_error *error)
{
    *digest = (whorl_sha256){""};
    sqlite3_stmt *salted =
        wh_query(database, "SELECT salt || note FROM decisions WHERE number = ? AND note != ''",
                 wh_integer(row));
    if (!wh_next_row(database, salted))
        return WHORL_OK;
    const void *text = sqlite3_column_text(salted, 0);
    return whorl_sha256_of(text, (size_t)sqlite3_column_bytes(salted, 0), digest, error);
}

static whorl_status log_row(const whorl_gallery *gallery, const submission *made, wh_event event,
                            whorl_error *error)
{
    const whorl_finding *finding = made->finding;
    whorl_sha256 note;
    WH_TRY(wh_note_digest(gallery->database, made->number, &note, error));
    event.kind = made->verifies ? "verification" : "decision";
    event.latent = made->compared.latent;
    event.probe = made->compared.probe.hex;
    json_t *agrees = json_boolean(finding->conclusion == made->verified_conclusion);
    const json_int_t decision = made->verifies ? made->verifies : made->number;
    return wh_audit_note_details(
        gallery, event,
        json_pack("{sI so* sI so* ss so* sb ss*}", "decision", decision, "verification",
                  made->verifies ? json_integer(made->number) : NULL, "print",
                  (json_int_t)made->compared.print, "probe_print",
                  made->compared.probe_print ? json_integer((json_int_t)made->compared.probe_print)
                                             : NULL,
                  "conclusion", whorl_conclusion_name(finding->conclusion), "agrees",
                  made->verifies ? agrees : NULL, "authenticated", finding->authenticated,
                  "note_sha256", *note.hex ? note.hex : NULL),
        error);
}

/* What the decisions in force make of a kept latent and a person. A hit is of a person, so only the
 * exclusion of the print that it shows can close it. */
static whorl_verdict verdict_due(wh_database *database, int64_t latent, int64_t person)
{
    return (whorl_verdict)wh_first_integer(
        database,
        wh_query(database,
                 "SELECT max(CASE"
                 " WHEN conclusion = ?3 AND EXISTS"
                 " (SELECT 1 FROM decisions WHERE verifies = it.number) THEN ?4"
                 " WHEN conclusion = ?5 AND print ="
                 " (SELECT print FROM hits WHERE latent = ?1 AND person = ?2) THEN ?6 END)"
                 " FROM decisions AS it WHERE latent = ?1 AND person = ?2 AND verifies IS NULL"
                 " AND NOT " WH_SUPERSEDED " AND NOT " WH_DISPUTED,
                 wh_integer(latent), wh_integer(person), wh_integer(WHORL_IDENTIFICATION),
                 wh_integer(WHORL_VERDICT_CONFIRMED), wh_integer(WHORL_EXCLUSION),
                 wh_integer(WHORL_VERDICT_EXCLUDED)));
}

static whorl_status add_row(const whorl_gallery *gallery, submission *made, whorl_error *error)
{
    wh_database *database = gallery->database;
    const whorl_comparison *compared = &made->compared;
    const wh_event owner = wh_audit_owner(database, compared->print);
    if (!owner.person)
        return wh_fail_unknown_print(gallery, compared->print, error);
    const whorl_verdict before = verdict_due(database, compared->latent, owner.person);
    wh_run(database,
           "INSERT INTO decisions (verifies, examiner, authenticated, probe, probe_print, latent,"
           " person, print, position, conclusion, note)"
           " SELECT ?, ?, ?, ?, ?, ?, ?, number, position, ?, ? FROM prints WHERE number = ?",
           wh_integer_if_set(made->verifies), wh_text(gallery->actor),
           wh_integer(made->finding->authenticated), wh_text(compared->probe.hex),
           wh_integer_if_set((int64_t)compared->probe_print), wh_integer_if_set(compared->latent),
           wh_integer(owner.person), wh_integer(made->finding->conclusion),
           wh_text(made->finding->note ? made->finding->note : ""), wh_integer(compared->print));
    made->number = wh_last_inserted(database);
    WH_TRY(log_row(gallery, made, owner, error));
    const whorl_verdict due = verdict_due(database, compared->latent, owner.person);
    return due == before ? WHORL_OK
                         : wh_give_verdict(gallery, compared->latent, owner.person, due, error);
}

static whorl_status check_latent(const whorl_gallery *gallery, submission *made, whorl_error *error)
{
    whorl_comparison *compared = &made->compared;
    const int64_t person = wh_audit_owner(gallery->database, compared->print).person;
    sqlite3_stmt *row =
        wh_query(gallery->database,
                 "SELECT lower(hex(sha256)) = ?, source_print + 1, person FROM latents"
                 " WHERE number = ?",
                 wh_text(compared->probe.hex), wh_integer(compared->latent));
    if (!wh_next_row(gallery->database, row))
        return wh_fail_no_latent(gallery, compared->latent, error);
    const size_t place = (size_t)sqlite3_column_int64(row, 1);
    if (!sqlite3_column_int(row, 0) || (compared->probe_print && compared->probe_print != place))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "latent %" PRId64 " is not that mark",
                       compared->latent);
    compared->probe_print = place;
    const int64_t owner = sqlite3_column_int64(row, 2);
    if (made->finding->conclusion == WHORL_IDENTIFICATION && person && owner && owner != person)
        return wh_fail_solved(gallery, compared->latent, error);
    return WHORL_OK;
}

/* An examiner who decides afresh from the file alone still means the latent that it was before. */
static int64_t latent_decided_before(wh_database *database, const whorl_comparison *compared)
{
    return wh_first_integer(database,
                            wh_query(database,
                                     "SELECT iif(min(latent) = max(latent), min(latent), 0)"
                                     " FROM decisions WHERE probe = ? AND print = ?"
                                     " AND coalesce(probe_print = ?, 1)",
                                     wh_text(compared->probe.hex), wh_integer(compared->print),
                                     wh_integer_if_set((int64_t)compared->probe_print)));
}

static whorl_status add_decision(const whorl_gallery *gallery, submission *made, whorl_error *error)
{
    WH_TRY(wh_probe_digest(&made->compared.probe, &made->compared.probe, error));
    if (made->compared.probe_print > WHORL_MAX_PRINTS_PER_FILE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a file holds at most %d prints",
                       WHORL_MAX_PRINTS_PER_FILE);
    if (!made->compared.latent)
        made->compared.latent = latent_decided_before(gallery->database, &made->compared);
    if (made->compared.latent)
        WH_TRY(check_latent(gallery, made, error));
    return add_row(gallery, made, error);
}

static whorl_status check_verifier(const whorl_gallery *gallery, const submission *made,
                                   whorl_error *error)
{
    sqlite3_stmt *rows = wh_query(gallery->database,
                                  "SELECT examiner, verifies FROM decisions"
                                  " WHERE number = ?1 OR verifies = ?1",
                                  wh_integer(made->verifies));
    while (wh_next_row(gallery->database, rows)) {
        const char *name = (const char *)sqlite3_column_text(rows, 0);
        char *key;
        WH_TRY(name ? wh_examiner_key(name, &key, error) : wh_fail_memory(error));
        const bool same = strcmp(key, made->examiner_key) == 0;
        free(key);
        if (same)
            return wh_fail(error, WHORL_ERR_CONFLICT,
                           "%s %s decision %" PRId64 "; another examiner must verify it", name,
                           sqlite3_column_int64(rows, 1) ? "has already verified" : "made",
                           made->verifies);
    }
    return WHORL_OK;
}

static whorl_status add_verification(const whorl_gallery *gallery, submission *made,
                                     whorl_error *error)
{
    sqlite3_stmt *row = wh_query(gallery->database,
                                 "SELECT " WH_COMPARED ", conclusion, " WH_SUPERSEDED
                                 " FROM decisions AS it WHERE number = ? AND verifies IS NULL",
                                 wh_integer(made->verifies));
    if (!wh_next_row(gallery->database, row))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no decision %" PRId64, gallery->folder,
                       made->verifies);
    made->compared = wh_column_comparison(row);
    made->verified_conclusion = (whorl_conclusion)sqlite3_column_int(row, WH_COMPARED_COLUMNS);
    if (sqlite3_column_int(row, WH_COMPARED_COLUMNS + 1))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "decision %" PRId64 " is superseded; verify the later one", made->verifies);
    WH_TRY(check_verifier(gallery, made, error));
    return add_row(gallery, made, error);
}

static whorl_status submit(whorl_gallery *gallery, submission *made,
                           whorl_status (*add)(const whorl_gallery *, submission *, whorl_error *),
                           whorl_error *error)
{
    if (!whorl_conclusion_name(made->finding->conclusion))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no conclusion %d",
                       (int)made->finding->conclusion);
    if (made->finding->note)
        WH_TRY(wh_check_note(made->finding->note, error));
    WH_TRY(wh_examiner_key(gallery->actor, &made->examiner_key, error));
    wh_database_begin_write(gallery->database);
    const whorl_status status = wh_end_change(gallery, add(gallery, made, error), error);
    free(made->examiner_key);
    return status;
}

whorl_status whorl_decision_record(whorl_gallery *gallery, const whorl_comparison *compared,
                                   const whorl_finding *finding, int64_t *decision,
                                   whorl_error *error)
{
    submission made = {.finding = finding, .compared = *compared};
    const whorl_status status = submit(gallery, &made, add_decision, error);
    *decision = status == WHORL_OK ? made.number : 0;
    return status;
}

whorl_status whorl_decision_verify(whorl_gallery *gallery, int64_t decision,
                                   const whorl_finding *finding, whorl_error *error)
{
    return submit(gallery, &(submission){.finding = finding, .verifies = decision},
                  add_verification, error);
}
