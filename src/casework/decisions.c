/* Recording decisions and verifications. Each is a row in the gallery, where it can be looked up
 * and its note erased, and an entry in the log, which vouches for that row. */
#include "casework/decisions.h"

#include "casework/examiners.h"

typedef struct new_row {
    const whorl_gallery *gallery;
    const whorl_finding *finding;
    wh_grounds grounds;
    whorl_comparison compared;
    whorl_marks marks;    /* of the image compared; its arena serves all that is read */
    whorl_decision prior; /* that the row verifies, settles or supersedes; or of number 0 */
    int64_t verifies, settles;
    int64_t number;
} new_row;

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

static json_t *json_if_set(int64_t number)
{
    return number ? json_integer(number) : NULL;
}

static bool is_blind(const new_row *made)
{
    return made->verifies || made->settles ? made->grounds.made_blind : made->grounds.verify_blind;
}

static whorl_status log_row(const new_row *made, wh_event event, whorl_error *error)
{
    const whorl_finding *finding = made->finding;
    const whorl_comparison *compared = &made->compared;
    whorl_sha256 note;
    WH_TRY(wh_note_digest(made->gallery->database, made->number, &note, error));
    const char *basis = made->grounds.basis;
    whorl_sha256 pairs;
    if (basis)
        WH_TRY(whorl_sha256_of(basis, strlen(basis), &pairs, error));
    event.kind = made->verifies ? "verification" : "decision";
    event.latent = compared->latent;
    event.probe = compared->probe.hex;
    json_t *agrees = json_boolean(finding->conclusion == made->prior.opinion.finding.conclusion);
    const json_int_t decision = made->verifies ? made->verifies : made->number;
    return wh_audit_note_details(
        made->gallery, event,
        json_pack(
            "{sI so* so* so* sI so* ss so* sb ss* ss* so*}", "decision", decision, "verification",
            json_if_set(made->verifies ? made->number : 0), "settles", json_if_set(made->settles),
            "mark", json_if_set(compared->mark), "print", (json_int_t)compared->print,
            "probe_print", json_if_set((int64_t)compared->probe_print), "conclusion",
            whorl_conclusion_name(finding->conclusion), "agrees", made->verifies ? agrees : NULL,
            "authenticated", finding->authenticated, "note_sha256", *note.hex ? note.hex : NULL,
            "basis_sha256", basis ? pairs.hex : NULL, "blind", is_blind(made) ? json_true() : NULL),
        error);
}

static int64_t person_of(wh_database *database, int64_t decision)
{
    return wh_ask(database, "SELECT person FROM decisions WHERE number = ?", wh_integer(decision));
}

/* Otherwise another print of the person, or a region drawn anew, would get round a dispute. */
static whorl_status check_undisputed(new_row *made, int64_t person, whorl_error *error)
{
    wh_database *database = made->gallery->database;
    for (whorl_decision each = {0};;) {
        WH_TRY(wh_decision_next(database, &made->marks, &made->marks.arena, &each, error));
        if (!each.number)
            return WHORL_OK;
        if (each.number != made->verifies && each.bearing != WHORL_BEARING_NONE &&
            each.in_dispute && person_of(database, each.number) == person)
            return wh_fail(error, WHORL_ERR_CONFLICT,
                           "decision %" PRId64 ", on this person, is in dispute; a third examiner"
                           " must settle it first",
                           each.number);
    }
}

/* Dissent can always be recorded. */
static whorl_status check_row(new_row *made, int64_t person, whorl_error *error)
{
    const whorl_conclusion conclusion = made->finding->conclusion;
    if (made->verifies && conclusion != made->prior.opinion.finding.conclusion)
        return WHORL_OK;
    if (!made->settles)
        WH_TRY(check_undisputed(made, person, error));
    return conclusion == WHORL_IDENTIFICATION && person
               ? wh_check_unclaimed(made->gallery, made->compared.mark, person, error)
               : WHORL_OK;
}

