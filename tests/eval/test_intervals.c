#include "support/support.h"

#include "base/random.h"

enum {
    MOST_PRINTS = 80
};

typedef struct pair_set {
    size_t prints, pairs;
    uint32_t fingers[MOST_PRINTS];
    whorl_trial trials[MOST_PRINTS * (MOST_PRINTS - 1) / 2];
} pair_set;

typedef double scorer(uint32_t first, uint32_t second, wh_random *random);

static whorl_status bootstrap(size_t fingers, size_t impressions, scorer *score, wh_random random,
                              uint64_t seed, whorl_det_intervals *intervals)
{
    static pair_set set;
    set = (pair_set){.prints = fingers * impressions};
    for (size_t later = 0; later < set.prints; later++) {
        const uint32_t finger = set.fingers[later] = (uint32_t)(later / impressions);
        for (size_t i = 0; i < later; i++)
            set.trials[set.pairs++] =
                (whorl_trial){score(set.fingers[i], finger, &random), set.fingers[i] == finger};
    }
    whorl_error error;
    return whorl_det_bootstrap(set.trials, set.fingers, set.prints, seed, intervals, &error);
}

static void assert_interval(whorl_interval interval, double low, double high)
{
    assert_float_equal(interval.low, low, 1e-4);
    assert_float_equal(interval.high, high, 1e-4);
}

/* The ends solve (p - k / n)^2 = 1.96^2 p (1 - p) / n. */
static void wilson_intervals_have_their_textbook_ends(void **state)
{
    (void)state;
    assert_interval(whorl_wilson(5, 10), 0.2366, 0.7634);
    assert_interval(whorl_wilson(0, 20), 0, 0.1611);
    assert_interval(whorl_wilson(20, 20), 0.8389, 1);
    assert_interval(whorl_wilson(81, 263), 0.2553, 0.3662);
    assert_interval(whorl_wilson(0, 0), 0, 1);
}

static double one_bad_finger(uint32_t first, uint32_t second, wh_random *random)
{
    (void)random;
    if (first != second)
        return 1;
    return first == 0 ? 0 : 2;
}

/* Ten draws take the bad finger never with a chance of 35%, three times or more with 7.0%, and four
 * times or more with 1.3%. More impressions of the same fingers must not narrow that. */
static void fingers_are_drawn_and_not_pairs(void **state)
{
    (void)state;
    for (size_t impressions = 2; impressions <= 8; impressions += 6) {
        whorl_det_intervals within;
        assert_ok(bootstrap(10, impressions, one_bad_finger, (wh_random){0}, 1, &within));
        assert_interval(within.eer, 0, 0.3);
        assert_interval(within.fmr100, 0, 0.3);
        assert_interval(within.zero_fmr, 0, 0.3);
    }
}

static double two_apart(uint32_t first, uint32_t second, wh_random *random)
{
    return wh_random_normal(random) + (first == second ? 2.0 : 0.0);
}

/* Unit normals two apart have an EER of 15.9%, and an FNMR of 62.8% at an FMR of 1%. */
static void intervals_usually_hold_the_true_rates(void **state)
{
    (void)state;
    int eer_held = 0;
    int fmr100_held = 0;
    for (uint64_t set = 0; set < 20; set++) {
        whorl_det_intervals within;
        assert_ok(bootstrap(20, 4, two_apart, wh_random_stream(1, set), 1, &within));
        eer_held += within.eer.low < 0.159 && within.eer.high > 0.159;
        fmr100_held += within.fmr100.low < 0.628 && within.fmr100.high > 0.628;
        assert_true(within.eer.high - within.eer.low < 0.12);
    }
    assert_in_range(eer_held, 17, 20);
    assert_in_range(fmr100_held, 17, 20);
}

static void the_seed_settles_the_intervals(void **state)
{
    (void)state;
    whorl_det_intervals first;
    whorl_det_intervals again;
    assert_ok(bootstrap(10, 4, two_apart, (wh_random){0}, 1, &first));
    assert_ok(bootstrap(10, 4, two_apart, (wh_random){0}, 1, &again));
    assert_memory_equal(&first, &again, sizeof first);
    assert_ok(bootstrap(10, 4, two_apart, (wh_random){0}, 2, &again));
    assert_memory_not_equal(&first, &again, sizeof first);
}

static void pairs_of_one_kind_are_refused(void **state)
{
    (void)state;
    whorl_det_intervals within;
    assert_int_equal(bootstrap(1, 4, two_apart, (wh_random){0}, 1, &within), WHORL_ERR_ARGUMENT);
    assert_int_equal(bootstrap(4, 1, two_apart, (wh_random){0}, 1, &within), WHORL_ERR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wilson_intervals_have_their_textbook_ends),
        cmocka_unit_test(fingers_are_drawn_and_not_pairs),
        cmocka_unit_test(intervals_usually_hold_the_true_rates),
        cmocka_unit_test(the_seed_settles_the_intervals),
        cmocka_unit_test(pairs_of_one_kind_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
