/* Every case runs on the CPU and, if there is a GPU, on that. A fresh index on the CPU is right.
 */
#include "support/galleries.h"
#include "support/gpu.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gallery/index/part.h"
#include "search/shortlist_size.h"
#include "support/templates.h"

enum {
    MINUTIAE = 34,
    STRONG = 30, /* minutiae of a mark */
    WEAK = 12,
    FINGERS = 40, /* few, so that people share them and scores tie */
    PEOPLE = 60,
    STEPS = 24,
    CROWD = 400, /* more than a strong mark's short list */
    CALLERS = 12,
    TIGHT_MEMORY = 3 << 20, /* so little of the GPU that the index is streamed */
};

typedef struct fixture {
    void *folder;
    test_path path;
    whorl_resident_options options;
    whorl_gallery *gallery;
    whorl_resident *resident;
} fixture;

static int set_up(void **state)
{
    fixture *on = calloc(1, sizeof *on);
    if (!on || make_scratch(&on->folder) != 0)
        abort();
    on->options = *(const whorl_resident_options *)*state;
    on->path = path_join(on->folder, "gallery");
    on->gallery = scratch_gallery(on->folder);
    *state = on;
    return 0;
}

static int tear_down(void **state)
{
    fixture *on = *state;
    whorl_resident_close(on->resident);
    whorl_gallery_close(on->gallery);
    const int outcome = remove_scratch(&on->folder);
    free(on);
    return outcome;
}

static fixture *begin(void **state)
{
    fixture *on = *state;
    if (on->options.device == WHORL_DEVICE_CUDA)
        require_gpu();
    return on;
}

static void open_resident(fixture *on)
{
    assert_ok(whorl_resident_open(on->path.text, &on->options, &on->resident, NULL));
}

static whorl_resident_info describe(const fixture *on)
{
    return whorl_resident_describe(on->resident);
}

static void enrol(const fixture *on, whorl_record record, uint64_t finger, int position,
                  whorl_if_taken if_taken)
{
    whorl_template *features = synthetic_print(finger, MINUTIAE);
    record.prints = &(whorl_record_print){.features = features, .position = position};
    record.print_count = 1;
    whorl_outcome outcome;
    assert_ok(whorl_gallery_add(on->gallery, &record, 1, &(whorl_add_options){.if_taken = if_taken},
                                &outcome, NULL));
    whorl_template_free(features);
}

static whorl_status erase(const fixture *on, const char *id)
{
    return whorl_gallery_remove(on->gallery, id, WHORL_ALL_RECORDS, &(whorl_removal){0}, NULL);
}

static whorl_probe *mark_of(uint64_t finger, int minutiae)
{
    whorl_template *markup = synthetic_markup(finger, MINUTIAE, minutiae);
    whorl_probe *probe = probe_of(markup);
    whorl_template_free(markup);
    return probe;
}

static test_path spell(whorl_candidates *candidates, size_t prints)
{
    test_path list;
    size_t length = (size_t)snprintf(list.text, sizeof list.text, "%zu:", prints);
    for (size_t i = 0; i < whorl_candidates_count(candidates); i++) {
        const whorl_candidate *each = whorl_candidates_at(candidates, i);
        length += (size_t)snprintf(
            list.text + length, sizeof list.text - length, " %s/%d#%d %.2f %a %zu", each->id,
            each->position, (int)each->key, each->match.score, each->fpir, each->match.pair_count);
    }
    whorl_candidates_free(candidates);
    return list;
}

/* Any thread. */
static test_path ask_resident(const fixture *on, const whorl_query *query,
                              const whorl_search_options *options)
{
    whorl_candidates *candidates;
    size_t prints;
    if (whorl_resident_search(on->resident, query, options, &candidates, &prints, NULL) != WHORL_OK)
        return (test_path){"failed"};
    return spell(candidates, prints);
}

static test_path ask_afresh(const fixture *on, const whorl_query *query,
                            const whorl_search_options *options)
{
    whorl_index *index;
    whorl_searcher *searcher;
    whorl_candidates *candidates;
    assert_ok(whorl_gallery_index(on->gallery, 1, NULL, &index, NULL));
    assert_ok(whorl_searcher_create(index, &(whorl_searcher_options){.device = WHORL_DEVICE_CPU},
                                    &searcher, NULL));
    assert_ok(whorl_search_query(searcher, query, options, &candidates, NULL));
    const test_path list = spell(candidates, whorl_index_count(index));
    whorl_searcher_free(searcher);
    whorl_index_free(index);
    return list;
}

static test_path compare(const fixture *on, whorl_query query, whorl_search_options options)
{
    options.threads = 1;
    const test_path found = ask_resident(on, &query, &options);
    assert_string_equal(found.text, ask_afresh(on, &query, &options).text);
    return found;
}