/* A dispute can be settled even after its print is erased, or it would never end. */
static whorl_status add_row(new_row *made, whorl_error *error)
{
    const whorl_gallery *gallery = made->gallery;
    wh_database *database = gallery->database;
    const whorl_comparison *compared = &made->compared;
    WH_TRY(wh_check_mark_open(gallery, compared->mark, error));
    wh_event owner = wh_audit_owner(database, compared->print);
    if (made->settles)
        owner.person = person_of(database, made->settles);
    else if (!owner.person)
        return wh_fail_unknown_print(gallery, compared->print, error);
    if (!owner.person && made->finding->note && *made->finding->note)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the person has been erased, so no note can be kept on them");
    WH_TRY(check_row(made, owner.person, error));

    const int64_t former_source = wh_mark_source(database, compared->mark);
    wh_run(database,
           "INSERT INTO decisions (verifies, settles, examiner, authenticated, probe, probe_print,"
           " mark, extent, person, conclusion, note, print, position, basis, blind, subject)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?12,"
           " coalesce((SELECT position FROM prints WHERE number = ?12), ?13), ?, ?,"
           " (SELECT subject FROM decisions WHERE number = ?2))",
           wh_integer_if_set(made->verifies), wh_integer_if_set(made->settles),
           wh_text(gallery->actor), wh_integer(made->finding->authenticated),
           wh_text(compared->probe.hex), wh_integer_if_set((int64_t)compared->probe_print),
           wh_integer_if_set(compared->mark),
           wh_text(wh_extent_format(&made->marks.arena, compared->extent)),
           wh_integer_if_set(owner.person), wh_integer(made->finding->conclusion),
           wh_text(made->finding->note ? made->finding->note : ""), wh_integer(compared->print),
           wh_integer(made->prior.position), wh_text(made->grounds.basis),
           wh_integer(is_blind(made)));
    made->number = wh_last_inserted(database);
    WH_TRY(wh_arena_status(&made->marks.arena, error));
    WH_TRY(log_row(made, owner, error));
    wh_queue_reviews(database, compared->mark);
    return compared->latent ? wh_follow_conclusion(gallery, compared->latent, compared->print,
                                                   former_source, error)
                            : WHORL_OK;
}

/* A party is anyone who has concluded on the comparison from its first dispute on. */
static whorl_status check_no_party(const new_row *made, int64_t disputed, whorl_error *error)
{
    wh_database *database = made->gallery->database;
    sqlite3_stmt *rows =
        wh_query(database,
                 "WITH alike AS (SELECT other.number FROM decisions AS it JOIN decisions AS other"
                 " ON other.print = it.print AND other.mark IS it.mark"
                 " AND (it.mark IS NOT NULL OR other.probe = it.probe) WHERE it.number = ?1)"
                 " SELECT examiner FROM decisions WHERE number IN alike AND number >="
                 " (SELECT min(number) FROM conclusions WHERE number IN alike AND standing = 2)",
                 wh_integer(disputed));
    while (wh_next_row(database, rows)) {
        const char *name = wh_column_text(rows, 0);
        bool same;
        WH_TRY(name ? wh_same_examiner(name, made->gallery->actor, &same, error)
                    : wh_fail_memory(error));
        if (same)
            return wh_fail(error, WHORL_ERR_CONFLICT,
                           "%s is a party to the dispute over decision %" PRId64
                           ", which is for another examiner to settle",
                           name, disputed);
    }
    return WHORL_OK;
}

static whorl_status settle_prior(new_row *made, whorl_error *error)
{
    made->settles = made->prior.number;
    made->compared = made->prior.compared;
    WH_TRY(check_no_party(made, made->settles, error));
    return add_row(made, error);
}

/* With `may_recant`, a verifier who agreed may now disagree. */
static whorl_status verify_prior(new_row *made, bool may_recant, whorl_error *error)
{
    const whorl_decision *prior = &made->prior;
    made->verifies = prior->number;
    made->compared = prior->compared;
    const whorl_opinion *own;
    WH_TRY(wh_opinion_of(prior, made->gallery->actor, &own, error));
    if (own && !(may_recant && own->finding.conclusion != made->finding->conclusion))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "%s %s decision %" PRId64 "; another examiner must verify it", own->examiner,
                       own == &prior->opinion ? "made" : "has already verified", prior->number);
    if (prior->opinion.settles && !own)
        WH_TRY(check_no_party(made, prior->opinion.settles, error));
    return add_row(made, error);
}

