#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "search/fusion_list.h"
#include "support/templates.h"

enum {
    PRINTS = 9000, /* several threads' blocks */
    PEOPLE = 2500,
    SEGMENTS = 3,
};

static whorl_index_entry entries[PRINTS];
static char ids[PEOPLE][8];
static int owners[PRINTS];

/* Each person's prints are scattered over the segments, with any positions and collections. */
static whorl_index *make_index(const whorl_template *features)
{
    static const char *const collections[] = {"known", "known", "staff"};
    wh_random random = {7};
    for (int i = 0; i < PRINTS; i++) {
        owners[i] = (int)wh_random_below(&random, PEOPLE);
        snprintf(ids[owners[i]], sizeof *ids, "%d", owners[i]);
        entries[i] = (whorl_index_entry){.id = ids[owners[i]],
                                         .collection = collections[wh_random_below(&random, 3)],
                                         .position = 1 + (int)wh_random_below(&random, 10),
                                         .key = i,
                                         .features = features};
    }
    whorl_index *index;
    assert_ok(whorl_index_create(&index, NULL));
    for (size_t i = 0; i < SEGMENTS; i++)
        assert_ok(
            whorl_index_add(index, entries + i * PRINTS / SEGMENTS, PRINTS / SEGMENTS, 2, NULL));
    return index;
}

static void check_list(const wh_fusion_list *list, const char *collection)
{
    int suiting[PEOPLE] = {0}, listed[PEOPLE] = {0};
    size_t people = 0;
    for (int i = 0; i < PRINTS; i++)
        if (entries[i].position <= 2 &&
            (!collection || strcmp(entries[i].collection, collection) == 0))
            people += suiting[owners[i]]++ == 0;
    assert_int_equal(list->prints.searched, people);
    assert_true(list->prints.count > 0);
    for (size_t i = 0; i < list->prints.count; i++)
        listed[owners[list->prints.entries[i].print.key]]++;
    for (int i = 0; i < PEOPLE; i++)
        assert_true(listed[i] == 0 || listed[i] == suiting[i]);
}

static void everyone_is_counted_once_and_listed_with_all_their_prints(void **state)
{
    (void)state;
    whorl_template *few = synthetic_print(1, 8), *many = synthetic_print(1, 32);
    whorl_probe *probe = probe_of(many);
    whorl_index *index = make_index(few);
    const whorl_query queries[] = {{.probe = probe, .position = 1},
                                   {.probe = probe, .position = 2}};
    for (int threads = 1; threads <= 3; threads += 2) {
        whorl_searcher *searcher;
        assert_ok(whorl_searcher_create(index, NULL, &searcher, NULL));
        for (int kind = 0; kind < 3; kind++) {
            const whorl_search_options options = {.threads = threads,
                                                  .collection = kind == 1 ? "staff" : NULL,
                                                  .exhaustive = kind == 2};
            wh_fusion_list list;
            assert_ok(wh_draw_fusion_list(searcher, queries, 2, &options, &list, NULL));
            check_list(&list, options.collection);
            assert_int_equal(list.prints.count == list.prints_searched[0] + list.prints_searched[1],
                             options.exhaustive);
            free(list.prints.entries);
        }
        whorl_searcher_free(searcher);
    }
    whorl_index_free(index);
    whorl_probe_free(probe);
    whorl_template_free(many);
    whorl_template_free(few);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_is_counted_once_and_listed_with_all_their_prints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
