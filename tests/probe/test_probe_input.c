#include <string.h>

#include "support/galleries.h"

static test_path write_probe(const char *folder, uint64_t seed)
{
    const test_path path = path_join(folder, "probe.wht");
    whorl_template *features = scattered_template(seed);
    assert_ok(whorl_write_template(features, path.text, NULL, NULL));
    whorl_template_free(features);
    return path;
}

static whorl_gallery *gallery_of_two(const char *folder)
{
    whorl_gallery *gallery = scratch_gallery(folder);
    add_scattered(gallery, (whorl_record){.id = "ann"}, 1, WHORL_TAKEN_REFUSE);
    add_scattered(gallery, (whorl_record){.id = "ben"}, 2, WHORL_TAKEN_REFUSE);
    return gallery;
}

static uint64_t count_entries(whorl_gallery *gallery)
{
    whorl_audit *log;
    whorl_audit_summary summary;
    assert_ok(whorl_audit_open(gallery, NULL, WHORL_AUDIT_READ, &log, NULL));
    assert_ok(whorl_audit_read(log, NULL, &summary, NULL));
    whorl_audit_close(log);
    return summary.entries;
}

static void a_file_is_searched_and_logged_without_options(void **state)
{
    whorl_gallery *gallery = gallery_of_two(*state);
    const test_path path = write_probe(*state, 2);
    const uint64_t before = count_entries(gallery);
    whorl_probe_input probe;
    whorl_search_result found;
    assert_ok(whorl_probe_input_read(path.text, NULL, &probe, NULL));
    assert_ok(whorl_search_gallery(gallery, &probe, NULL, &found, NULL));

    const whorl_candidate *best = whorl_candidates_at(found.candidates, 0);
    assert_string_equal(best->id, "ben");
    assert_true(best->fpir <= WHORL_DEFAULT_FPIR);
    assert_int_equal(whorl_template_describe(found.prints[0]).minutia_count,
                     whorl_template_describe(probe.features).minutia_count);
    assert_int_equal(found.gallery_prints, 2);
    assert_int_equal(count_entries(gallery), before + 1);
    whorl_search_result_free(&found);
    whorl_probe_input_free(&probe);
    whorl_gallery_close(gallery);
}

static void only_a_named_log_must_work(void **state)
{
    whorl_gallery *gallery = gallery_of_two(*state);
    const test_path path = write_probe(*state, 1), log = path_join(*state, "gallery/audit.sqlite");
    write_text_file(log.text, "This is no database, and it is long enough to be seen as none.");
    whorl_probe_input probe;
    whorl_search_result found;
    assert_ok(whorl_probe_input_read(path.text, NULL, &probe, NULL));

    assert_ok(whorl_search_gallery(gallery, &probe, NULL, &found, NULL));
    assert_int_not_equal(found.log_failure.status, WHORL_OK);
    whorl_search_result_free(&found);

    const whorl_gallery_search_options named = {.audit_log = log.text};
    assert_int_not_equal(whorl_search_gallery(gallery, &probe, &named, &found, NULL), WHORL_OK);
    whorl_search_result_free(&found);
    whorl_probe_input_free(&probe);
    whorl_gallery_close(gallery);
}

typedef struct eraser {
    whorl_gallery *gallery;
    bool done;
} eraser;

/* The last report comes when the list is made, and before its templates are read. */
static bool erase_at_the_end(void *user, uint64_t done, uint64_t total)
{
    eraser *once = user;
    whorl_removal removal;
    if (!once->done && total > 0 && done == total)
        once->done = !whorl_gallery_remove(once->gallery, "ben", WHORL_ALL_RECORDS, &removal, NULL);
    return true;
}

static void a_candidate_erased_meanwhile_gives_way_to_the_next(void **state)
{
    eraser once = {.gallery = gallery_of_two(*state)};
    const test_path path = write_probe(*state, 2);
    whorl_probe_input probe;
    whorl_search_result found;
    const whorl_gallery_search_options options = {
        .search = {.top = 1, .progress = {erase_at_the_end, &once}}};
    assert_ok(whorl_probe_input_read(path.text, NULL, &probe, NULL));
    assert_ok(whorl_search_gallery(once.gallery, &probe, &options, &found, NULL));
    assert_true(once.done);
    assert_string_equal(whorl_candidates_at(found.candidates, 0)->id, "ann");
    whorl_search_result_free(&found);
    whorl_probe_input_free(&probe);
    whorl_gallery_close(once.gallery);
}

static void a_print_that_the_file_lacks_may_be_meant_for_the_other(void **state)
{
    const test_path path = write_probe(*state, 1);
    const whorl_overrides third = {.print = 3, .print_option = "--print"};
    whorl_probe_input probe;
    whorl_error error;
    assert_int_equal(whorl_probe_input_read(path.text, &third, &probe, &error), WHORL_ERR_ARGUMENT);
    assert_non_null(
        strstr(error.message, "probe.wht: holds only one print, so --print cannot be 3"));
    whorl_probe_input_free(&probe);

    const whorl_overrides second = whorl_overrides_for_second(&third);
    assert_ok(whorl_probe_input_read(path.text, &second, &probe, NULL));
    assert_int_equal(probe.number, 1);
    whorl_probe_input_free(&probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_is_searched_and_logged_without_options),
        scratch_test(only_a_named_log_must_work),
        scratch_test(a_candidate_erased_meanwhile_gives_way_to_the_next),
        scratch_test(a_print_that_the_file_lacks_may_be_meant_for_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