static whorl_status find_marks(new_row *made, const whorl_comparison *compared, whorl_error *error)
{
    const whorl_mark_query place = {.probe = &compared->probe,
                                    .probe_print = compared->probe_print,
                                    .image = compared->image,
                                    .extent = compared->extent,
                                    .mark = compared->mark};
    return wh_marks_find(made->gallery, &place, &made->marks, error);
}

/* A mark's number says which print of its own file it is. */
static whorl_status follow_number(new_row *made, whorl_error *error)
{
    whorl_comparison *compared = &made->compared;
    if (compared->latent && compared->mark && compared->latent != compared->mark)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a latent has the number of its mark");
    compared->mark = compared->latent ? compared->latent : compared->mark;
    sqlite3_stmt *row =
        wh_query(made->gallery->database,
                 "SELECT added IS NOT NULL, lower(hex(sha256)) = ?, source_print + 1"
                 " FROM marks JOIN images ON image = images.number"
                 " WHERE marks.number = ?",
                 wh_text(compared->probe.hex), wh_integer(compared->mark));
    if (!wh_next_row(made->gallery->database, row) ||
        (compared->latent && !sqlite3_column_int(row, 0)))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no %s %" PRId64, made->gallery->folder,
                       compared->latent ? "latent" : "mark", compared->mark);
    if (!compared->probe_print && sqlite3_column_int(row, 1))
        compared->probe_print = (size_t)sqlite3_column_int64(row, 2);
    return WHORL_OK;
}

/* Fills in the mark that was compared, which is made if need be. */
static whorl_status locate(new_row *made, whorl_error *error)
{
    static const whorl_extent WHOLE_FILE = {.automatic = true};
    whorl_comparison *compared = &made->compared;
    whorl_marks *marks = &made->marks;
    WH_TRY(wh_probe_digest(&compared->probe, &compared->probe, error));
    if (compared->latent || compared->mark)
        WH_TRY(follow_number(made, error));
    WH_TRY(find_marks(made, compared, error));
    const whorl_mark *named = wh_marks_numbered(marks, compared->mark);
    if (compared->mark && !named)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "mark %" PRId64 " is not on that image",
                       compared->mark);
    if (named && named != marks->match)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "mark %" PRId64 " has another region than the one compared", named->number);
    if (!marks->extent) {
        compared->extent = &WHOLE_FILE;
        return WHORL_OK;
    }
    compared->extent = marks->extent;
    compared->probe_print = marks->image.print;
    WH_TRY(wh_marks_claim(made->gallery, marks, &compared->mark, error));
    compared->latent =
        wh_ask(made->gallery->database, "SELECT number FROM latents WHERE number = ?",
               wh_integer(compared->mark));
    return made->grounds.made_blind ? WHORL_OK
                                    : wh_check_mark_shown(made->gallery, compared->mark, error);
}

/* The comparison's oldest dispute, or else its newest decision. One whose mark cannot be told is
 * not known to be the same comparison, but its dispute must be able to end. */
static int64_t decision_in_force(wh_database *database, const whorl_comparison *compared)
{
    return wh_ask(database,
                  "SELECT number FROM conclusions WHERE print = ?1 AND mark IS ?2"
                  " AND (?2 IS NOT NULL OR probe = ?3 AND coalesce(probe_print = ?4, 1))"
                  " AND NOT superseded AND (extent IS NOT NULL OR disputed)"
                  " ORDER BY disputed DESC, iif(disputed, number, -number)",
                  wh_integer(compared->print), wh_integer_if_set(compared->mark),
                  wh_text(compared->probe.hex), wh_integer_if_set((int64_t)compared->probe_print));
}

