#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "gallery/extent.h"
#include "os/durable.h"
#include "support/galleries.h"

enum {
    ANN = 1, /* the people's prints, and their seeds */
    BOB = 2,
    NON_MATE = 9,
    SIDE = 300,
    A = 0, /* where the card's marks begin */
    B = 400,
    C = 800,
};

static const char CARD[] = "a lift card";

typedef struct area {
    whorl_point corners[4];
} area;

static area box(double left, double top, double width, double height)
{
    return (area){
        {{left, top}, {left + width, top}, {left + width, top + height}, {left, top + height}}};
}

static area at(double left)
{
    return box(left, 0, SIDE, SIDE);
}

static whorl_extent extent_of(const area *drawn)
{
    return (whorl_extent){.region = {drawn->corners, 4}};
}

static whorl_sha256 card(void)
{
    whorl_sha256 digest;
    assert_ok(whorl_sha256_of(CARD, sizeof CARD, &digest, NULL));
    return digest;
}

static whorl_gallery *open_office(const char *folder)
{
    whorl_gallery *gallery = scratch_gallery(folder);
    add_scattered(gallery, (whorl_record){.id = "ann"}, ANN, WHORL_TAKEN_REFUSE);
    add_scattered(gallery, (whorl_record){.id = "bob"}, BOB, WHORL_TAKEN_REFUSE);
    return gallery;
}

typedef struct keeping {
    const char *actor, *name;
    area drawn;
    uint64_t seed;
    int64_t revises;
} keeping;

static whorl_status keep(whorl_gallery *gallery, keeping how, whorl_kept_latent *kept)
{
    assert_ok(whorl_gallery_set_actor(gallery, how.actor, NULL));
    whorl_template *features = scattered_template(how.seed);
    const whorl_latent latent = {.case_id = "case",
                                 .exhibit = "card",
                                 .name = how.name,
                                 .source = {.data = CARD, .size = sizeof CARD},
                                 .markup = {.features = features, .region = {how.drawn.corners, 4}},
                                 .revises = how.revises};
    const whorl_status status =
        whorl_latent_add(gallery, &latent, kept ? kept : &(whorl_kept_latent){0}, NULL);
    whorl_template_free(features);
    return status;
}

static whorl_status conclude(whorl_gallery *gallery, const char *examiner, area drawn,
                             int64_t print, whorl_conclusion conclusion)
{
    assert_ok(whorl_gallery_set_actor(gallery, examiner, NULL));
    const whorl_extent extent = extent_of(&drawn);
    const whorl_comparison compared = {.probe = card(), .print = print, .extent = &extent};
    const whorl_finding finding = {.conclusion = conclusion, .note = examiner};
    return whorl_decision_record(gallery, &compared, &finding, &(int64_t){0}, NULL);
}

static void identify(whorl_gallery *gallery, area drawn, int64_t print)
{
    assert_ok(conclude(gallery, "A", drawn, print, WHORL_IDENTIFICATION));
    assert_ok(conclude(gallery, "B", drawn, print, WHORL_IDENTIFICATION));
}

typedef struct summary {
    char text[512];
} summary;

#define say(all, ...)                                                                              \
    snprintf((all)->text + strlen((all)->text), sizeof(summary) - strlen((all)->text), __VA_ARGS__)

static bool say_decision(void *user, const whorl_decision *decision)
{
    static const char *const BEARINGS[] = {"unknown", "own", "overlaps"};
    if (decision->bearing != WHORL_BEARING_NONE)
        say((summary *)user, "%s %s %s%s%s;", BEARINGS[decision->bearing],
            whorl_conclusion_name(decision->opinion.finding.conclusion),
            whorl_standing_name(decision->standing), decision->superseded ? " superseded" : "",
            decision->opinion.note_erased ? " erased" : "");
    return true;
}

static summary decisions_at(whorl_gallery *gallery, area drawn)
{
    summary all = {""};
    const whorl_sha256 file = card();
    const whorl_extent extent = extent_of(&drawn);
    const whorl_mark_query place = {.probe = &file, .extent = &extent};
    const whorl_decision_listing listing = {.place = &place, .visit = say_decision, .user = &all};
    assert_ok(whorl_decision_list(gallery, &listing, NULL));
    return all;
}

