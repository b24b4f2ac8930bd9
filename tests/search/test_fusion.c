#include "support/support.h"

#include <stdio.h>

#include "match/fmr.h"
#include "support/templates.h"
#include "template/mirror.h"

enum {
    PEOPLE = 600,
    FINGERS = 2, /* so that there are enough prints for a short list to be drawn */
    MINUTIAE = 30,
    SOUGHT = 77,
};

typedef struct fixture {
    whorl_index *index;
    whorl_searcher *searcher;
    whorl_probe *marks[FINGERS];
} fixture;

static int set_up(void **state)
{
    static fixture made;
    static whorl_index_entry entries[PEOPLE * FINGERS];
    static char ids[PEOPLE][8];
    for (int i = 0; i < PEOPLE * FINGERS; i++) {
        snprintf(ids[i % PEOPLE], sizeof *ids, "%d", i % PEOPLE);
        entries[i] = (whorl_index_entry){.id = ids[i % PEOPLE],
                                         .collection = NULL,
                                         .position = 1 + i / PEOPLE,
                                         .key = i,
                                         .features = synthetic_print((uint64_t)i, MINUTIAE)};
    }
    assert_ok(whorl_index_create(&made.index, NULL));
    assert_ok(whorl_index_add(made.index, entries, WH_COUNT(entries), 0, NULL));
    assert_ok(whorl_searcher_create(made.index, NULL, &made.searcher, NULL));
    for (size_t i = 0; i < WH_COUNT(entries); i++)
        whorl_template_free((whorl_template *)entries[i].features);
    for (uint64_t i = 0; i < FINGERS; i++) {
        whorl_template *markup = synthetic_markup(SOUGHT + i * PEOPLE, MINUTIAE, 18);
        made.marks[i] = probe_of(markup);
        whorl_template_free(markup);
    }
    *state = &made;
    return 0;
}

static int tear_down(void **state)
{
    const fixture *used = *state;
    for (int i = 0; i < FINGERS; i++)
        whorl_probe_free(used->marks[i]);
    whorl_searcher_free(used->searcher);
    whorl_index_free(used->index);
    return 0;
}

static whorl_fused_list *search(const fixture *on, whorl_query first, whorl_query second,
                                int threads)
{
    whorl_fused_list *people;
    assert_ok(whorl_search_together(on->searcher, (whorl_query[]){first, second}, 2,
                                    &(whorl_search_options){.threads = threads}, &people, NULL));
    return people;
}

static int steps(double score)
{
    return (int)lround(100 * score);
}

static void rates_combine_as_in_the_tables(void **state)
{
    (void)state;
    assert_true(fabs(wh_fmr_of_any(0.5, 2) - 0.75) < 1e-12);
    assert_true(fabs(wh_fmr_of_any(1e-20, 1000) / 1e-17 - 1) < 1e-9);
    assert_int_equal(wh_score_best_of(0, 10), 0);
    assert_int_equal(wh_score_best_of(1000, 2), 721); /* 0.1 becomes 0.19 */
    assert_int_equal(wh_score_best_of(900000, 10), 899000);
    assert_int_equal(wh_score_jointly(1234, 1), 1234);
    assert_int_equal(wh_score_jointly(2060, 2), 1301); /* chi-squared(4) passes 9.488 in 5% */
}

static void fused_scores_of_non_mates_are_as_rare_as_they_say(void **state)
{
    (void)state;
    wh_random random = {1};
    int rare = 0;
    for (int trial = 0; trial < 20000; trial++) {
        int sum = 0;
        for (int probe = 0; probe < 3; probe++) {
            float least = 1;
            for (int print = 0; print < 10; print++)
                least = wh_minf(least, 1 - wh_random_between(&random, 0, 1));
            sum += wh_score_best_of(steps(-10 * log10f(least)), 10);
        }
        rare += wh_fmr_of_score(wh_score_jointly(sum, 3)) <= 0.01;
    }
    assert_in_range(rare, 160, 240);
}

