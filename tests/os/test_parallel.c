#include "support/support.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "os/parallel.h"

enum {
    COUNT = 1000,
    THREADS = 4,
};

typedef struct tally {
    atomic_int runs[COUNT];
    size_t first_failing;
} tally;

static whorl_status count_run(void *user, size_t number, whorl_error *error)
{
    tally *counts = user;
    counts->runs[number]++;
    return number < counts->first_failing ? WHORL_OK : wh_fail(error, WHORL_ERR_IO, "%zu", number);
}

static void the_lowest_failure_is_reported_and_ends_the_loop(void **state)
{
    (void)state;
    for (size_t first = 0; first < 100; first++) {
        tally counts = {.first_failing = first};
        whorl_error error;
        assert_int_equal(wh_parallel_for(COUNT, THREADS, count_run, &counts, &error), WHORL_ERR_IO);
        assert_int_equal(strtoul(error.message, NULL, 10), first);
        assert_int_equal(counts.runs[first + THREADS], 0);
    }
}

static void a_late_loop_resumes_and_does_each_number_once(void **state)
{
    (void)state;
    tally counts = {.first_failing = COUNT};
    for (size_t next = 0; next < COUNT;) {
        const size_t before = next;
        assert_ok(wh_parallel_for_until(1e-9, &next, COUNT, THREADS, count_run, &counts, NULL));
        assert_in_range(next - before, 1, THREADS);
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(counts.runs[i], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_failure_is_reported_and_ends_the_loop),
        cmocka_unit_test(a_late_loop_resumes_and_does_each_number_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
