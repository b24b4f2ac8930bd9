/* Threads stand in for the members of a cluster. */
#include "support/support.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "search/shortlist.h"
#include "support/templates.h"

enum {
    PRINTS = 3000,
    PEOPLE = 700,
    MAX_MEMBERS = 7,
    FURTHER = 333,
};

typedef struct meeting {
    pthread_barrier_t barrier;
    const uint64_t *values[MAX_MEMBERS];
    const whorl_probe *probe;
    uint16_t screened[PRINTS]; /* by key */
    int rounds[PRINTS];        /* by key: the round that listed it, or 0 */
} meeting;

typedef struct member {
    meeting *all;
    whorl_cluster cluster;
    whorl_index *index;
    size_t searched;
    whorl_status status;
} member;

static bool sum(void *user, uint64_t *values, size_t count)
{
    const member *self = user;
    uint64_t *own = memcpy(malloc(count * sizeof *own), values, count * sizeof *own);
    self->all->values[self->cluster.member] = own;
    pthread_barrier_wait(&self->all->barrier);
    memset(values, 0, count * sizeof *values);
    for (int other = 0; other < self->cluster.size; other++)
        for (size_t i = 0; i < count; i++)
            values[i] += self->all->values[other][i];
    pthread_barrier_wait(&self->all->barrier);
    free(own);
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

/* Some ids start others, and some have bytes above 127. Member 3 gets nobody. */
static whorl_index *make_share(const whorl_template *features, int number, int size)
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

static void note_round(meeting *all, const wh_shortlist *list, int round)
{
    for (size_t i = 0; i < list->count; i++)
        all->rounds[list->contenders[i].print.key] += round;
    free(list->contenders);
}

static void *cut_twice(void *argument)
{
    member *self = argument;
    const whorl_searcher_options options = {.cluster =
                                                self->cluster.size > 1 ? &self->cluster : NULL};
    whorl_searcher *searcher;
    self->status = whorl_searcher_create(self->index, &options, &searcher, NULL);
    uint16_t scores[PRINTS];
    for (size_t i = 0; i < self->index->print_count; i++) {
        wh_indexed_print print;
        self->status |= wh_index_print(self->index, i, &print, NULL);
        scores[i] = self->all->screened[print.key];
    }
    const whorl_search_options some = {
        .threads = 1, .positions = (int[]){1, 3}, .position_count = 2};
    wh_shortlist first, further;
    self->status |= wh_cut_shortlist(searcher, &(whorl_query){.probe = self->all->probe}, scores,
                                     &some, &first, NULL);
    self->status |= wh_cut_further(searcher, &first, scores, FURTHER, 1, &further, NULL);
    self->searched = first.searched;
    note_round(self->all, &first, 1);
    note_round(self->all, &further, 2);
    whorl_searcher_free(searcher);
    return NULL;
}

static void cut_among(meeting *all, whorl_index *const *shares, int size)
{
    member members[MAX_MEMBERS];
    pthread_t threads[MAX_MEMBERS];
    memset(all->rounds, 0, sizeof all->rounds);
    pthread_barrier_init(&all->barrier, NULL, (unsigned)size);
    for (int i = 0; i < size; i++) {
        members[i] = (member){.all = all,
                              .cluster = {.member = i,
                                          .size = size,
                                          .sum = sum,
                                          .gather = refuse_gather,
                                          .user = &members[i]},
                              .index = shares[i]};
        assert_int_equal(pthread_create(&threads[i], NULL, cut_twice, &members[i]), 0);
    }
    for (int i = 0; i < size; i++) {
        pthread_join(threads[i], NULL);
        assert_ok(members[i].status);
        assert_int_equal(members[i].searched, PRINTS / 3 * 2);
    }
    pthread_barrier_destroy(&all->barrier);
}

static void shares_list_exactly_the_prints_that_the_whole_does(void **state)
{
    (void)state;
    whorl_template *features = synthetic_print(1, 32);
    whorl_probe *probe = probe_of(features);
    whorl_index *whole = make_share(features, 0, 1);
    static meeting all;
    all.probe = probe;
    for (int size = 2; size <= MAX_MEMBERS; size++) {
        whorl_index *shares[MAX_MEMBERS];
        for (int i = 0; i < size; i++)
            shares[i] = make_share(features, i, size);
        /* The fewer the levels, the more ties. */
        for (int levels = 1; levels < 2000; levels = 2 * levels + size % 2) {
            uint32_t seed = (uint32_t)(levels * MAX_MEMBERS + size);
            for (int key = 0; key < PRINTS; key++)
                all.screened[key] = (uint16_t)(rand_r(&seed) % levels);
            int expected[PRINTS];
            cut_among(&all, &whole, 1);
            memcpy(expected, all.rounds, sizeof expected);
            cut_among(&all, shares, size);
            assert_memory_equal(all.rounds, expected, sizeof expected);
        }
        for (int i = 0; i < size; i++)
            whorl_index_free(shares[i]);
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
    meeting all;
    pthread_barrier_init(&all.barrier, NULL, 1);
    member alone = {.all = &all, .index = make_share(features, 0, PEOPLE)};
    const whorl_searcher_options options = {.cluster = &alone.cluster};
    whorl_searcher *searcher;

    alone.cluster = (whorl_cluster){
        .member = 1, .size = 1, .sum = sum, .gather = refuse_gather, .user = &alone};
    assert_int_equal(whorl_searcher_create(alone.index, &options, &searcher, NULL),
                     WHORL_ERR_ARGUMENT);
    alone.cluster = (whorl_cluster){
        .member = 0, .size = 1, .sum = refuse_sum, .gather = refuse_gather, .user = &alone};
    assert_int_equal(whorl_searcher_create(alone.index, &options, &searcher, NULL), WHORL_ERR_IO);
    alone.cluster.sum = sum;
    assert_ok(whorl_searcher_create(alone.index, &options, &searcher, NULL));
    whorl_candidates *candidates;
    assert_int_equal(whorl_search(searcher, probe, NULL, &candidates, NULL), WHORL_ERR_IO);
    assert_null(candidates);
    whorl_fused_list *people;
    assert_int_equal(
        whorl_search_together(searcher, &(whorl_query){.probe = probe}, 1, NULL, &people, NULL),
        WHORL_ERR_IO);
    assert_null(people);

    whorl_searcher_free(searcher);
    whorl_index_free(alone.index);
    pthread_barrier_destroy(&all.barrier);
    whorl_probe_free(probe);
    whorl_template_free(features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_list_exactly_the_prints_that_the_whole_does),
        cmocka_unit_test(a_broken_transport_gives_no_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
