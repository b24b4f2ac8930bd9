/* The arithmetic that stands in for libm and qsort, against them. */
#include "support/support.h"

#include "base/random.h"
#include "gpu/warp.h"
#include "template/angle.h"

static void takes_logarithms_to_five_places(void **state)
{
    (void)state;
    assert_true(wh_log(1) == 0);
    wh_random random = {1};
    for (int i = 0; i < 10000; i++) {
        const float value = expf(wh_random_between(&random, -20, 20));
        assert_float_equal(wh_log(value), logf(value), 1e-5);
    }
}

static void turns_angles_into_steps_and_back(void **state)
{
    (void)state;
    for (int angle = -WH_TURN; angle < 2 * WH_TURN; angle++) {
        const float radians = wh_angle_radians(angle);
        assert_float_equal(wh_angle_cos(angle), cosf(radians), 1e-5);
        assert_float_equal(wh_angle_sin(angle), sinf(radians), 1e-5);
        for (int nudge = -1; nudge <= 1; nudge++) {
            const float near = radians + (float)nudge * 0.45f * wh_angle_radians(1);
            assert_int_equal(wh_angle_of(70 * cosf(near), -70 * sinf(near)), (uint8_t)angle);
        }
    }
    assert_int_equal(wh_angle_of(0, 0), 0);
}

static int compare_keys(const void *a, const void *b)
{
    return WH_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void sorts_any_number_of_keys(void **state)
{
    (void)state;
    enum {
        MOST = 140
    };
    wh_random random = {2};
    for (int count = 0; count <= MOST; count++) {
        uint64_t keys[MOST], expected[MOST], spare[MOST];
        for (int i = 0; i < MOST; i++)
            keys[i] = expected[i] = wh_random_bits(&random);
        wh_warp_sort(keys, spare, count);
        qsort(expected, (size_t)count, sizeof *expected, compare_keys);
        assert_memory_equal(keys, expected, sizeof keys);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_logarithms_to_five_places),
        cmocka_unit_test(turns_angles_into_steps_and_back),
        cmocka_unit_test(sorts_any_number_of_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
