#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "support/templates.h"

enum {
    PRINTS = 2500, /* enough for a short list to be drawn */
    MINUTIAE = 30,
    MATE = 1234,
};

typedef struct fixture {
    whorl_index *index;
    whorl_probe *probe;
} fixture;

/* Strangers, and the mate under several names. */
static fixture make_fixture(size_t batch)
{
    static whorl_index_entry entries[PRINTS];
    static char ids[PRINTS][8];
    for (int i = 0; i < PRINTS; i++) {
        snprintf(ids[i], sizeof ids[i], "%d", i);
        entries[i] =
            (whorl_index_entry){ids[i], i % 100 ? "known" : "staff", 1 + i % 10, i,
                                synthetic_print(i < 4 ? MATE : (uint64_t)i + MATE, MINUTIAE)};
    }
    entries[0].id = entries[1].id = "zed";
    entries[0].position = entries[1].position;
    entries[2].id = entries[3].id = "amy";

    fixture made;
    assert_ok(whorl_index_create(&made.index, NULL));
    for (size_t first = 0; first < PRINTS; first += batch)
        assert_ok(whorl_index_add(made.index, entries + first, wh_min_size(batch, PRINTS - first),
                                  0, NULL));
    for (int i = 0; i < PRINTS; i++)
        whorl_template_free((whorl_template *)entries[i].features);
    whorl_template *markup = synthetic_markup(MATE, MINUTIAE, 18);
    made.probe = probe_of(markup);
    whorl_template_free(markup);
    return made;
}

static void release(fixture *used)
{
    whorl_probe_free(used->probe);
    whorl_index_free(used->index);
}

/* The candidates as text: "id/position#key " each. */
static test_path search(const fixture *on, whorl_device device, whorl_search_options options)
{
    whorl_searcher *searcher;
    whorl_candidates *candidates;
    assert_ok(whorl_searcher_create(on->index, &(whorl_searcher_options){.device = device},
                                    &searcher, NULL));
    assert_ok(whorl_search(searcher, on->probe, &options, &candidates, NULL));
    test_path list = {""};
    for (size_t i = 0; i < whorl_candidates_count(candidates); i++) {
        const whorl_candidate *candidate = whorl_candidates_at(candidates, i);
        const size_t length = strlen(list.text);
        snprintf(list.text + length, sizeof list.text - length, "%s/%d#%d ", candidate->id,
                 candidate->position, (int)candidate->key);
    }
    whorl_candidates_free(candidates);
    whorl_searcher_free(searcher);
    return list;
}

static void lists_each_finger_once_and_breaks_ties_by_id(void **state)
{
    (void)state;
    fixture on = make_fixture(PRINTS);
    const char *expected = "amy/3#2 amy/4#3 zed/2#0 ";
    assert_string_equal(search(&on, WHORL_DEVICE_CPU, (whorl_search_options){.top = 3}).text,
                        expected);
    assert_string_equal(
        search(&on, WHORL_DEVICE_CPU, (whorl_search_options){.top = 3, .exhaustive = true}).text,
        expected);
    release(&on);
}

static void filters_before_it_cuts(void **state)
{
    (void)state;
    fixture on = make_fixture(PRINTS);
    const whorl_search_options staff = {.top = 100, .collection = "staff"};
    const test_path list = search(&on, WHORL_DEVICE_CPU, staff);
    size_t count = 0;
    for (const char *mark = list.text; (mark = strchr(mark + 1, '#'));)
        count++;
    assert_int_equal(count, PRINTS / 100);
    const whorl_search_options ring = {.top = 1, .positions = (int[]){4, 9}, .position_count = 2};
    assert_string_equal(search(&on, WHORL_DEVICE_CPU, ring).text, "amy/4#3 ");
    assert_string_equal(
        search(&on, WHORL_DEVICE_CPU, (whorl_search_options){.collection = "none"}).text, "");
    release(&on);
}

static void compare_with_one_thread(whorl_device device)
{
    fixture whole = make_fixture(PRINTS);
    fixture pieces = make_fixture(37);
    assert_string_equal(search(&whole, WHORL_DEVICE_CPU, (whorl_search_options){.threads = 1}).text,
                        search(&pieces, device, (whorl_search_options){.threads = 3}).text);
    release(&pieces);
    release(&whole);
}

static void does_not_depend_on_threads_or_batches(void **state)
{
    (void)state;
    compare_with_one_thread(WHORL_DEVICE_CPU);
}

static void does_not_depend_on_the_device(void **state)
{
    (void)state;
    if (whorl_device_check(WHORL_DEVICE_CUDA, NULL) != WHORL_OK)
        skip();
    compare_with_one_thread(WHORL_DEVICE_CUDA);
}

static bool refuse_to_go_on(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    return false;
}

static void can_be_cancelled_and_never_leaves_cuda_silently(void **state)
{
    (void)state;
    fixture on = make_fixture(PRINTS);
    whorl_searcher *searcher;
    const whorl_searcher_options no_room = {.device = WHORL_DEVICE_CUDA, .gpu_memory = 1};
    assert_int_equal(whorl_searcher_create(on.index, &no_room, &searcher, NULL), WHORL_ERR_DEVICE);

    whorl_candidates *candidates;
    const whorl_search_options options = {.progress = {refuse_to_go_on, NULL}};
    assert_ok(whorl_searcher_create(on.index, NULL, &searcher, NULL));
    assert_int_equal(whorl_search(searcher, on.probe, &options, &candidates, NULL),
                     WHORL_ERR_CANCELLED);
    assert_null(candidates);
    whorl_searcher_free(searcher);
    release(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_each_finger_once_and_breaks_ties_by_id),
        cmocka_unit_test(filters_before_it_cuts),
        cmocka_unit_test(does_not_depend_on_threads_or_batches),
        cmocka_unit_test(does_not_depend_on_the_device),
        cmocka_unit_test(can_be_cancelled_and_never_leaves_cuda_silently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
