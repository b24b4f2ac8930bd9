#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "search/shortlist.h"
#include "support/ranks.h"
#include "support/templates.h"

enum {
    PRINTS = 3000,
    PEOPLE = 700,
};

typedef struct cutting {
    const whorl_probe *probe;
    whorl_index *const *shards;
    uint16_t screened[PRINTS]; /* by key */
    int rounds[PRINTS];        /* by key: the round that listed it, or 0 */
    size_t searched[MAX_RANKS];
} cutting;

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static bool sum_alone(void *user, uint64_t *values, size_t count)
{
    (void)user, (void)values, (void)count;
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static bool refuse_sum(void *user, uint64_t *values, size_t count)
{
    (void)user, (void)values, (void)count;
    return false;
}

static bool refuse_gather(void *user, const void *own, const uint64_t *sizes, void *all)
{
    (void)user, (void)own, (void)sizes, (void)all;
    return false;
}

/* Some ids start others, and some have bytes above 127. Rank 3 gets nobody. */
static whorl_index *make_shard(const whorl_template *features, int number, int size)
{
    static whorl_index_entry entries[PRINTS];
    static char ids[PEOPLE][16];
    size_t count = 0;
    for (int key = 0; key < PRINTS; key++) {
        const int person = key % PEOPLE;
        snprintf(ids[person], sizeof *ids, "%s%d", person % 4 ? "p" : "p\xc3\xa9", person);
        if ((person % size == 3 ? 0 : person % size) == number)
            entries[count++] = (whorl_index_entry){
                .id = ids[person], .position = 1 + key % 3, .key = key, .features = features};
    }
    whorl_index *index;
    assert_ok(whorl_index_create(&index, NULL));
    assert_ok(whorl_index_add(index, entries, count, 1, NULL));
    return index;
}

static void note_round(cutting *all, const wh_shortlist *list, int round)
{
    for (size_t i = 0; i < list->count; i++)
        all->rounds[list->entries[i].print.key] += round;
    free(list->entries);
}

static whorl_status cut_twice(const whorl_cluster *cluster, void *user)
{
    cutting *all = user;
    const whorl_index *index = all->shards[cluster->member];
    const whorl_searcher_options options = {.cluster = cluster->size > 1 ? cluster : NULL};
    whorl_searcher *searcher;
    whorl_status status = whorl_searcher_create(index, &options, &searcher, NULL);
    uint16_t scores[PRINTS];
    for (size_t i = 0; i < index->print_count; i++) {
        wh_indexed_print print;
        status |= wh_index_print(index, i, &print, NULL);
        scores[i] = all->screened[print.key];
    }
    const whorl_search_options some = {
        .threads = 1, .positions = (int[]){1, 3}, .position_count = 2};
    wh_shortlist first, further;
    const whorl_query query = {.probe = all->probe};
    status |= wh_cut_shortlist(searcher, &query, scores, &some, &first, NULL);
    status |= wh_cut_further(searcher, &query, &first, scores, 1, &further, NULL);
    all->searched[cluster->member] = first.searched;
    note_round(all, &first, 1);
    note_round(all, &further, 2);
    whorl_searcher_free(searcher);
    return status;
}

static void cut_among(cutting *all, whorl_index *const *shards, int size)
{
    memset(all->rounds, 0, sizeof all->rounds);
    all->shards = shards;
    assert_ok(run_ranks(size, cut_twice, all));
    for (int i = 0; i < size; i++)
        assert_int_equal(all->searched[i], PRINTS / 3 * 2);
}

static void shards_list_exactly_the_prints_that_the_whole_does(void **state)
{
    (void)state;
    whorl_template *features = with_random_embeddings(&(wh_random){1}, synthetic_print(1, 32));
    whorl_probe *probe = probe_of(features);
    whorl_index *whole = make_shard(features, 0, 1);
    static cutting all;
    all.probe = probe;
    for (int size = 2; size <= MAX_RANKS; size++) {
        whorl_index *shards[MAX_RANKS];
        for (int i = 0; i < size; i++)
            shards[i] = make_shard(features, i, size);
        /* The fewer the levels, the more ties. */
        for (int levels = 1; levels < 2000; levels = 2 * levels + size % 2) {
            uint32_t seed = (uint32_t)(levels * MAX_RANKS + size);
            for (int key = 0; key < PRINTS; key++)
                all.screened[key] =
                    (uint16_t)(rand_r(&seed) % levels + (key % 5 < 2) * WH_BASIS_LEVELS);
            int expected[PRINTS];
            cut_among(&all, &whole, 1);
            memcpy(expected, all.rounds, sizeof expected);
            cut_among(&all, shards, size);
            assert_memory_equal(all.rounds, expected, sizeof expected);
        }
        for (int i = 0; i < size; i++)
            whorl_index_free(shards[i]);
    }
    whorl_index_free(whole);
    whorl_probe_free(probe);
    whorl_template_free(features);
}

static void a_broken_transport_gives_no_list(void **state)
{
    (void)state;
    whorl_template *features = synthetic_print(1, 32);
    whorl_probe *probe = probe_of(features);
    whorl_index *index = make_shard(features, 0, PEOPLE);
    whorl_cluster alone;
    const whorl_searcher_options options = {.cluster = &alone};
    whorl_searcher *searcher;

    alone = (whorl_cluster){.member = 1, .size = 1, .sum = sum_alone, .gather = refuse_gather};
    assert_int_equal(whorl_searcher_create(index, &options, &searcher, NULL), WHORL_ERR_ARGUMENT);
    alone = (whorl_cluster){.member = 0, .size = 1, .sum = refuse_sum, .gather = refuse_gather};
    assert_int_equal(whorl_searcher_create(index, &options, &searcher, NULL), WHORL_ERR_IO);
    alone.sum = sum_alone;
    assert_ok(whorl_searcher_create(index, &options, &searcher, NULL));
    whorl_candidates *candidates;
    assert_int_equal(whorl_search(searcher, probe, NULL, &candidates, NULL), WHORL_ERR_IO);
    assert_null(candidates);
    whorl_fused_list *people;
    assert_int_equal(
        whorl_search_together(searcher, &(whorl_query){.probe = probe}, 1, NULL, &people, NULL),
        WHORL_ERR_IO);
    assert_null(people);

    whorl_searcher_free(searcher);
    whorl_index_free(index);
    whorl_probe_free(probe);
    whorl_template_free(features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_list_exactly_the_prints_that_the_whole_does),
        cmocka_unit_test(a_broken_transport_gives_no_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