static void two_fingers_add_up_in_any_order_on_any_threads(void **state)
{
    const fixture *on = *state;
    const whorl_query first = {.probe = on->marks[0]}, second = {.probe = on->marks[1]};
    whorl_fused_list *people = search(on, first, second, 1);
    const whorl_fused *top = whorl_fused_list_at(people, 0);
    assert_string_equal(top->id, "77");
    assert_true(top->best[0]->key == SOUGHT && top->best[1]->key == SOUGHT + PEOPLE);
    const int sum = wh_score_best_of(steps(top->best[0]->match.score), FINGERS) +
                    wh_score_best_of(steps(top->best[1]->match.score), FINGERS);
    assert_int_equal(steps(top->score), wh_score_jointly(sum, 2));
    assert_true(top->fpir == wh_fmr_of_any(top->fmr, PEOPLE));
    assert_true(top->best[0]->fpir ==
                wh_fmr_of_any(top->best[0]->match.fmr, (size_t)PEOPLE * FINGERS));

    whorl_fused_list *again = search(on, second, first, 3);
    assert_int_equal(whorl_fused_list_count(again), WHORL_DEFAULT_TOP);
    for (size_t i = 0; i < WHORL_DEFAULT_TOP; i++)
        assert_string_equal(whorl_fused_list_at(again, i)->id, whorl_fused_list_at(people, i)->id);
    whorl_fused_list_free(again);
    whorl_fused_list_free(people);
}

static void the_same_mark_twice_is_not_twice_the_evidence(void **state)
{
    const fixture *on = *state;
    const whorl_query mark = {.probe = on->marks[0]};
    whorl_fused_list *people = search(on, mark, mark, 0);
    const whorl_fused *top = whorl_fused_list_at(people, 0);
    assert_int_equal(steps(top->score),
                     wh_score_best_of(steps(top->best[0]->match.score), (size_t)2 * FINGERS));
    whorl_fused_list_free(people);
}

static void a_querys_position_limits_its_prints(void **state)
{
    const fixture *on = *state;
    whorl_fused_list *people = search(on, (whorl_query){.probe = on->marks[0], .position = 1},
                                      (whorl_query){.probe = on->marks[1], .position = 9}, 0);
    const whorl_fused *top = whorl_fused_list_at(people, 0);
    assert_null(top->best[1]);
    assert_int_equal(steps(top->score), steps(top->best[0]->match.score));
    assert_true(top->best[0]->fpir == wh_fmr_of_any(top->best[0]->match.fmr, PEOPLE));
    whorl_fused_list_free(people);
    assert_int_equal(whorl_search_together(on->searcher, NULL, 0, NULL, &people, NULL),
                     WHORL_ERR_ARGUMENT);
}

static void a_doubtful_lift_is_found_reversed_at_twice_the_rate(void **state)
{
    const fixture *on = *state;
    whorl_template *lift = synthetic_markup(SOUGHT, MINUTIAE, 18);
    wh_template_mirror(lift);
    whorl_probe *as_given = probe_of(lift), *reversed;
    assert_ok(whorl_probe_create(lift, &(whorl_probe_options){.mirrored = true}, &reversed, NULL));
    whorl_candidates *sure, *doubtful;
    assert_ok(whorl_search(on->searcher, reversed, NULL, &sure, NULL));
    assert_ok(whorl_search_query(on->searcher,
                                 &(whorl_query){.probe = as_given, .reversed = reversed}, NULL,
                                 &doubtful, NULL));
    const whorl_candidate *top = whorl_candidates_at(doubtful, 0);
    assert_true(top->key == SOUGHT && top->match.mirrored);
    assert_true(fabs(top->match.fmr / whorl_candidates_at(sure, 0)->match.fmr - 2) < 0.01);
    whorl_candidates_free(sure);
    whorl_candidates_free(doubtful);
    whorl_probe_free(as_given);
    whorl_probe_free(reversed);
    whorl_template_free(lift);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_combine_as_in_the_tables),
        cmocka_unit_test(fused_scores_of_non_mates_are_as_rare_as_they_say),
        cmocka_unit_test(two_fingers_add_up_in_any_order_on_any_threads),
        cmocka_unit_test(the_same_mark_twice_is_not_twice_the_evidence),
        cmocka_unit_test(a_querys_position_limits_its_prints),
        cmocka_unit_test(a_doubtful_lift_is_found_reversed_at_twice_the_rate),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
