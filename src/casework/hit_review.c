/* Solving latents and closing hits, mostly as their decisions require. */
#include "casework/decisions.h"
#include "casework/examiners.h"

static bool is_in_dispute(wh_database *database, int64_t mark)
{
    return wh_ask(database, "SELECT " WH_IN_DISPUTE("?"), wh_integer(mark));
}

int64_t wh_mark_source(wh_database *database, int64_t mark)
{
    if (is_in_dispute(database, mark))
        return 0;
    return wh_ask(database, WH_IDENTIFIED("?"), wh_integer(mark));
}

whorl_status wh_check_unclaimed(const whorl_gallery *gallery, int64_t mark, int64_t person,
                                whorl_error *error)
{
    wh_database *database = gallery->database;
    const wh_value number = wh_integer(mark), other = wh_integer(person);
    if (wh_ask(database, WH_IDENTIFIED("?") " AND person != ?", number, other))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "mark %" PRId64 " is verified to be someone else's; if this is another mark"
                       " on the image, give its region",
                       mark);
    if (wh_ask(database, "SELECT person != ?2 FROM marks WHERE number = ?1", number, other))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "latent %" PRId64 " is solved as someone else's; reopen it first", mark);
    return WHORL_OK;
}

static wh_hit_row read_hit(wh_database *database, sqlite3_stmt *row)
{
    if (!wh_next_row(database, row))
        return (wh_hit_row){0};
    return (wh_hit_row){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                        sqlite3_column_int64(row, 2), (whorl_verdict)sqlite3_column_int(row, 3)};
}

wh_hit_row wh_hit_on(wh_database *database, int64_t latent, int64_t print)
{
    return read_hit(
        database,
        wh_query(database,
                 "SELECT number, latent, person, verdict FROM hits WHERE latent = ? AND print = ?",
                 wh_integer(latent), wh_integer(print)));
}

static whorl_status set_verdict(const whorl_gallery *gallery, wh_hit_row hit, whorl_verdict verdict,
                                const char *note, whorl_error *error)
{
    static const char *const KINDS[] = {[WHORL_VERDICT_WAITING] = "hit_reopen",
                                        [WHORL_VERDICT_EXCLUDED] = "hit_exclude",
                                        [WHORL_VERDICT_CONFIRMED] = "hit_confirm"};
    if (!hit.number || hit.verdict == verdict)
        return WHORL_OK;
    wh_run(gallery->database,
           "UPDATE hits SET verdict = ?1, decided = iif(?1, " WH_SQL_NOW ", NULL),"
           " examiner = iif(?1, ?2, NULL), note = coalesce(?3, note) WHERE number = ?4",
           wh_integer(verdict), wh_text(gallery->actor), wh_text(note), wh_integer(hit.number));
    const wh_event event = {.kind = KINDS[verdict], .latent = hit.latent, .person = hit.person};
    return wh_audit_note_details(gallery, event, json_pack("{sI}", "hit", (json_int_t)hit.number),
                                 error);
}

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
    if (solved == sqlite3_column_int(row, 0) && (!person || person == sqlite3_column_int64(row, 1)))
        return WHORL_OK;
    if (person)
        WH_TRY(wh_check_unclaimed(gallery, latent, person, error));
    wh_run(database,
           "UPDATE marks SET solved = iif(?, " WH_SQL_NOW ", NULL), person = ? WHERE number = ?",
           wh_integer(solved), wh_integer_if_set(person), wh_integer(latent));
    if (!solved)
        wh_run(database,
               "UPDATE hits SET verdict = 0, decided = NULL, examiner = NULL"
               " WHERE latent = ? AND verdict = ?",
               wh_integer(latent), wh_integer(WHORL_VERDICT_CONFIRMED));
    wh_audit_note(gallery, &(wh_event){.kind = solved ? "latent_solve" : "latent_reopen",
                                       .latent = latent,
                                       .person = person});
    return person ? wh_keep_other_marks(gallery, latent, person, error) : WHORL_OK;
}

static whorl_status reopen(const whorl_gallery *gallery, int64_t latent, whorl_error *error)
{
    return set_solved(gallery, latent, false, 0, error);
}