static bool say_latent(void *user, const whorl_stored_latent *latent)
{
    say((summary *)user, "%s %s%s;", latent->name, latent->id ? latent->id : "unsolved",
        latent->standing == WHORL_DISPUTED ? " disputed" : "");
    return true;
}

static summary latents(whorl_gallery *gallery)
{
    summary all = {""};
    assert_ok(whorl_latent_list(gallery, &(whorl_latent_listing){.visit = say_latent, &all}, NULL));
    return all;
}

static void close_sound(whorl_gallery *gallery)
{
    whorl_upkeep_totals totals;
    assert_ok(whorl_gallery_check(gallery, NULL, &totals, NULL));
    assert_int_equal(totals.faults, 0);
    whorl_gallery_close(gallery);
}

static void overlap_goes_by_the_share_of_each_region(void **state)
{
    (void)state;
    wh_random random = wh_random_stream(1, 0);
    for (int trial = 0; trial < 300; trial++) {
        const double width = 50 + wh_random_below(&random, 400), height = 300;
        const double other = 50 + wh_random_below(&random, 400);
        const double shift = wh_random_below(&random, 200);
        const area first = box(0, 0, width, height), second = box(shift, 0, other, height);
        const whorl_extent a = extent_of(&first), b = extent_of(&second);
        const double shared = fmax(fmin(width, shift + other) - shift, 0);
        const double least = shared / fmax(width, other), most = shared / fmin(width, other);
        if (fabs(least - 0.7) < 0.02 || fabs(most - 0.5) < 0.02)
            continue;
        const whorl_overlap otherwise = most > 0.5 ? WHORL_OVERLAP_PARTIAL : WHORL_OVERLAP_NONE;
        assert_int_equal(wh_extent_overlap(&a, &b), least > 0.7 ? WHORL_OVERLAP_SAME : otherwise);
        assert_int_equal(wh_extent_overlap(&a, &b), wh_extent_overlap(&b, &a));
    }
}

static void without_a_region_a_mark_is_where_its_minutiae_are(void **state)
{
    (void)state;
    const whorl_minutia left[] = {{.x = 10, .y = 10}, {.x = 200, .y = 250}};
    const whorl_minutia right[] = {{.x = 410, .y = 10}, {.x = 600, .y = 250}};
    whorl_point boxes[4][WHORL_BOX_CORNERS];
    whorl_template *one = scattered_template(1), *other = scattered_template(2);
    const whorl_extent marked[] = {
        whorl_extent_of(&(whorl_print){.minutiae = left, .minutia_count = 2}, NULL, boxes[0]),
        whorl_extent_of(&(whorl_print){.minutiae = right, .minutia_count = 2}, NULL, boxes[1])};
    const whorl_extent found[] = {whorl_extent_of(&(whorl_print){0}, one, boxes[2]),
                                  whorl_extent_of(&(whorl_print){0}, other, boxes[3])};
    assert_int_equal(wh_extent_overlap(&marked[0], &marked[1]), WHORL_OVERLAP_NONE);
    assert_int_equal(wh_extent_overlap(&found[0], &found[1]), WHORL_OVERLAP_SAME);
    assert_int_equal(wh_extent_overlap(&found[0], &marked[1]), WHORL_OVERLAP_NONE);
    whorl_template_free(one);
    whorl_template_free(other);
}

