#include <stdio.h>
#include <string.h>

#include "support/galleries.h"

enum {
    ANN = 1, /* the people's prints */
    BOB = 2,
    ANNS_OTHER_FINGER = 3,
    LATENT = 1,
};

static const char MARK[] = "the mark's file";

static whorl_comparison with(int64_t print, int64_t latent)
{
    whorl_comparison compared = {.print = print, .latent = latent};
    assert_ok(whorl_sha256_of(MARK, sizeof MARK, &compared.probe, NULL));
    return compared;
}

/* The kept latent has made a hit with Ann's first print. */
static whorl_gallery *open_case(const char *folder)
{
    whorl_gallery *gallery = scratch_gallery(folder);
    add_scattered(gallery, (whorl_record){.id = "ann"}, 1, WHORL_TAKEN_REFUSE);
    add_scattered(gallery, (whorl_record){.id = "bob"}, 2, WHORL_TAKEN_REFUSE);
    add_scattered(gallery, (whorl_record){.id = "ann"}, 3, WHORL_TAKEN_ADD);
    whorl_template *features = scattered_template(1);
    const whorl_latent latent = {.case_id = "case",
                                 .exhibit = "glass",
                                 .name = "mark",
                                 .source = {.data = MARK, .size = sizeof MARK},
                                 .source_print = 0,
                                 .markup = {.features = features}};
    assert_ok(whorl_latent_add(gallery, &latent, &(whorl_kept_latent){0}, NULL));
    whorl_template_free(features);
    whorl_latent_run run;
    assert_ok(whorl_latents_search(gallery, &(whorl_run_options){.threads = 1}, &run, NULL));
    assert_int_equal(run.new_hits, 1);
    return gallery;
}

static int64_t decide(whorl_gallery *gallery, const char *examiner, whorl_comparison compared,
                      whorl_conclusion conclusion, const char *note)
{
    int64_t number;
    assert_ok(whorl_gallery_set_actor(gallery, examiner, NULL));
    assert_ok(whorl_decision_record(gallery, &compared,
                                    &(whorl_finding){.conclusion = conclusion, .note = note},
                                    &number, NULL));
    return number;
}

static whorl_status verify(whorl_gallery *gallery, const char *examiner, int64_t decision,
                           whorl_conclusion conclusion)
{
    assert_ok(whorl_gallery_set_actor(gallery, examiner, NULL));
    return whorl_decision_verify(
        gallery, decision,
        &(whorl_finding){.conclusion = conclusion, .note = "seen", .authenticated = true}, NULL);
}

typedef struct summary {
    char text[1024];
} summary;

static void say(summary *all, const char *first, const char *second)
{
    const size_t length = strlen(all->text);
    snprintf(all->text + length, sizeof all->text - length, "%s%s", first, second);
}

static void say_opinion(summary *all, const whorl_opinion *opinion)
{
    say(all, " ", opinion->examiner);
    say(all, ":", whorl_conclusion_name(opinion->finding.conclusion));
    say(all, ":", opinion->note_erased ? "(erased)" : opinion->finding.note);
}

static bool say_decision(void *user, const whorl_decision *decision)
{
    static const char *const STANDINGS[] = {" unverified", " verified", " disputed"};
    say(user, decision->id ? decision->id : "(erased)", STANDINGS[decision->standing]);
    say_opinion(user, &decision->opinion);
    for (size_t i = 0; i < decision->verification_count; i++)
        say_opinion(user, &decision->verifications[i]);
    say(user, decision->superseded ? " superseded" : "", "\n");
    return true;
}

static summary decisions(whorl_gallery *gallery)
{
    summary all = {""};
    const whorl_comparison compared = with(0, 0);
    const whorl_decision_listing listing = {&compared.probe, .visit = say_decision, .user = &all};
    assert_ok(whorl_decision_list(gallery, &listing, NULL));
    return all;
}

static bool say_latent(void *user, const whorl_stored_latent *latent)
{
    say(user, latent->solved ? latent->id : "unsolved", "");
    return true;
}

static bool say_hit(void *user, const whorl_hit *hit)
{
    static const char *const VERDICTS[] = {"waiting", "excluded", "confirmed"};
    say(user, ", ", VERDICTS[hit->verdict]);
    return true;
}

static void assert_case(whorl_gallery *gallery, const char *expected)
{
    summary all = {""};
    assert_ok(whorl_latent_list(gallery, &(whorl_latent_listing){.visit = say_latent, &all}, NULL));
    assert_ok(whorl_hit_list(
        gallery, &(whorl_hit_listing){.all = true, .visit = say_hit, .user = &all}, NULL));
    assert_string_equal(all.text, expected);
}

