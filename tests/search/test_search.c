#include "support/gpu.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "base/numeric.h"
#include "search/scheduler.h"
#include "support/templates.h"

enum {
    PRINTS = 2500, /* enough for a short list to be drawn */
    MINUTIAE = 30,
    MATE = 1234,
    MAX_BATCH = 19, /* more than one pass over the index takes */
};

typedef struct fixture {
    whorl_index *index;
    whorl_probe *probe;
} fixture;

/* Non-mates, and the mate under several names. */
static fixture make_fixture(size_t batch)
{
    static whorl_index_entry entries[PRINTS];
    static char ids[PRINTS][16];
    for (int i = 0; i < PRINTS; i++) {
        snprintf(ids[i], sizeof ids[i], "%d", i);
        entries[i] = (whorl_index_entry){
            .id = ids[i],
            .collection = i % 100 ? "known" : "staff",
            .position = 1 + i % 10,
            .key = i,
            .features = synthetic_print(i < 4 ? MATE : (uint64_t)i + MATE, MINUTIAE)};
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

/* Turns the candidates into text: "id/position#key " each. */
static test_path spell(whorl_candidates *candidates)
{
    test_path list = {""};
    for (size_t i = 0; i < whorl_candidates_count(candidates); i++) {
        const whorl_candidate *candidate = whorl_candidates_at(candidates, i);
        const size_t length = strlen(list.text);
        snprintf(list.text + length, sizeof list.text - length, "%s/%d#%d ", candidate->id,
                 candidate->position, (int)candidate->key);
    }
    whorl_candidates_free(candidates);
    return list;
}

static test_path search(const fixture *on, whorl_device device, whorl_search_options options)
{
    whorl_searcher *searcher;
    whorl_candidates *candidates;
    assert_ok(whorl_searcher_create(on->index, &(whorl_searcher_options){.device = device},
                                    &searcher, NULL));
    assert_ok(whorl_search(searcher, on->probe, &options, &candidates, NULL));
    whorl_searcher_free(searcher);
    return spell(candidates);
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
    require_gpu();
    compare_with_one_thread(WHORL_DEVICE_CUDA);
}

/* A list with room for everyone is sorted whole. */
static void a_short_top_begins_a_full_ranking(void **state)
{
    (void)state;
    fixture on = make_fixture(PRINTS);
    const test_path all = search(&on, WHORL_DEVICE_CPU, (whorl_search_options){.top = PRINTS});
    for (size_t top = 1; top < 100; top *= 7) {
        const test_path some =
            search(&on, WHORL_DEVICE_CPU, (whorl_search_options){.top = top, .exhaustive = true});
        assert_true(strlen(some.text) > top);
        assert_memory_equal(some.text, all.text, strlen(some.text));
    }
    release(&on);
}

/* Two batches at once, against the CPU's searches one by one. */
static void compare_batches(whorl_searcher_options device, size_t count)
{
    fixture on = make_fixture(333);
    whorl_searcher *cpu, *searcher;
    assert_ok(whorl_searcher_create(on.index, &(whorl_searcher_options){.device = WHORL_DEVICE_CPU},
                                    &cpu, NULL));
    assert_ok(whorl_searcher_create(on.index, &device, &searcher, NULL));
    whorl_query queries[MAX_BATCH];
    for (size_t i = 0; i < count; i++) {
        whorl_template *markup = synthetic_markup(MATE + 10 + i, MINUTIAE, 18);
        queries[i] = (whorl_query){.probe = probe_of(markup),
                                   .reversed = i == 1 ? on.probe : NULL,
                                   .position = i % 2 ? (int)i % 10 : 0};
        whorl_template_free(markup);
    }
    const whorl_search_options options = {.top = 5, .threads = 2};
    whorl_candidates *lists[2][MAX_BATCH];
    whorl_status outcomes[2];
#pragma omp parallel for num_threads(2)
    for (int run = 0; run < 2; run++)
        outcomes[run] = whorl_search_batch(searcher, queries, count, &options, lists[run], NULL);
    assert_ok(outcomes[0]);
    assert_ok(outcomes[1]);
    for (size_t i = 0; i < count; i++) {
        whorl_candidates *alone;
        assert_ok(whorl_search_query(cpu, &queries[i], &options, &alone, NULL));
        const test_path expected = spell(alone);
        assert_string_equal(spell(lists[0][i]).text, expected.text);
        assert_string_equal(spell(lists[1][i]).text, expected.text);
        whorl_probe_free((whorl_probe *)queries[i].probe);
    }
    whorl_searcher_free(searcher);
    whorl_searcher_free(cpu);
    release(&on);
}

static void a_batch_gives_the_lists_of_single_searches(void **state)
{
    (void)state;
    compare_batches((whorl_searcher_options){.device = WHORL_DEVICE_CPU}, 3);
}

static void so_does_a_batch_on_the_gpu_resident_or_streamed(void **state)
{
    (void)state;
    require_gpu();
    compare_batches((whorl_searcher_options){.device = WHORL_DEVICE_CUDA, .gpu_memory = 0}, 5);
    compare_batches((whorl_searcher_options){.device = WHORL_DEVICE_CUDA, .gpu_memory = 3 << 20},
                    MAX_BATCH);
}

static bool refuse_to_go_on(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    return false;
}

static bool note_progress(void *user, uint64_t done, uint64_t total)
{
    uint64_t *last = user;
    const bool rising = done > *last && done <= total;
    *last = done;
    return rising;
}

/* The scheduler goes by what the searcher says of itself, so the GPU's plans need no GPU. */
static void every_plan_fills_each_list_once_and_stops_when_told(void **state)
{
    (void)state;
    fixture on = make_fixture(20);
    whorl_searcher *searcher;
    assert_ok(whorl_searcher_create(on.index, NULL, &searcher, NULL));
    whorl_query queries[MAX_BATCH];
    static test_path expected[MAX_BATCH];
    whorl_candidates *lists[MAX_BATCH];
    for (int i = 0; i < MAX_BATCH; i++) {
        queries[i] = (whorl_query){.probe = on.probe, .position = 1 + i % 10};
        assert_ok(whorl_search_query(searcher, &queries[i], NULL, &lists[i], NULL));
        expected[i] = spell(lists[i]);
    }
    const struct {
        bool on_gpu, streamed;
        int threads;
    } cases[] = {{false, false, 1}, {false, false, 3}, {false, false, 4},
                 {true, false, 3},  {true, false, 6},  {true, true, 2}};
    for (size_t k = 0; k < WH_COUNT(cases); k++) {
        searcher->on_gpu = cases[k].on_gpu;
        searcher->backend.streamed_bytes = cases[k].streamed;
        uint64_t reported = 0;
        whorl_search_options options = {.threads = cases[k].threads,
                                        .progress = {note_progress, &reported}};
        assert_ok(whorl_search_batch(searcher, queries, MAX_BATCH, &options, lists, NULL));
        assert_int_equal(reported, MAX_BATCH);
        for (int i = 0; i < MAX_BATCH; i++)
            assert_string_equal(spell(lists[i]).text, expected[i].text);

        options.progress.report = refuse_to_go_on;
        assert_int_equal(whorl_search_batch(searcher, queries, MAX_BATCH, &options, lists, NULL),
                         WHORL_ERR_CANCELLED);
        for (int i = 0; i < MAX_BATCH; i++)
            assert_null(lists[i]);
    }
    whorl_searcher_free(searcher);
    release(&on);
}

/* On the GPU too, if there is one. */
static void a_search_that_is_paused_at_every_chance_gives_the_same_list(void **state)
{
    (void)state;
    fixture on = make_fixture(333);
    const bool has_gpu = whorl_device_check(WHORL_DEVICE_CUDA, NULL) == WHORL_OK;
    const whorl_searcher_options where = {.device = has_gpu ? WHORL_DEVICE_CUDA : WHORL_DEVICE_CPU};
    whorl_searcher *searcher;
    assert_ok(whorl_searcher_create(on.index, &where, &searcher, NULL));
    whorl_template *other = synthetic_markup(MATE + 10, MINUTIAE, 18);
    whorl_probe *reversed = probe_of(other);
    const whorl_query query = {.probe = on.probe, .reversed = reversed};
    wh_ranking paused = {.query = &query};
    const wh_batch batch = {
        searcher, &paused, 1, {.threads = 2, .exhaustive = has_gpu}, .limits.seconds = 1e-9};
    assert_ok(wh_schedule(&batch, NULL));
    assert_false(wh_ranking_is_done(&paused));
    while (!wh_ranking_is_done(&paused))
        assert_ok(wh_rank(searcher, &paused, 1, &batch.options, batch.limits, NULL));
    whorl_candidates *whole;
    assert_ok(whorl_search_query(searcher, &query, &batch.options, &whole, NULL));
    assert_string_equal(spell(wh_ranking_end(&paused)).text, spell(whole).text);
    whorl_probe_free(reversed);
    whorl_template_free(other);
    whorl_searcher_free(searcher);
    release(&on);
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
    assert_int_equal(whorl_search_batch(searcher, &(whorl_query){.probe = on.probe}, 1, &options,
                                        &candidates, NULL),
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
        cmocka_unit_test(a_short_top_begins_a_full_ranking),
        cmocka_unit_test(a_batch_gives_the_lists_of_single_searches),
        cmocka_unit_test(so_does_a_batch_on_the_gpu_resident_or_streamed),
        cmocka_unit_test(every_plan_fills_each_list_once_and_stops_when_told),
        cmocka_unit_test(a_search_that_is_paused_at_every_chance_gives_the_same_list),
        cmocka_unit_test(can_be_cancelled_and_never_leaves_cuda_silently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