static void a_decision_stays_on_its_own_mark(void **state)
{
    whorl_gallery *gallery = open_office(*state);
    assert_ok(keep(gallery, (keeping){"A", "C", at(C), .seed = NON_MATE}, NULL));
    identify(gallery, at(A), ANN);
    assert_string_equal(latents(gallery).text, "C unsolved;");
    assert_string_equal(decisions_at(gallery, at(C)).text, "");
    assert_ok(conclude(gallery, "A", at(C), ANN, WHORL_EXCLUSION));
    assert_string_equal(decisions_at(gallery, at(A + 20)).text, "own identification verified;");
    assert_string_equal(decisions_at(gallery, at(C)).text, "own exclusion unverified;");
    assert_string_equal(decisions_at(gallery, box(0, 0, C + SIDE, SIDE)).text,
                        "overlaps identification verified;overlaps exclusion unverified;");

    const area elsewhere = at(A);
    const whorl_extent extent = extent_of(&elsewhere);
    const whorl_comparison misnamed = {
        .probe = card(), .latent = 1, .print = BOB, .extent = &extent};
    assert_int_equal(whorl_decision_record(gallery, &misnamed,
                                           &(whorl_finding){.conclusion = WHORL_IDENTIFICATION},
                                           &(int64_t){0}, NULL),
                     WHORL_ERR_CONFLICT);
    assert_int_equal(conclude(gallery, "A", at(A), BOB, WHORL_IDENTIFICATION), WHORL_ERR_CONFLICT);

    assert_ok(keep(gallery, (keeping){"A", "A", at(A + 10), .seed = ANN}, NULL));
    assert_string_equal(latents(gallery).text, "C unsolved;A ann;");
    close_sound(gallery);
}

static void marks_that_lie_alike_are_not_guessed_between(void **state)
{
    whorl_gallery *gallery = open_office(*state);
    assert_ok(keep(gallery, (keeping){"A", "over", at(0), .seed = ANN}, NULL));
    assert_ok(keep(gallery, (keeping){"A", "under", at(30), .seed = BOB}, NULL));
    assert_int_equal(conclude(gallery, "A", at(10), ANN, WHORL_EXCLUSION), WHORL_ERR_CONFLICT);
    identify(gallery, at(30), BOB);
    assert_string_equal(latents(gallery).text, "over unsolved;under bob;");
    assert_string_equal(decisions_at(gallery, at(10)).text, "overlaps identification verified;");
    close_sound(gallery);
}

static void a_revision_cannot_move_to_another_mark(void **state)
{
    whorl_gallery *gallery = open_office(*state);
    const area whole = box(0, 0, C + SIDE, SIDE);
    assert_ok(keep(gallery, (keeping){"A", "lift", whole, .seed = ANN}, NULL));
    whorl_latent_run run;
    assert_ok(whorl_latents_search(gallery, NULL, &run, NULL));
    assert_int_equal(run.waiting_hits, 1);
    assert_ok(keep(gallery, (keeping){"A", "lift", at(C), .seed = NON_MATE}, NULL));
    assert_ok(whorl_latents_search(gallery, NULL, &run, NULL));
    assert_int_equal(run.waiting_hits, 0);

    const keeping moved = {"A", "lift", at(B), .seed = BOB};
    assert_int_equal(keep(gallery, moved, NULL), WHORL_ERR_CONFLICT);
    assert_ok(keep(gallery, (keeping){"A", "lift", whole, .seed = ANN}, NULL));
    assert_int_equal(keep(gallery, moved, NULL), WHORL_ERR_CONFLICT);

    assert_ok(conclude(gallery, "A", whole, ANN, WHORL_IDENTIFICATION));
    assert_int_equal(keep(gallery, (keeping){"A", "lift", at(C), .seed = NON_MATE}, NULL),
                     WHORL_ERR_CONFLICT);
    assert_ok(keep(gallery, (keeping){"A", "lift", box(20, 0, C + SIDE, SIDE), .seed = ANN}, NULL));
    close_sound(gallery);
}

static bool say_revision(void *user, const whorl_revision *each)
{
    say((summary *)user, "%d %s;", each->revision, each->author);
    return true;
}