static void a_verifier_is_another_examiner(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    const int64_t made = decide(gallery, "Zoë A. Weiß", with(ANN, 0), WHORL_IDENTIFICATION, NULL);
    const char *const spellings[] = {
        "Zoë A. Weiß",       "  zoë  a weiß ",        "ZOË A.WEISS",
        "Zoe\u0308 A. Weiß", "Zoë\u00a0A.\u200bWeiß", "\uff3aoë A. Weiß",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        assert_int_equal(verify(gallery, spellings[i], made, WHORL_IDENTIFICATION),
                         WHORL_ERR_CONFLICT);
    assert_int_equal(verify(gallery, "Zo\xeb A. Wei\xdf", made, WHORL_IDENTIFICATION),
                     WHORL_ERR_ARGUMENT);
    assert_int_equal(verify(gallery, " . ", made, WHORL_IDENTIFICATION), WHORL_ERR_ARGUMENT);
    assert_ok(verify(gallery, "李", made, WHORL_IDENTIFICATION));
    assert_int_equal(verify(gallery, "李 ", made, WHORL_EXCLUSION), WHORL_ERR_CONFLICT);
    assert_int_equal(verify(gallery, "王", made + 1, WHORL_EXCLUSION), WHORL_ERR_NOT_FOUND);
    assert_ok(verify(gallery, "王", made, WHORL_INCONCLUSIVE));
    assert_string_equal(decisions(gallery).text, "ann disputed Zoë A. Weiß:identification: "
                                                 "李:identification:seen 王:inconclusive:seen\n");
    whorl_gallery_close(gallery);
}

/* 1.0.0 stored such names. */
static void an_author_whose_name_is_not_utf8_cannot_verify(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    const int64_t made = decide(gallery, "A", with(ANN, 0), WHORL_IDENTIFICATION, NULL);
    tamper_with_gallery(*state, "UPDATE decisions SET examiner = 'Zo\xeb Wei\xdf'");
    assert_int_equal(verify(gallery, "zoë weiß", made, WHORL_IDENTIFICATION), WHORL_ERR_CONFLICT);
    assert_ok(verify(gallery, "B", made, WHORL_IDENTIFICATION));
    whorl_gallery_close(gallery);
}

static void only_a_verified_identification_solves_a_latent(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    const int64_t first = decide(gallery, "A", with(ANN, LATENT), WHORL_IDENTIFICATION, NULL);
    assert_case(gallery, "unsolved, waiting");
    assert_ok(verify(gallery, "B", first, WHORL_IDENTIFICATION));
    assert_case(gallery, "ann, confirmed");
    decide(gallery, "A", with(ANNS_OTHER_FINGER, LATENT), WHORL_EXCLUSION, NULL);
    assert_case(gallery, "ann, confirmed");
    const whorl_comparison rival = with(BOB, LATENT);
    assert_int_equal(whorl_decision_record(gallery, &rival,
                                           &(whorl_finding){.conclusion = WHORL_IDENTIFICATION},
                                           &(int64_t){0}, NULL),
                     WHORL_ERR_CONFLICT);
    assert_ok(verify(gallery, "C", first, WHORL_INCONCLUSIVE));
    assert_case(gallery, "unsolved, waiting");
    decide(gallery, "D", with(ANN, LATENT), WHORL_INCONCLUSIVE, NULL);

    const int64_t unqueued = decide(gallery, "A", rival, WHORL_IDENTIFICATION, NULL);
    assert_ok(verify(gallery, "B", unqueued, WHORL_IDENTIFICATION));
    assert_case(gallery, "bob, waiting");
    decide(gallery, "A", with(BOB, 0), WHORL_INCONCLUSIVE, NULL);
    assert_case(gallery, "bob, waiting");
    decide(gallery, "A", rival, WHORL_INCONCLUSIVE, NULL);
    assert_case(gallery, "unsolved, waiting");
    assert_int_equal(verify(gallery, "C", unqueued, WHORL_IDENTIFICATION), WHORL_ERR_CONFLICT);
    whorl_gallery_close(gallery);
}

static void a_verified_exclusion_of_a_hits_own_print_closes_it(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    decide(gallery, "A", with(ANNS_OTHER_FINGER, LATENT), WHORL_EXCLUSION, NULL);
    assert_case(gallery, "unsolved, waiting");
    const int64_t made = decide(gallery, "A", with(ANN, LATENT), WHORL_EXCLUSION, NULL);
    assert_case(gallery, "unsolved, waiting");
    assert_int_equal(decide(gallery, "B", with(ANN, LATENT), WHORL_EXCLUSION, NULL), made);
    assert_case(gallery, "unsolved, excluded");
    assert_ok(verify(gallery, "C", made, WHORL_IDENTIFICATION));
    assert_case(gallery, "unsolved, waiting");
    whorl_gallery_close(gallery);
}

static void a_decision_on_the_file_solves_and_cancels_nothing(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    decide(gallery, "A", with(ANN, 0), WHORL_INCONCLUSIVE, NULL);
    decide(gallery, "A", with(ANN, 0), WHORL_IDENTIFICATION, NULL);
    decide(gallery, "B", with(ANN, 0), WHORL_IDENTIFICATION, NULL);
    decide(gallery, "A", with(ANN, 0), WHORL_EXCLUSION, NULL);
    assert_case(gallery, "unsolved, waiting");
    assert_string_equal(decisions(gallery).text,
                        "ann unverified A:inconclusive: superseded\n"
                        "ann verified A:identification: B:identification:\n"
                        "ann unverified A:exclusion:\n");
    whorl_gallery_close(gallery);
}

static uint64_t faults(whorl_gallery *gallery)
{
    whorl_upkeep_totals totals;
    assert_ok(whorl_gallery_check(gallery, NULL, &totals, NULL));
    return totals.faults;
}

static void notes_go_with_the_person_or_the_latent(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    const int64_t made = decide(gallery, "A", with(ANN, 0), WHORL_INCONCLUSIVE, "Ann's");
    assert_ok(verify(gallery, "B", made, WHORL_INCONCLUSIVE));
    decide(gallery, "A", with(BOB, 0), WHORL_INCONCLUSIVE, "two\nlines");
    decide(gallery, "A", with(BOB, LATENT), WHORL_EXCLUSION, "on the glass");
    assert_ok(whorl_gallery_remove(gallery, "ann", WHORL_ALL_RECORDS, &(whorl_removal){0}, NULL));
    assert_non_null(strstr(decisions(gallery).text, "bob unverified A:inconclusive:two\nlines\n"));
    assert_ok(whorl_latent_remove(gallery, LATENT, NULL));
    assert_string_equal(decisions(gallery).text,
                        "(erased) verified A:inconclusive:(erased) B:inconclusive:(erased)\n"
                        "bob unverified A:inconclusive:(erased)\n"
                        "bob unverified A:exclusion:(erased)\n");
    assert_int_equal(faults(gallery), 0);
    whorl_gallery_close(gallery);
}

static void a_check_finds_rows_that_differ_from_the_log(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    const char *const edits[] = {
        "UPDATE decisions SET note = 'other' WHERE number = 1",
        "UPDATE decisions SET conclusion = 1 WHERE number = 2",
        "UPDATE decisions SET examiner = 'a' WHERE number = 3",
        "DELETE FROM decisions WHERE number = 4",
        "UPDATE decisions SET mark = 1 WHERE number = 5",
        "UPDATE decisions SET settles = 1 WHERE number = 6",
    };
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        decide(gallery, "A", with(BOB, 0), WHORL_EXCLUSION, "note");
        assert_int_equal(faults(gallery), i);
        tamper_with_gallery(*state, edits[i]);
        assert_int_equal(faults(gallery), i + 1);
    }
    whorl_gallery_close(gallery);
}

