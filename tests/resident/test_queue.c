/* Many callers share a resident. */
#include "support/residents.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "gallery/gallery.h"
#include "support/templates.h"

enum {
    CALLERS = 12
};

typedef struct caller {
    const fixture *on;
    whorl_query queries[2];
    size_t count;
    whorl_search_options options;
    test_path found;
    pthread_t thread;
} caller;

static void *call(void *argument)
{
    caller *self = argument;
    self->found = ask_resident(self->on, self->queries, self->count, &self->options);
    return NULL;
}

static void batches_callers_and_minds_their_options(void **state)
{
    fixture *on = begin(state);
    add_crowd(on->gallery, 0, 10);
    open_resident(on);
    enrol(on, (whorl_record){.id = "amy", .collection = "staff"}, 1, 2, WHORL_TAKEN_REFUSE);
    enrol(on, (whorl_record){.id = "bob"}, 1, 3, WHORL_TAKEN_REFUSE);
    const whorl_search_options kinds[] = {
        {.top = 3},
        {.top = 4},
        {.top = 3, .collection = "staff"},
        {.top = 3, .collection = "known"},
        {.top = 3, .positions = (const int[]){2}, .position_count = 1},
        {.top = 3, .positions = (const int[]){3}, .position_count = 1},
    };

    /* While the database is locked, the callers pile up. */
    wh_run_script(on->gallery->database, "BEGIN EXCLUSIVE");
    static caller callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++) {
        callers[i] = (caller){.on = on,
                              .queries[0].probe = mark_of(1 + i / WH_COUNT(kinds), STRONG),
                              .count = 1,
                              .options = kinds[i % WH_COUNT(kinds)]};
        assert_int_equal(pthread_create(&callers[i].thread, NULL, call, &callers[i]), 0);
    }
    for (int tries = 0; describe(on).waiting < CALLERS && tries < 30000; tries++)
        usleep(1000);
    assert_ok(wh_database_end(on->gallery->database, WHORL_OK, NULL));
    for (caller *each = callers; each < callers + CALLERS; each++) {
        pthread_join(each->thread, NULL);
        assert_string_equal(each->found.text,
                            ask_afresh(on, each->queries, 1, &each->options).text);
        whorl_probe_free((whorl_probe *)each->queries[0].probe);
    }
    assert_int_equal(describe(on).searches, CALLERS);
    assert_in_range(describe(on).batches, WH_COUNT(kinds), WH_COUNT(kinds) + 1);
}

/* A search that is under way for as long as a test needs. */
typedef struct long_search {
    caller asking;
    atomic_bool started, ended, cancelled;
} long_search;

static bool watch(void *user, uint64_t done, uint64_t total)
{
    long_search *search = user;
    search->started |= done > 0;
    search->ended |= done == total;
    return !search->cancelled;
}

/* A probe too large for a GPU's matcher is slow everywhere. */
static void start_long_search(const fixture *on, long_search *search, const whorl_probe *probe,
                              bool together)
{
    *search =
        (long_search){.asking = {.on = on,
                                 .queries = {{.probe = probe, .reversed = together ? NULL : probe},
                                             {.probe = probe}},
                                 .count = together ? 2 : 1,
                                 .options = {.exhaustive = true, .progress = {watch, search}}}};
    assert_int_equal(pthread_create(&search->asking.thread, NULL, call, &search->asking), 0);
}

static void await_start(const long_search *search)
{
    while (!search->started)
        usleep(1000);
}

static whorl_probe *huge_probe(int minutiae)
{
    wh_random random = {3};
    whorl_template *features = random_template(&random, minutiae, 3000);
    whorl_probe *probe = probe_of(features);
    whorl_template_free(features);
    return probe;
}

static void long_searches_hold_up_no_other_and_can_be_cancelled(void **state)
{
    fixture *on = begin(state);
    add_crowd(on->gallery, 0, 3000);
    on->options.threads = 1;
    open_resident(on);
    whorl_probe *probe = huge_probe(WHORL_MAX_MINUTIAE / 4);
    static long_search searches[6]; /* more than may run at once */
    for (size_t i = 0; i < WH_COUNT(searches); i++) {
        start_long_search(on, &searches[i], probe, i == 1);
        if (i < 2)
            await_start(&searches[i]);
    }
    enrol(on, (whorl_record){.id = "amy"}, 5000, 0, WHORL_TAKEN_REFUSE);
    assert_true(finds(on, 5000, "amy"));
    for (size_t i = WH_COUNT(searches); i-- > 0;) {
        searches[i].cancelled = true;
        pthread_join(searches[i].asking.thread, NULL);
        assert_string_equal(searches[i].asking.found.text, "failed");
        assert_false(searches[i].ended);
    }
    assert_int_equal(describe(on).waiting, 0);
    assert_int_equal(describe(on).searches, 1);
    whorl_probe_free(probe);
}

/* However fast the machine, the list must be that of the gallery as it was at the start. */
static void a_paused_search_keeps_its_prints_through_changes_and_loads(void **state)
{
    fixture *on = begin(state);
    add_crowd(on->gallery, 0, 100);
    on->options.threads = 1;
    on->options.erasure_seconds = 0.01;
    open_resident(on);
    add_crowd(on->gallery, 100, 100);
    whorl_probe *probe = huge_probe(WHORL_MAX_MINUTIAE / 8);
    static long_search searches[2];
    for (size_t i = 0; i < WH_COUNT(searches); i++) {
        start_long_search(on, &searches[i], probe, i == 1);
        await_start(&searches[i]);
    }
    whorl_index *before;
    assert_ok(whorl_gallery_index(on->gallery, 1, NULL, &before, NULL));
    tamper_with_gallery(on->folder, "DELETE FROM prints WHERE number > 1");
    await_loads(on, 2);
    for (size_t i = 0; i < WH_COUNT(searches); i++) {
        const caller *each = &searches[i].asking;
        pthread_join(each->thread, NULL);
        assert_string_equal(each->found.text,
                            ask_index(before, each->queries, each->count, &each->options).text);
    }
    whorl_index_free(before);
    whorl_probe_free(probe);
}

/* A pattern may pick the tests. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        EVERYWHERE(batches_callers_and_minds_their_options),
        EVERYWHERE(long_searches_hold_up_no_other_and_can_be_cancelled),
        EVERYWHERE(a_paused_search_keeps_its_prints_through_changes_and_loads),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
