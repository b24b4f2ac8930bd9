#include "support/support.h"

#include "base/random.h"
#include "search/loans.h"

enum {
    MEMBERS = 40,
    TRIALS = 2000,
};

static wh_loans plan(int member, int size, const uint64_t *left, size_t left_before)
{
    return wh_plan_loans(&(whorl_cluster){.member = member, .size = size}, left, left_before);
}

static void every_print_lent_is_borrowed_once(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        wh_random random = wh_random_stream(1, (uint64_t)trial);
        const int size = 1 + wh_random_below(&random, MEMBERS);
        const int scale = 1 << wh_random_below(&random, 31);
        uint64_t left[MEMBERS], total = 0;
        for (int i = 0; i < size; i++)
            total += left[i] =
                wh_random_below(&random, 4) ? (uint64_t)wh_random_below(&random, scale) : 0;
        const size_t before = total + (size_t)wh_random_below(&random, scale);
        size_t lent = 0, borrowed = 0;
        for (int i = 0; i < size; i++) {
            const wh_loans loans = plan(i, size, left, before);
            assert_int_equal(loans.total, total);
            assert_int_equal(loans.lent.from, lent);
            assert_int_equal(loans.borrowed.from, borrowed);
            lent += loans.lent.count;
            borrowed += loans.borrowed.count;
            /* Nobody crosses the mean. */
            const size_t mean = total / (size_t)size;
            assert_true(loans.lent.count == 0 || left[i] >= mean + loans.lent.count);
            assert_true(loans.borrowed.count == 0 || left[i] + loans.borrowed.count <= mean + 1);
        }
        assert_int_equal(lent, plan(0, size, left, before).pool);
        assert_int_equal(borrowed, lent);
        assert_in_range(lent, 0, WH_MAX_POOL);
    }
}

static void loans_level_the_members(void **state)
{
    (void)state;
    const uint64_t left[] = {130, 100, 60, 110};
    const size_t before = 1200;
    for (int i = 0; i < 4; i++) {
        const wh_loans loans = plan(i, 4, left, before);
        assert_int_equal(left[i] - loans.lent.count + loans.borrowed.count, 100);
    }
}

static void a_loan_is_at_most_half_of_a_stint(void **state)
{
    (void)state;
    const uint64_t left[] = {1000, 0};
    assert_int_equal(plan(1, 2, left, 0).borrowed.count, 0);
    assert_int_equal(plan(1, 2, left, 1001).borrowed.count, 1);
    assert_int_equal(plan(1, 2, left, 1080).borrowed.count, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_print_lent_is_borrowed_once),
        cmocka_unit_test(loans_level_the_members),
        cmocka_unit_test(a_loan_is_at_most_half_of_a_stint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