static void saving_over_a_newer_revision_is_a_conflict(void **state)
{
    whorl_gallery *gallery = open_office(*state);
    const struct {
        keeping how;
        whorl_status status;
    } saves[] = {
        {{"A", "m", at(0), 1, 1}, WHORL_ERR_NOT_FOUND},
        {{"A", "m", at(0), 1, WHORL_NO_REVISION}, WHORL_OK},
        {{"A", "m", at(0), 2, WHORL_NO_REVISION}, WHORL_ERR_CONFLICT},
        {{"A", "m", at(0), 2, 1}, WHORL_OK},
        {{"B", "m", at(0), 3, 1}, WHORL_ERR_CONFLICT},
        {{"A", "m", at(0), 3, 1}, WHORL_ERR_CONFLICT},
        {{"B", "m", at(0), 3, 0}, WHORL_ERR_CONFLICT},
        {{"B", "m", at(0), 2, 1}, WHORL_OK}, /* it is the newest markup already */
        {{"B", "m", at(0), 3, 2}, WHORL_OK},
        {{"B", "m", at(0), 4, 0}, WHORL_OK},
    };
    for (size_t i = 0; i < WH_COUNT(saves); i++)
        assert_int_equal(keep(gallery, saves[i].how, NULL), saves[i].status);
    summary all = {""};
    assert_ok(whorl_latent_revisions(gallery, 1, say_revision, &all, NULL));
    assert_string_equal(all.text, "1 A;2 A;3 B;4 B;");
    assert_int_equal(whorl_latent_revisions(gallery, 2, say_revision, &all, NULL),
                     WHORL_ERR_NOT_FOUND);
    close_sound(gallery);
}

static void only_a_third_examiner_ends_a_dispute(void **state)
{
    whorl_gallery *gallery = open_office(*state);
    const int64_t other_print = 3;
    add_scattered(gallery, (whorl_record){.id = "ann"}, other_print, WHORL_TAKEN_ADD);
    assert_ok(keep(gallery, (keeping){"A", "A", at(A), .seed = ANN}, NULL));
    assert_ok(conclude(gallery, "A", at(A), ANN, WHORL_IDENTIFICATION));
    assert_ok(conclude(gallery, "B", at(A), ANN, WHORL_INCONCLUSIVE));

    const area tighter = box(50, 50, 150, 150);
    const whorl_status evasions[] = {
        conclude(gallery, "A", at(A), ANN, WHORL_IDENTIFICATION),
        conclude(gallery, " a.", at(A), ANN, WHORL_EXCLUSION),
        conclude(gallery, "B", at(A), ANN, WHORL_IDENTIFICATION),
        conclude(gallery, "A", at(A), other_print, WHORL_IDENTIFICATION),
        conclude(gallery, "A", tighter, ANN, WHORL_IDENTIFICATION),
        whorl_decision_record(gallery, &(whorl_comparison){.probe = card(), .print = ANN},
                              &(whorl_finding){.conclusion = WHORL_IDENTIFICATION}, &(int64_t){0},
                              NULL),
        whorl_latent_solve(gallery, 1, "ann", NULL),
    };
    for (size_t i = 0; i < WH_COUNT(evasions); i++)
        assert_int_equal(evasions[i], WHORL_ERR_CONFLICT);
    identify(gallery, at(B), ANN);
    assert_string_equal(latents(gallery).text, "A unsolved disputed;");

    assert_ok(conclude(gallery, "C", at(A), ANN, WHORL_IDENTIFICATION));
    assert_string_equal(decisions_at(gallery, at(A)).text,
                        "own identification disputed superseded;own identification verified;");
    assert_string_equal(latents(gallery).text, "A ann;");
    assert_int_equal(conclude(gallery, "B", at(A), ANN, WHORL_EXCLUSION), WHORL_ERR_CONFLICT);

    assert_ok(conclude(gallery, "D", at(A), ANN, WHORL_EXCLUSION));
    assert_int_equal(conclude(gallery, "A", at(A), ANN, WHORL_IDENTIFICATION), WHORL_ERR_CONFLICT);
    assert_ok(conclude(gallery, "E", at(A), ANN, WHORL_INCONCLUSIVE));
    assert_non_null(strstr(decisions_at(gallery, at(A)).text, "own inconclusive unverified;"));
    assert_string_equal(latents(gallery).text, "A unsolved;");
    close_sound(gallery);
}

