/* What examiners decide about latents and hits. */
#include "gallery/admission.h"
#include "gallery/cases.h"

/* Solves a latent, as `person`'s unless that is 0, or reopens it. A repeat changes nothing. */
static whorl_status set_solved(const whorl_gallery *gallery, int64_t latent, bool solved,
                               int64_t person, whorl_error *error)
{
    wh_database *database = gallery->database;
    sqlite3_stmt *row =
        wh_query(database, "SELECT solved IS NOT NULL, person FROM latents WHERE number = ?",
                 wh_integer(latent));
    if (!wh_next_row(database, row))
        return wh_fail_no_latent(gallery, latent, error);
    const int64_t owner = sqlite3_column_int64(row, 1);
    if (solved && person && owner && owner != person)
        return wh_fail_solved(gallery, latent, error);
    if (solved == sqlite3_column_int(row, 0) && (!person || person == owner))
        return WHORL_OK;
    wh_run(database,
           "UPDATE latents SET solved = iif(?, " WH_SQL_NOW ", NULL), person = ? WHERE number = ?",
           wh_integer(solved), wh_integer_if_set(person), wh_integer(latent));
    if (!solved)
        wh_run(database,
               "UPDATE hits SET verdict = 0, decided = NULL, examiner = NULL"
               " WHERE latent = ? AND verdict = ?",
               wh_integer(latent), wh_integer(WHORL_VERDICT_CONFIRMED));
    wh_audit_note(gallery, &(wh_event){.kind = solved ? "latent_solve" : "latent_reopen",
                                       .latent = latent,
                                       .person = person});
    return WHORL_OK;
}

static whorl_status solve(const whorl_gallery *gallery, int64_t latent, const char *id,
                          whorl_error *error)
{
    int64_t person = 0;
    if (id)
        WH_TRY(wh_find_person(gallery, id, &person, error));
    return set_solved(gallery, latent, true, person, error);
}

whorl_status whorl_latent_solve(whorl_gallery *gallery, int64_t latent, const char *id,
                                whorl_error *error)
{
    wh_database_begin_write(gallery->database);
    return wh_end_change(gallery, solve(gallery, latent, id, error), error);
}

whorl_status whorl_latent_reopen(whorl_gallery *gallery, int64_t latent, whorl_error *error)
{
    wh_database_begin_write(gallery->database);
    return wh_end_change(gallery, set_solved(gallery, latent, false, 0, error), error);
}

static whorl_status follow_verdict(const whorl_gallery *gallery, int64_t latent, int64_t person,
                                   whorl_verdict verdict, whorl_error *error)
{
    if (verdict == WHORL_VERDICT_CONFIRMED)
        return set_solved(gallery, latent, true, person, error);
    const bool solved_as_theirs = wh_first_integer(
        gallery->database,
        wh_query(gallery->database, "SELECT person = ? FROM latents WHERE number = ?",
                 wh_integer(person), wh_integer(latent)));
    return solved_as_theirs ? set_solved(gallery, latent, false, 0, error) : WHORL_OK;
}

static whorl_status decide(const whorl_gallery *gallery, int64_t hit, whorl_verdict verdict,
                           const char *note, whorl_error *error)
{
    static const char *const KINDS[] = {[WHORL_VERDICT_WAITING] = "hit_reopen",
                                        [WHORL_VERDICT_EXCLUDED] = "hit_exclude",
                                        [WHORL_VERDICT_CONFIRMED] = "hit_confirm"};
    if ((size_t)verdict >= WH_COUNT(KINDS))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no verdict %d", (int)verdict);
    if (note)
        WH_TRY(wh_check_text("the note", note, WHORL_MAX_VALUE, error));
    wh_database *database = gallery->database;
    sqlite3_stmt *row =
        wh_query(database, "SELECT latent, person FROM hits WHERE number = ?", wh_integer(hit));
    if (!wh_next_row(database, row))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no hit %" PRId64, gallery->folder, hit);
    const wh_event event = {.kind = KINDS[verdict],
                            .latent = sqlite3_column_int64(row, 0),
                            .person = sqlite3_column_int64(row, 1)};

    wh_run(database,
           "UPDATE hits SET verdict = ?1, decided = iif(?1, " WH_SQL_NOW ", NULL),"
           " examiner = iif(?1, ?2, NULL), note = coalesce(?3, note) WHERE number = ?4",
           wh_integer(verdict), wh_text(gallery->actor), wh_text(note), wh_integer(hit));
    WH_TRY(wh_audit_note_details(gallery, event, json_pack("{sI}", "hit", (json_int_t)hit), error));
    return follow_verdict(gallery, event.latent, event.person, verdict, error);
}

whorl_status wh_give_verdict(const whorl_gallery *gallery, int64_t latent, int64_t person,
                             whorl_verdict verdict, whorl_error *error)
{
    const int64_t hit = wh_first_integer(
        gallery->database,
        wh_query(gallery->database, "SELECT number FROM hits WHERE latent = ? AND person = ?",
                 wh_integer(latent), wh_integer(person)));
    return hit ? decide(gallery, hit, verdict, NULL, error)
               : follow_verdict(gallery, latent, person, verdict, error);
}

whorl_status whorl_hit_decide(whorl_gallery *gallery, int64_t hit, whorl_verdict verdict,
                              const char *note, whorl_error *error)
{
    wh_database_begin_write(gallery->database);
    return wh_end_change(gallery, decide(gallery, hit, verdict, note, error), error);
}