static whorl_status add_conclusion(new_row *made, whorl_error *error)
{
    wh_database *database = made->gallery->database;
    WH_TRY(locate(made, error));
    WH_TRY(wh_decision_read(database, decision_in_force(database, &made->compared),
                            &made->marks.arena, &made->prior, error));
    if (!made->prior.number)
        return add_row(made, error);
    if (made->prior.in_dispute)
        return settle_prior(made, error);
    bool own;
    WH_TRY(wh_same_examiner(made->prior.opinion.examiner, made->gallery->actor, &own, error));
    return own ? add_row(made, error) : verify_prior(made, true, error);
}

/* Reads the decision that the new row names. */
static whorl_status read_prior(new_row *made, whorl_error *error)
{
    const int64_t number = made->prior.number;
    WH_TRY(
        wh_decision_read(made->gallery->database, number, &made->marks.arena, &made->prior, error));
    if (!made->prior.number)
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no decision %" PRId64,
                       made->gallery->folder, number);
    WH_TRY(wh_check_mark_shown(made->gallery, made->prior.compared.mark, error));
    if (made->prior.superseded)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "decision %" PRId64 " is superseded; see the later one", number);
    return find_marks(made, &made->prior.compared, error);
}

static whorl_status add_verification(new_row *made, whorl_error *error)
{
    WH_TRY(read_prior(made, error));
    return verify_prior(made, false, error);
}

static whorl_status add_settlement(new_row *made, whorl_error *error)
{
    WH_TRY(read_prior(made, error));
    if (!made->prior.in_dispute)
        return wh_fail(error, WHORL_ERR_CONFLICT, "no verifier disputes decision %" PRId64,
                       made->prior.number);
    return settle_prior(made, error);
}

static whorl_status check_finding(const new_row *made, whorl_error *error)
{
    if (!whorl_conclusion_name(made->finding->conclusion))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no conclusion %d",
                       (int)made->finding->conclusion);
    if (made->finding->note)
        WH_TRY(wh_check_note(made->finding->note, error));
    return wh_check_examiner(made->gallery->actor, error);
}

typedef whorl_status addition(new_row *made, whorl_error *error);

static whorl_status submit(new_row *made, addition *add, int64_t *in_force, whorl_error *error)
{
    whorl_status status = check_finding(made, error);
    if (status == WHORL_OK)
        status = add(made, error);
    wh_arena_clear(&made->marks.arena);
    *in_force = made->verifies ? made->verifies : made->number;
    return status;
}

whorl_status wh_decision_record(const whorl_gallery *gallery, const whorl_comparison *compared,
                                const whorl_finding *finding, wh_grounds grounds, int64_t *decision,
                                whorl_error *error)
{
    new_row made = {
        .gallery = gallery, .finding = finding, .grounds = grounds, .compared = *compared};
    return submit(&made, add_conclusion, decision, error);
}

static whorl_status commit(whorl_gallery *gallery, new_row made, addition *add, int64_t *decision,
                           whorl_error *error)
{
    made.gallery = gallery;
    wh_database_begin_write(gallery->database);
    const whorl_status status = wh_end_change(gallery, submit(&made, add, decision, error), error);
    if (status != WHORL_OK)
        *decision = 0;
    return status;
}

whorl_status whorl_decision_record(whorl_gallery *gallery, const whorl_comparison *compared,
                                   const whorl_finding *finding, int64_t *decision,
                                   whorl_error *error)
{
    return commit(gallery, (new_row){.finding = finding, .compared = *compared}, add_conclusion,
                  decision, error);
}

whorl_status whorl_decision_verify(whorl_gallery *gallery, int64_t decision,
                                   const whorl_finding *finding, whorl_error *error)
{
    return commit(gallery, (new_row){.finding = finding, .prior.number = decision},
                  add_verification, &(int64_t){0}, error);
}

whorl_status whorl_decision_settle(whorl_gallery *gallery, int64_t disputed,
                                   const whorl_finding *finding, int64_t *decision,
                                   whorl_error *error)
{
    return commit(gallery, (new_row){.finding = finding, .prior.number = disputed}, add_settlement,
                  decision, error);
}