static void a_dispute_can_be_settled_after_its_person_is_erased(void **state)
{
    whorl_gallery *gallery = open_office(*state);
    assert_ok(keep(gallery, (keeping){"A", "A", at(A), .seed = ANN}, NULL));
    identify(gallery, at(A), ANN);
    assert_ok(conclude(gallery, "B", at(A), ANN, WHORL_EXCLUSION));
    assert_ok(whorl_gallery_remove(gallery, "ann", WHORL_ALL_RECORDS, &(whorl_removal){0}, NULL));
    identify(gallery, at(A), BOB);
    assert_string_equal(latents(gallery).text, "A unsolved disputed;");

    int64_t number;
    const whorl_finding finding = {.conclusion = WHORL_EXCLUSION};
    assert_int_equal(whorl_decision_settle(gallery, 1, &finding, &number, NULL),
                     WHORL_ERR_CONFLICT);
    assert_ok(whorl_gallery_set_actor(gallery, "C", NULL));
    assert_int_equal(whorl_decision_settle(gallery, 4, &finding, &number, NULL),
                     WHORL_ERR_CONFLICT);
    assert_ok(whorl_decision_settle(gallery, 1, &finding, &number, NULL));
    assert_string_equal(latents(gallery).text, "A bob;");
    close_sound(gallery);
}

static void erasing_a_latent_spares_only_other_marks_notes(void **state)
{
    whorl_gallery *gallery = open_office(*state);
    const area within = box(C, 0, 100, 100);
    assert_ok(conclude(gallery, "A", at(A), ANN, WHORL_INCONCLUSIVE));
    assert_ok(conclude(gallery, "A", within, ANN, WHORL_EXCLUSION));
    whorl_kept_latent kept;
    assert_ok(keep(gallery, (keeping){"A", "C", at(C), .seed = NON_MATE}, &kept));
    assert_ok(conclude(gallery, "A", at(C), BOB, WHORL_IDENTIFICATION));
    assert_ok(whorl_latent_remove(gallery, kept.number, NULL));
    assert_string_equal(decisions_at(gallery, at(A)).text, "own inconclusive unverified;");
    assert_string_equal(decisions_at(gallery, at(C)).text,
                        "overlaps exclusion unverified erased;"
                        "overlaps identification unverified erased;");
    close_sound(gallery);
}

static void copy_old_gallery(const char *folder)
{
    const test_path from = path_join(TESTS_FOLDER, "gallery/version-2-marks/gallery");
    const test_path to = path_join(folder, "gallery");
    assert_ok(wh_folder_create_private(to.text, NULL));
    const char *const names[] = {"gallery.sqlite", "audit.sqlite"};
    for (size_t i = 0; i < WH_COUNT(names); i++) {
        whorl_bytes bytes;
        assert_ok(whorl_load_file(path_join(from.text, names[i]).text, &bytes, NULL));
        assert_ok(whorl_save_file(path_join(to.text, names[i]).text, &bytes, NULL));
        whorl_bytes_free(&bytes);
    }
}

static void a_reader_of_an_old_gallery_follows_changes_and_the_upgrade(void **state)
{
    copy_old_gallery(*state);
    whorl_gallery *reader;
    assert_ok(
        whorl_gallery_open(path_join(*state, "gallery").text, WHORL_GALLERY_READ, &reader, NULL));
    assert_non_null(strstr(latents(reader).text, "C unsolved;B bob;"));
    assert_int_not_equal(whorl_latent_reopen(reader, 2, NULL), WHORL_OK);
    tamper_with_gallery(*state, "UPDATE latents SET name = 'renamed' WHERE number = 1");
    assert_non_null(strstr(latents(reader).text, "renamed unsolved;B bob;"));

    whorl_gallery *writer = scratch_gallery(*state);
    assert_ok(whorl_latent_reopen(writer, 2, NULL));
    assert_non_null(strstr(latents(reader).text, "renamed unsolved;B unsolved;"));
    whorl_gallery_close(writer);
    whorl_gallery_close(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_goes_by_the_share_of_each_region),
        cmocka_unit_test(without_a_region_a_mark_is_where_its_minutiae_are),
        scratch_test(a_decision_stays_on_its_own_mark),
        scratch_test(marks_that_lie_alike_are_not_guessed_between),
        scratch_test(a_revision_cannot_move_to_another_mark),
        scratch_test(saving_over_a_newer_revision_is_a_conflict),
        scratch_test(only_a_third_examiner_ends_a_dispute),
        scratch_test(a_dispute_can_be_settled_after_its_person_is_erased),
        scratch_test(erasing_a_latent_spares_only_other_marks_notes),
        scratch_test(a_reader_of_an_old_gallery_follows_changes_and_the_upgrade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
