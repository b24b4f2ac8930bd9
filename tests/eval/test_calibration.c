#include "support/support.h"

#include "base/random.h"

enum {
    GROUPS = 50,
    EACH = 400,
    ROUNDS = 200,
};

static void add(whorl_non_mates *group, int count, double fmr)
{
    for (int i = 0; i < count; i++)
        whorl_count_non_mate(group, fmr);
}

static void claims_go_as_far_as_a_false_match_is_expected_or_observed(void **state)
{
    (void)state;
    whorl_non_mates group = {0};
    assert_int_equal(whorl_calibration_of(&group, 1).claim_count, 0);
    add(&group, 99, 0.0101);
    add(&group, 5, NAN);
    assert_int_equal(whorl_calibration_of(&group, 1).claim_count, 0);

    add(&group, 881, 0.5);
    add(&group, 20, 0.01);
    const whorl_calibration all = whorl_calibration_of(&group, 1);
    assert_int_equal(all.comparisons, 1000);
    assert_int_equal(all.claim_count, 2);
    assert_int_equal(all.claims[0].observed, 20);
    assert_float_equal(all.claims[0].expected, 10, 1e-6);
    assert_float_equal(all.claims[0].ratio, 2, 1e-6);
    assert_float_equal(all.claims[0].interval.high, 100 * whorl_wilson(20, 1000).high, 1e-6);
    assert_float_equal(all.claims[1].ratio, 0, 0);

    add(&group, 1, 5e-7);
    assert_int_equal(whorl_calibration_of(&group, 1).claim_count, 5);
}

static void a_count_that_a_list_cut_short_gives_no_ratio(void **state)
{
    (void)state;
    whorl_non_mates group = {0};
    add(&group, 3, 1e-3);
    add(&group, 2, 5e-3);
    whorl_count_unlisted(&group, 0, 5e-3);
    assert_false(whorl_calibration_of(&group, 1).claims[0].cut_short);

    whorl_count_unlisted(&group, 995, 5e-3);
    const whorl_calibration all = whorl_calibration_of(&group, 1);
    assert_true(all.claims[0].cut_short);
    assert_true(isnan(all.claims[0].ratio) && isnan(all.claims[0].interval.high));
    assert_false(all.claims[1].cut_short);
    assert_float_equal(all.claims[1].ratio, 3, 1e-6);
}

/* The claim is right on average, but each group's rate is its own multiple of it. */
static int rounds_that_cover_one(bool clustered)
{
    wh_random random = {1};
    int covered = 0;
    for (int round = 0; round < ROUNDS; round++) {
        whorl_non_mates groups[GROUPS] = {0};
        for (int i = 0; i < GROUPS; i++) {
            const double factor = !clustered ? 1 : wh_random_below(&random, 4) ? 0.1 : 3.7;
            for (int k = 0; k < EACH; k++)
                add(&groups[i], 1, (wh_random_below(&random, 1000000) + 1) / 1e6 / factor);
        }
        const whorl_interval ratio = whorl_calibration_of(groups, GROUPS).claims[0].interval;
        covered += ratio.low <= 1 && 1 <= ratio.high;
    }
    return covered;
}

static void the_interval_holds_though_false_matches_cluster(void **state)
{
    (void)state;
    assert_in_range(rounds_that_cover_one(false), 180, 198);
    assert_in_range(rounds_that_cover_one(true), 180, 198);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(claims_go_as_far_as_a_false_match_is_expected_or_observed),
        cmocka_unit_test(a_count_that_a_list_cut_short_gives_no_ratio),
        cmocka_unit_test(the_interval_holds_though_false_matches_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