/* The hit confirmed is that on a print identified, or else the person's best that waits. */
whorl_status wh_solve_if_identified(const whorl_gallery *gallery, int64_t latent,
                                    whorl_error *error)
{
    wh_database *database = gallery->database;
    const int64_t person = wh_mark_source(database, latent);
    if (!person)
        return WHORL_OK;
    const wh_hit_row hit =
        read_hit(database, wh_query(database,
                                    "SELECT hits.number, latent, hits.person, verdict"
                                    " FROM hits" WH_JOIN_HIT_DECISION
                                    " WHERE latent = ? AND hits.person = ? AND verdict != 1"
                                    " AND coalesce(conclusion = 1, 1)"
                                    " ORDER BY verdict DESC, standing DESC, score DESC",
                                    wh_integer(latent), wh_integer(person)));
    WH_TRY(set_verdict(gallery, hit, WHORL_VERDICT_CONFIRMED, NULL, error));
    return set_solved(gallery, latent, true, person, error);
}

/* The hit stood for its person's other prints too, so those are searched again. */
static whorl_status close_hit(const whorl_gallery *gallery, wh_hit_row hit, const char *note,
                              whorl_error *error)
{
    if (hit.verdict != WHORL_VERDICT_EXCLUDED)
        wh_run(gallery->database,
               "UPDATE marks SET searched_to = 0 WHERE number = ?1 AND searched_to"
               " AND EXISTS (SELECT 1"
               " FROM records JOIN prints ON record = records.number WHERE records.person = ?2"
               " AND prints.number NOT IN (SELECT print FROM hits WHERE latent = ?1))",
               wh_integer(hit.latent), wh_integer(hit.person));
    return set_verdict(gallery, hit, WHORL_VERDICT_EXCLUDED, note, error);
}

static bool is_solved_as(wh_database *database, wh_hit_row hit)
{
    return wh_ask(database, "SELECT person = ? FROM marks WHERE number = ?", wh_integer(hit.person),
                  wh_integer(hit.latent));
}

whorl_status wh_follow_conclusion(const whorl_gallery *gallery, int64_t latent, int64_t print,
                                  int64_t former_source, whorl_error *error)
{
    wh_database *database = gallery->database;
    const wh_latest_decision now = wh_latest_decision_on(database, latent, print);
    const int64_t source = wh_mark_source(database, latent);
    const bool contradicted = now.conclusion != WHORL_IDENTIFICATION &&
                              is_solved_as(database, wh_hit_on(database, latent, print));
    if (is_in_dispute(database, latent) || (former_source && source != former_source) ||
        (contradicted && !source))
        WH_TRY(reopen(gallery, latent, error));

    const wh_hit_row hit = wh_hit_on(database, latent, print);
    const bool excluded = now.conclusion == WHORL_EXCLUSION && now.standing != WHORL_DISPUTED;
    if (excluded && now.standing == WHORL_VERIFIED)
        WH_TRY(close_hit(gallery, hit, NULL, error));
    else if (!excluded && hit.verdict == WHORL_VERDICT_EXCLUDED)
        WH_TRY(set_verdict(gallery, hit, WHORL_VERDICT_WAITING, NULL, error));
    const bool upheld = now.conclusion == WHORL_IDENTIFICATION && now.standing == WHORL_VERIFIED;
    return source != former_source || upheld ? wh_solve_if_identified(gallery, latent, error)
                                             : WHORL_OK;
}

static whorl_status check_may_change(const whorl_gallery *gallery, int64_t latent,
                                     whorl_error *error)
{
    WH_TRY(wh_check_mark_shown(gallery, latent, error));
    return wh_check_mark_open(gallery, latent, error);
}

static whorl_status solve(const whorl_gallery *gallery, int64_t latent, const char *id,
                          whorl_error *error)
{
    WH_TRY(check_may_change(gallery, latent, error));
    int64_t person = 0;
    if (id)
        WH_TRY(wh_find_person(gallery, id, &person, error));
    if (is_in_dispute(gallery->database, latent))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "latent %" PRId64 " is in dispute; a third examiner must settle that first",
                       latent);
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
    const whorl_status status = check_may_change(gallery, latent, error);
    return wh_end_change(gallery, status == WHORL_OK ? reopen(gallery, latent, error) : status,
                         error);
}

