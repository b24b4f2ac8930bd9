/* A resident follows its gallery's changes. */
#include "support/residents.h"

#include <stdio.h>
#include <string.h>

#include "gallery/index/part.h"
#include "os/durable.h"
#include "os/folder.h"
#include "search/shortlist_size.h"
#include "support/templates.h"

enum {
    WEAK = 12,    /* minutiae of a mark */
    FINGERS = 40, /* few, so that people share them and scores tie */
    PEOPLE = 60,
    STEPS = 24,
    CROWD = 400, /* more than a strong mark's short list */
};

static whorl_status erase(const fixture *on, const char *id)
{
    return whorl_gallery_remove(on->gallery, id, WHORL_ALL_RECORDS, &(whorl_removal){0}, NULL);
}

/* The next print is then numbered just short of a new part. */
static void skip_to_end_of_part(const fixture *on)
{
    char sql[128];
    snprintf(sql, sizeof sql, "UPDATE sqlite_sequence SET seq = (seq | %d) - 2 + %d",
             WH_PART_PRINTS - 1, WH_PART_PRINTS);
    tamper_with_gallery(on->folder, sql);
}

static void change_at_random(const fixture *on, wh_random *random)
{
    char id[16];
    snprintf(id, sizeof id, "p%05d", (int)wh_random_below(random, PEOPLE));
    const whorl_record record = {.id = id,
                                 .collection = wh_random_below(random, 3) ? NULL : "staff"};
    const uint64_t finger = wh_random_below(random, FINGERS);
    const int position = (int)wh_random_below(random, 3);
    switch (wh_random_below(random, 8)) {
    case 0:
    case 1:
        erase(on, id);
        break;
    case 2:
        enrol(on, record, finger, position, WHORL_TAKEN_REPLACE);
        break;
    case 3: /* as moving a person does */
        tamper_with_gallery(on->folder, "UPDATE people SET collection = iif(collection = 'staff',"
                                        " 'known', 'staff') WHERE id LIKE 'p000_7'");
        break;
    case 4: /* as re-extraction does */
        tamper_with_gallery(on->folder,
                            "UPDATE prints SET template = (SELECT template FROM prints ORDER BY"
                            " number DESC) WHERE number IN (SELECT max(number) - 2 FROM prints"
                            " UNION SELECT min(number) FROM prints)");
        break;
    default:
        enrol(on, record, finger, position, WHORL_TAKEN_ADD);
    }
}

static void compare_at_random(const fixture *on, wh_random *random)
{
    whorl_probe *probe = mark_of(wh_random_below(random, FINGERS), STRONG);
    whorl_probe *other = mark_of(wh_random_below(random, FINGERS), STRONG);
    const whorl_query query = {.probe = probe,
                               .reversed = wh_random_below(random, 6) ? NULL : other};
    const whorl_search_options options = {
        .top = 1 + wh_random_below(random, 30),
        .exhaustive = wh_random_below(random, 6) == 0,
        .collection = wh_random_below(random, 3) ? NULL : "staff",
        .positions = (const int[]){2},
        .position_count = wh_random_below(random, 3) == 0,
    };
    compare(on, &query, 1, options);
    if (wh_random_below(random, 3) == 0)
        compare(on, (whorl_query[]){{.probe = probe}, {.probe = other}}, 2, options);
    whorl_probe_free(probe);
    whorl_probe_free(other);

    whorl_template *embedded = print_of(FIRST_EMBEDDED + wh_random_below(random, EMBEDDED_FINGERS));
    probe = probe_of(embedded);
    compare(on, &(whorl_query){.probe = probe}, 1, options);
    whorl_probe_free(probe);
    whorl_template_free(embedded);
}

static void answers_as_a_fresh_index_after_any_changes(void **state)
{
    fixture *on = begin(state);
    wh_random random = wh_random_stream(9, 0);
    add_crowd(on->gallery, 0, CROWD);
    skip_to_end_of_part(on);
    for (int i = 0; i < STEPS; i++)
        change_at_random(on, &random);
    open_resident(on);
    for (int step = 0; step < STEPS; step++) {
        if (step % 8 == 1)
            skip_to_end_of_part(on);
        for (int left = 1 + (int)wh_random_below(&random, 4); left > 0; left--)
            change_at_random(on, &random);
        compare_at_random(on, &random);
    }
    assert_int_equal(describe(on).loads, 1);
    assert_int_equal(describe(on).prints, gallery_info(on->gallery).prints);
    assert_int_equal(strcmp(describe(on).device, "cpu") == 0,
                     on->options.device == WHORL_DEVICE_CPU);
}

static void starts_empty_and_forgets_whoever_is_removed(void **state)
{
    fixture *on = begin(state);
    open_resident(on);
    assert_false(finds(on, 1, "amy"));
    enrol(on, (whorl_record){.id = "amy"}, 1, 0, WHORL_TAKEN_REFUSE);
    enrol(on, (whorl_record){.id = "bob"}, 2, 0, WHORL_TAKEN_REFUSE);
    assert_true(finds(on, 1, "amy"));
    assert_ok(erase(on, "amy"));
    assert_false(finds(on, 1, "amy"));
    assert_true(finds(on, 2, "bob"));

    /* Catching up writes no part, which a removal would then have to erase. */
    assert_ok(erase(on, "bob"));
    assert_ok(whorl_resident_refresh(on->resident, NULL));
    assert_int_equal(describe(on).prints, 0);
    assert_int_equal(gallery_info(on->gallery).index_bytes, 0);
}