static void a_refused_decision_leaves_nothing(void **state)
{
    whorl_gallery *gallery = open_case(*state);
    static char long_note[WHORL_MAX_NOTE + 2];
    memset(long_note, 'x', WHORL_MAX_NOTE + 1);
    whorl_comparison other_file = with(ANN, LATENT), other_mark = other_file;
    other_file.probe.hex[0] = other_file.probe.hex[0] == '0' ? '1' : '0';
    other_mark.probe_print = 2;
    const struct {
        whorl_comparison compared;
        whorl_finding finding;
        whorl_status status;
    } refusals[] = {
        {with(ANN, 0), {0}, WHORL_ERR_ARGUMENT},
        {with(ANN, 0), {.conclusion = WHORL_EXCLUSION, .note = long_note}, WHORL_ERR_LIMIT},
        {with(ANN, 0), {.conclusion = WHORL_EXCLUSION, .note = "\x1b[2J"}, WHORL_ERR_ARGUMENT},
        {with(ANN, 0), {.conclusion = WHORL_EXCLUSION, .note = "\xff"}, WHORL_ERR_ARGUMENT},
        {with(99, 0), {.conclusion = WHORL_EXCLUSION}, WHORL_ERR_NOT_FOUND},
        {with(ANN, 99), {.conclusion = WHORL_EXCLUSION}, WHORL_ERR_NOT_FOUND},
        {other_file, {.conclusion = WHORL_EXCLUSION}, WHORL_ERR_ARGUMENT},
        {other_mark, {.conclusion = WHORL_EXCLUSION}, WHORL_ERR_ARGUMENT},
        {{.probe = {"ann"}, .print = ANN}, {.conclusion = WHORL_EXCLUSION}, WHORL_ERR_ARGUMENT},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        assert_int_equal(whorl_decision_record(gallery, &refusals[i].compared, &refusals[i].finding,
                                               &(int64_t){0}, NULL),
                         refusals[i].status);
    assert_string_equal(decisions(gallery).text, "");
    assert_case(gallery, "unsolved, waiting");
    whorl_gallery_close(gallery);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_verifier_is_another_examiner),
        scratch_test(an_author_whose_name_is_not_utf8_cannot_verify),
        scratch_test(only_a_verified_identification_solves_a_latent),
        scratch_test(a_verified_exclusion_of_a_hits_own_print_closes_it),
        scratch_test(a_decision_on_the_file_solves_and_cancels_nothing),
        scratch_test(notes_go_with_the_person_or_the_latent),
        scratch_test(a_check_finds_rows_that_differ_from_the_log),
        scratch_test(a_refused_decision_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