/* With its print erased there is nothing to compare, so nothing for a second examiner to see. */
static whorl_status decide_without_print(const whorl_gallery *gallery, wh_hit_row hit,
                                         whorl_verdict verdict, const char *note,
                                         whorl_error *error)
{
    if (verdict == WHORL_VERDICT_CONFIRMED)
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: the print of hit %" PRId64 " is erased",
                       gallery->folder, hit.number);
    if (is_solved_as(gallery->database, hit))
        WH_TRY(reopen(gallery, hit.latent, error));
    return verdict == WHORL_VERDICT_EXCLUDED ? close_hit(gallery, hit, note, error)
                                             : set_verdict(gallery, hit, verdict, note, error);
}

/* Whether the actor's conclusion is on record already, and undisputed. */
static whorl_status is_repeat(const whorl_gallery *gallery, const whorl_comparison *compared,
                              const whorl_finding *finding, wh_arena *arena, bool *repeat,
                              whorl_error *error)
{
    const wh_latest_decision now =
        wh_latest_decision_on(gallery->database, compared->latent, compared->print);
    *repeat = false;
    if (finding->note || now.conclusion != finding->conclusion || now.standing == WHORL_DISPUTED)
        return WHORL_OK;
    whorl_decision decision;
    const whorl_opinion *own;
    WH_TRY(wh_decision_read(gallery->database, now.decision, arena, &decision, error));
    WH_TRY(wh_opinion_of(&decision, gallery->actor, &own, error));
    *repeat = own != NULL;
    return WHORL_OK;
}

static whorl_status decide(const whorl_gallery *gallery, int64_t number, whorl_verdict verdict,
                           const char *note, wh_arena *arena, whorl_error *error)
{
    static const whorl_conclusion CONCLUSIONS[] = {[WHORL_VERDICT_WAITING] = WHORL_INCONCLUSIVE,
                                                   [WHORL_VERDICT_EXCLUDED] = WHORL_EXCLUSION,
                                                   [WHORL_VERDICT_CONFIRMED] =
                                                       WHORL_IDENTIFICATION};
    if ((size_t)verdict >= WH_COUNT(CONCLUSIONS))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no verdict %d", (int)verdict);
    if (note)
        WH_TRY(wh_check_note(note, error));
    wh_database *database = gallery->database;
    sqlite3_stmt *row =
        wh_query(database,
                 "SELECT hits.number, latent, hits.person, verdict, lower(hex(sha256)), print,"
                 " revision FROM hits JOIN latents ON latent = latents.number"
                 " WHERE hits.number = ?",
                 wh_integer(number));
    const wh_hit_row hit = read_hit(database, row);
    if (!hit.number)
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no hit %" PRId64, gallery->folder, number);
    WH_TRY(check_may_change(gallery, hit.latent, error));
    whorl_comparison compared = {.probe = wh_column_sha256(row, 4),
                                 .latent = hit.latent,
                                 .print = sqlite3_column_int64(row, 5)};
    if (!wh_audit_owner(database, compared.print).person)
        return decide_without_print(gallery, hit, verdict, note, error);
    /* Under schema 2 a latent could move to another mark, and leave its hits behind. */
    if (verdict == WHORL_VERDICT_CONFIRMED)
        WH_TRY(wh_revision_extent(gallery, hit.latent, sqlite3_column_int(row, 6), arena,
                                  &compared.extent, error));

    const whorl_finding finding = {.conclusion = CONCLUSIONS[verdict], .note = note};
    bool repeat;
    WH_TRY(is_repeat(gallery, &compared, &finding, arena, &repeat, error));
    return repeat ? wh_follow_conclusion(gallery, hit.latent, compared.print,
                                         wh_mark_source(database, hit.latent), error)
                  : wh_decision_record(gallery, &compared, &finding, (wh_grounds){0}, &(int64_t){0},
                                       error);
}

whorl_status whorl_hit_decide(whorl_gallery *gallery, int64_t hit, whorl_verdict verdict,
                              const char *note, whorl_error *error)
{
    wh_arena arena = {0};
    wh_database_begin_write(gallery->database);
    const whorl_status status =
        wh_end_change(gallery, decide(gallery, hit, verdict, note, &arena, error), error);
    wh_arena_clear(&arena);
    return status;
}