static bool finds(const fixture *on, uint64_t finger, const char *id)
{
    whorl_probe *probe = mark_of(finger, STRONG);
    const test_path found = compare(on, (whorl_query){.probe = probe}, (whorl_search_options){0});
    whorl_probe_free(probe);
    return strstr(found.text, id) != NULL;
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
    compare(on, query, options);
    whorl_probe_free(probe);
    whorl_probe_free(other);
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

static void await_loads(const fixture *on, uint64_t loads)
{
    for (int tries = 0; describe(on).loads < loads && tries < 60000; tries++) {
        usleep(1000);
        assert_ok(whorl_resident_refresh(on->resident, NULL));
    }
    assert_int_equal(describe(on).loads, loads);
}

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
                    .further > 0);
    whorl_candidates *best;
    assert_ok(whorl_resident_search(on->resident, &(whorl_query){.probe = probe}, NULL, &best, NULL,
                                    NULL));
    assert_ok(erase(on, whorl_candidates_at(best, 0)->id));
    add_crowd(on->gallery, 90000, 600);
    const test_path found = compare(on, (whorl_query){.probe = probe}, (whorl_search_options){0});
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

typedef struct caller {
    const fixture *on;
    whorl_query query;
    whorl_search_options options;
    test_path found;
    pthread_t thread;
} caller;

static void *call(void *argument)
{
    caller *self = argument;
    self->found = ask_resident(self->on, &self->query, &self->options);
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
                              .query.probe = mark_of(1 + i / WH_COUNT(kinds), STRONG),
                              .options = kinds[i % WH_COUNT(kinds)]};
        assert_int_equal(pthread_create(&callers[i].thread, NULL, call, &callers[i]), 0);
    }
    for (int tries = 0; describe(on).waiting < CALLERS && tries < 30000; tries++)
        usleep(1000);
    assert_ok(wh_database_end(on->gallery->database, WHORL_OK, NULL));
    for (caller *each = callers; each < callers + CALLERS; each++) {
        pthread_join(each->thread, NULL);
        assert_string_equal(each->found.text, ask_afresh(on, &each->query, &each->options).text);
        whorl_probe_free((whorl_probe *)each->query.probe);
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
static void start_long_search(const fixture *on, long_search *search, const whorl_probe *probe)
{
    *search =
        (long_search){.asking = {.on = on,
                                 .query = {.probe = probe, .reversed = probe},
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
        start_long_search(on, &searches[i], probe);
        if (i == 0)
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
    static long_search search;
    start_long_search(on, &search, probe);
    await_start(&search);
    whorl_index *before;
    assert_ok(whorl_gallery_index(on->gallery, 1, NULL, &before, NULL));
    tamper_with_gallery(on->folder, "DELETE FROM prints WHERE number > 1");
    await_loads(on, 2);
    pthread_join(search.asking.thread, NULL);

    whorl_searcher *searcher;
    whorl_candidates *expected;
    assert_ok(whorl_searcher_create(before, NULL, &searcher, NULL));
    assert_ok(whorl_search_query(searcher, &search.asking.query, &search.asking.options, &expected,
                                 NULL));
    assert_string_equal(search.asking.found.text, spell(expected, 200).text);
    whorl_searcher_free(searcher);
    whorl_index_free(before);
    whorl_probe_free(probe);
}

#define ON(name, function, options)                                                                \
    {                                                                                              \
#function " " name, function, set_up, tear_down, &(options)                                \
    }
#define EVERYWHERE(function)                                                                       \
    ON("on the CPU", function, cpu), ON("on CUDA", function, cuda), ON("streamed", function, tight)

/* A pattern may pick the tests. */
int main(int argc, char **argv)
{
    whorl_resident_options cpu = {.device = WHORL_DEVICE_CPU, .threads = 2, .erasure_seconds = 1e6};
    whorl_resident_options cuda = {.device = WHORL_DEVICE_CUDA, .erasure_seconds = 1e6};
    whorl_resident_options tight = cuda;
    tight.gpu_memory = TIGHT_MEMORY;
    const struct CMUnitTest tests[] = {
        EVERYWHERE(answers_as_a_fresh_index_after_any_changes),
        EVERYWHERE(starts_empty_and_forgets_whoever_is_removed),
        EVERYWHERE(follows_more_parts_than_one_transaction_takes),
        EVERYWHERE(lets_go_of_an_erased_part),
        EVERYWHERE(loads_anew_after_many_changes),
        EVERYWHERE(follows_a_gallery_that_is_put_in_its_place),
        EVERYWHERE(fails_while_a_print_is_damaged),
        EVERYWHERE(batches_callers_and_minds_their_options),
        EVERYWHERE(long_searches_hold_up_no_other_and_can_be_cancelled),
        EVERYWHERE(a_paused_search_keeps_its_prints_through_changes_and_loads),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