static void follows_more_parts_than_one_transaction_takes(void **state)
{
    fixture *on = begin(state);
    open_resident(on);
    for (size_t i = 0; i < 6; i++) {
        add_crowd(on->gallery, 4 * i, 4);
        skip_to_end_of_part(on);
    }
    assert_false(finds(on, 1, "amy"));
    assert_int_equal(describe(on).loads, 1);
}

#ifdef _WIN32
static whorl_status find_unfinished(void *user, const char *name, whorl_error *error)
{
    (void)user, (void)error;
    return wh_is_unfinished_file(name) ? WHORL_ERR_CONFLICT : WHORL_OK;
}

/* Under Wine it has a name until then. */
static bool maps_deleted_file(const fixture *on)
{
    return wh_folder_list(path_join(on->path.text, "index").text, find_unfinished, NULL, NULL) ==
           WHORL_ERR_CONFLICT;
}
#else
static bool maps_deleted_file(const fixture *on)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    bool found = false;
    for (char line[2 * PATH_MAX]; fgets(line, sizeof line, maps);)
        found |= strstr(line, on->folder) && strstr(line, "(deleted)");
    fclose(maps);
    return found;
}
#endif

static void lets_go_of_an_erased_part(void **state)
{
    fixture *on = begin(state);
    enrol(on, (whorl_record){.id = "amy"}, 1, 0, WHORL_TAKEN_REFUSE);
    enrol(on, (whorl_record){.id = "bob"}, 2, 0, WHORL_TAKEN_REFUSE);
    on->options.erasure_seconds = 0.01;
    open_resident(on);
    assert_ok(erase(on, "amy"));
    assert_true(maps_deleted_file(on));
    await_loads(on, 2);
    assert_false(maps_deleted_file(on));
    assert_false(finds(on, 1, "amy"));
    assert_true(finds(on, 2, "bob"));
}

/* So large a gallery also gives a weak probe a second round. */
static void loads_anew_after_many_changes(void **state)
{
    fixture *on = begin(state);
    open_resident(on);
    add_crowd(on->gallery, 0, 1);
    skip_to_end_of_part(on);
    add_crowd(on->gallery, 1, 10500);
    assert_ok(whorl_resident_refresh(on->resident, NULL));
    assert_int_equal(describe(on).loads, 2);

    whorl_probe *probe = mark_of(1, WEAK);
    assert_true(wh_shortlist_size_for(&(whorl_query){.probe = probe}, WH_BY_SKETCHES,
                                      describe(on).prints, &(whorl_search_options){0})
                    .further.matched > 0);
    whorl_candidates *best;
    assert_ok(whorl_resident_search(on->resident, &(whorl_query){.probe = probe}, NULL, &best, NULL,
                                    NULL));
    assert_ok(erase(on, whorl_candidates_at(best, 0)->id));
    add_crowd(on->gallery, 90000, 600);
    const test_path found =
        compare(on, &(whorl_query){.probe = probe}, 1, (whorl_search_options){0});
    assert_null(strstr(found.text, whorl_candidates_at(best, 0)->id));
    assert_int_equal(describe(on).loads, 2);
    whorl_candidates_free(best);
    whorl_probe_free(probe);

    /* Fewer changes than those have the new snapshot loaded in the background. */
    tamper_with_gallery(on->folder, "DELETE FROM prints WHERE number > 12000");
    await_loads(on, 3);
    assert_false(finds(on, 1, "p9"));
}

static void follows_a_gallery_that_is_put_in_its_place(void **state)
{
    needs_posix("to move a folder whose files are open");
    fixture *on = begin(state);
    enrol(on, (whorl_record){.id = "amy"}, 1, 0, WHORL_TAKEN_REFUSE);
    open_resident(on);
    whorl_gallery_close(on->gallery);
    assert_int_equal(rename(on->path.text, path_join(on->folder, "old").text), 0);
    const whorl_status missing = whorl_resident_refresh(on->resident, NULL);
    on->gallery = scratch_gallery(on->folder);
    assert_int_equal(missing, WHORL_ERR_NOT_FOUND);
    enrol(on, (whorl_record){.id = "bob"}, 1, 0, WHORL_TAKEN_REFUSE);
    assert_true(finds(on, 1, "bob"));
}

static void fails_while_a_print_is_damaged(void **state)
{
    fixture *on = begin(state);
    add_crowd(on->gallery, 0, 3);
    open_resident(on);
    tamper_with_gallery(on->folder, "UPDATE prints SET template = x'00' WHERE number = 2");
    for (int i = 0; i < 2; i++) {
        whorl_error error;
        assert_int_equal(whorl_resident_refresh(on->resident, &error), WHORL_ERR_DAMAGED);
        assert_non_null(strstr(error.message, "p00001"));
    }
    assert_ok(erase(on, "p00001"));
    assert_true(finds(on, 1, "p00002"));
}

/* A pattern may pick the tests. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        EVERYWHERE(answers_as_a_fresh_index_after_any_changes),
        EVERYWHERE(starts_empty_and_forgets_whoever_is_removed),
        EVERYWHERE(follows_more_parts_than_one_transaction_takes),
        EVERYWHERE(lets_go_of_an_erased_part),
        EVERYWHERE(loads_anew_after_many_changes),
        EVERYWHERE(follows_a_gallery_that_is_put_in_its_place),
        EVERYWHERE(fails_while_a_print_is_damaged),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
