#include "support/support.h"

#include <math.h>

#include "base/random.h"

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-12)
#define TRIALS(...) (whorl_trial[]){__VA_ARGS__}, WH_COUNT(((whorl_trial[]){__VA_ARGS__}))

/* The figures without the points. */
static whorl_det figures_of(whorl_trial *trials, size_t count)
{
    whorl_error error;
    whorl_det *det;
    assert_ok(whorl_det_create(trials, count, &det, &error));
    const whorl_det figures = *det;
    whorl_det_free(det);
    return figures;
}

static void the_best_mate_gives_the_rank(void **state)
{
    (void)state;
    assert_int_equal(whorl_mate_rank(TRIALS({9, true}, {5, false}), false), 1);
    assert_int_equal(whorl_mate_rank(TRIALS({9, false}, {5, true}, {4, false}, {3, true}), true),
                     2);
    assert_int_equal(whorl_mate_rank(TRIALS({9, false}, {5, false}), false), 0);
    assert_int_equal(whorl_mate_rank(NULL, 0, false), 0);
}

static void a_mate_loses_ties_except_to_mates(void **state)
{
    (void)state;
    assert_int_equal(whorl_mate_rank(TRIALS({5, true}, {5, false}, {5, false}), false), 3);
    assert_int_equal(whorl_mate_rank(TRIALS({5, false}, {5, true}, {1, false}), true), 2);
    assert_int_equal(whorl_mate_rank(TRIALS({5, true}, {5, true}, {1, false}), true), 1);
    assert_int_equal(whorl_mate_rank(TRIALS({5, true}, {5, true}), true), 0);
}

static void the_cmc_accumulates_ranks_over_all_probes(void **state)
{
    (void)state;
    const size_t ranks[] = {1, 3, 0, 1, 9, 4, 1, 1};
    const double expected[] = {0.5, 0.5, 0.625, 0.75};
    double rates[] = {7, 7, 7, 7};
    whorl_judged_search searches[WH_COUNT(ranks)];
    for (size_t i = 0; i < WH_COUNT(ranks); i++)
        searches[i] = (whorl_judged_search){.rank = ranks[i]};
    whorl_cmc(searches, WH_COUNT(ranks), rates, WH_COUNT(rates));
    assert_memory_equal(rates, expected, sizeof expected);
}

static void the_eer_spans_perfect_to_reversed(void **state)
{
    (void)state;
    assert_near(figures_of(TRIALS({1, false}, {2, true}, {3, true})).eer, 0);
    assert_near(figures_of(TRIALS({1, false}, {1, true}, {1, true})).eer, 0.5);
    assert_near(figures_of(TRIALS({2, false}, {1, true})).eer, 1);
}

/* (FMR, FNMR) goes from (0, 1/2) to (1/4, 0) in one step, and meets the diagonal at 1/6. */
static void the_eer_is_interpolated_across_a_tie(void **state)
{
    (void)state;
    const whorl_det det =
        figures_of(TRIALS({9, true}, {5, true}, {5, false}, {3, false}, {2, false}, {1, false}));
    assert_near(det.eer, 1.0 / 6);
    assert_near(det.zero_fmr, 0.5);
    assert_int_equal(det.point_count, 6);
}

/* Unmated scores are 1 to 1000: one may pass above 999, and ten above 990. */
static void operating_points_allow_exactly_their_false_matches(void **state)
{
    (void)state;
    whorl_trial trials[1005] = {
        {1001, true}, {1000, true}, {990.5, true}, {990, true}, {-INFINITY, true}};
    for (int i = 1; i <= 1000; i++)
        trials[4 + i].score = i;
    const whorl_det det = figures_of(trials, WH_COUNT(trials));
    assert_int_equal(det.mated, 5);
    assert_int_equal(det.unmated, 1000);
    assert_near(det.zero_fmr, 0.8);
    assert_near(det.fmr1000, 0.6);
    assert_near(det.fmr100, 0.4);
    assert_near(det.eer, 0.2);
}

/* Unit normals two apart cross one deviation from each mean. */
static void normal_scores_give_the_textbook_eer(void **state)
{
    (void)state;
    static whorl_trial trials[40000];
    wh_random random = {1};
    for (size_t i = 0; i < WH_COUNT(trials); i++)
        trials[i] = (whorl_trial){wh_random_normal(&random) + (i % 2 ? 2.0 : 0.0), i % 2};
    assert_true(fabs(figures_of(trials, WH_COUNT(trials)).eer - 0.1587) < 0.006);
}

static void unusable_trials_are_refused(void **state)
{
    (void)state;
    whorl_error error;
    whorl_det *det;
    assert_int_equal(whorl_det_create(TRIALS({1, true}), &det, &error), WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_det_create(TRIALS({1, false}), &det, &error), WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_det_create(TRIALS({1, true}, {NAN, false}), &det, &error),
                     WHORL_ERR_ARGUMENT);
}

static void a_search_has_a_rival_even_when_its_mate_wins(void **state)
{
    (void)state;
    whorl_judged_search found = whorl_judge_search(TRIALS({9, true}, {8, true}, {5, false}), false);
    assert_true(found.mate_score == 9 && found.rival_score == 5 && found.rival == 2);
    found = whorl_judge_search(TRIALS({9, true}, {9, false}), false);
    assert_true(found.mate_score == -INFINITY && found.rival_score == 9);
    assert_true(whorl_judge_search(TRIALS({9, true}, {8, true}), true).rival_score == 8);
    assert_true(whorl_judge_search(TRIALS({9, true}), false).rival_score == -INFINITY);
}

/* Five rivals, of 7, 6, 2, 1 and none; four enrolled mates, of 9, 6, 3 and a failure. */
static void the_fnir_counts_ties_and_failures_at_any_fpir(void **state)
{
    (void)state;
    const whorl_judged_search searches[] = {
        {.mate_score = 9, .rival_score = 6, .mate_enrolled = true},
        {.mate_score = 6, .rival_score = 2, .mate_enrolled = true},
        {.mate_score = 3, .rival_score = 1, .mate_enrolled = true},
        {.mate_score = -INFINITY, .rival_score = -INFINITY, .mate_enrolled = true},
        {.mate_score = -INFINITY, .rival_score = 7},
    };
    whorl_error error;
    whorl_det *det;
    assert_ok(whorl_open_set_create(searches, WH_COUNT(searches), &det, &error));
    assert_near(whorl_det_at(det, 0.01).fnmr, 0.75);
    assert_near(whorl_det_at(det, 0.2).fnmr, 0.75);
    assert_near(whorl_det_at(det, 0.4).fnmr, 0.25);
    assert_near(whorl_det_at(det, 0.4).threshold, 3);
    assert_near(whorl_det_at(det, 1).fnmr, 0.25);
    whorl_det_free(det);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_mate_gives_the_rank),
        cmocka_unit_test(a_mate_loses_ties_except_to_mates),
        cmocka_unit_test(the_cmc_accumulates_ranks_over_all_probes),
        cmocka_unit_test(the_eer_spans_perfect_to_reversed),
        cmocka_unit_test(the_eer_is_interpolated_across_a_tie),
        cmocka_unit_test(operating_points_allow_exactly_their_false_matches),
        cmocka_unit_test(normal_scores_give_the_textbook_eer),
        cmocka_unit_test(unusable_trials_are_refused),
        cmocka_unit_test(a_search_has_a_rival_even_when_its_mate_wins),
        cmocka_unit_test(the_fnir_counts_ties_and_failures_at_any_fpir),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
