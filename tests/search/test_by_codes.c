/* Searches in which some prints have embeddings. */
#include "support/gpu.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "search/screening.h"
#include "search/shortlist.h"
#include "support/templates.h"

enum {
    BARE = 1500,
    DECOYS = 900,
    PRINTS = BARE + DECOYS + 1,
    MATE = PRINTS - 1,
    MINUTIAE = 8, /* more would reach the highest score */
};

static whorl_template *embedded_mark(void)
{
    return with_random_embeddings(&(wh_random){1}, synthetic_print(0, MINUTIAE));
}

/* The decoys have the mark's minutiae and codes, but nothing else of its embeddings. The mate has
 * all but a bit of each code, and so screens below them. The first print is the mate again, bare.
 */
static whorl_template *print_of(int number)
{
    if (number < BARE)
        return synthetic_print((uint64_t)number, MINUTIAE);
    whorl_template *features = embedded_mark();
    wh_random random = {(uint64_t)number};
    for (int i = 0; i < MINUTIAE; i++) {
        for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell++) {
            uint8_t *bits = features->embeddings[i].bits[cell];
            bits[0] ^= number == MATE;
            for (int byte = 1; number != MATE && byte < WH_EMBEDDING_CELL_BITS / 8; byte++)
                bits[byte] = (uint8_t)wh_random_bits(&random);
        }
    }
    return features;
}

static whorl_index *mixed_index(void)
{
    static whorl_index_entry entries[PRINTS];
    static char ids[PRINTS][16];
    for (int i = 0; i < PRINTS; i++) {
        snprintf(ids[i], sizeof *ids, "%04d", i);
        entries[i] = (whorl_index_entry){.id = ids[i], .key = i, .features = print_of(i)};
    }
    whorl_index *index;
    assert_ok(whorl_index_create(&index, NULL));
    assert_ok(whorl_index_add(index, entries, PRINTS, 0, NULL));
    for (int i = 0; i < PRINTS; i++)
        whorl_template_free((whorl_template *)entries[i].features);
    return index;
}

/* The mark is faint, and another finger lies far beside it. */
static whorl_template *hard_probe(void)
{
    whorl_template *mark = embedded_mark();
    whorl_template *both =
        with_random_embeddings(&(wh_random){2}, synthetic_print(PRINTS, 2 * MINUTIAE));
    for (int i = 0; i < both->minutia_count; i++)
        both->minutiae[i].x += 900;
    memcpy(both->minutiae, mark->minutiae, MINUTIAE * sizeof(wh_minutia));
    memcpy(both->embeddings, mark->embeddings, MINUTIAE * sizeof(wh_embedding));
    for (int i = 0; i < MINUTIAE; i++)
        for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell++)
            both->embeddings[i].weights[cell] /= 2;
    whorl_template_free(mark);
    return both;
}

/* It frees the mark. */
static void list_both_mates(const whorl_searcher_options *options, whorl_template *mark)
{
    whorl_index *index = mixed_index();
    const whorl_query query = {.probe = probe_of(mark)};
    whorl_searcher *searcher;
    assert_ok(whorl_searcher_create(index, options, &searcher, NULL));
    const whorl_search_options defaults = {0};
    uint16_t *scores;
    assert_ok(wh_screen_queries(searcher, &query, 1, &defaults, &scores, NULL));
    assert_true(scores[0] < scores[MATE] && scores[MATE] < scores[BARE]);

    wh_shortlist list;
    assert_ok(wh_cut_shortlist(searcher, &query, scores, &defaults, &list, NULL));
    assert_true(list.sizes[WH_BY_CODES].first.matched < DECOYS);
    int mates = 0;
    for (size_t i = 0; i < list.count; i++)
        mates += list.entries[i].number == 0 || list.entries[i].number == MATE;
    assert_int_equal(mates, 2);

    free(list.entries);
    wh_searcher_return_scores(searcher, scores);
    whorl_searcher_free(searcher);
    whorl_probe_free((whorl_probe *)query.probe);
    whorl_template_free(mark);
    whorl_index_free(index);
}

static void neither_mate_is_crowded_out_by_like_codes(void **state)
{
    (void)state;
    list_both_mates(&(whorl_searcher_options){.device = WHORL_DEVICE_CPU}, embedded_mark());
    list_both_mates(&(whorl_searcher_options){.device = WHORL_DEVICE_CPU}, hard_probe());
}

static void the_same_holds_on_a_gpu_named_twice(void **state)
{
    (void)state;
    require_gpu();
    list_both_mates(&(whorl_searcher_options){.device = WHORL_DEVICE_CUDA, .gpus = {.count = 2}},
                    embedded_mark());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_mate_is_crowded_out_by_like_codes),
        cmocka_unit_test(the_same_holds_on_a_gpu_named_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
