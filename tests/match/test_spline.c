#include "support/support.h"

#include <stdalign.h>

#include "base/random.h"
#include "match/spline.h"

enum {
    POINTS = 80,
    KNOTS = 50,
};

static wh_point bend(wh_point at)
{
    return (wh_point){at.x * 1.05f + 6 * sinf(at.y / 90) + 3, at.y + 5 * cosf(at.x / 110)};
}

static void learns_a_bend_and_knows_where_it_is_unsure(void **state)
{
    (void)state;
    wh_random random = {3};
    wh_point positions[POINTS + 1] = {[POINTS] = {700, 700}};
    for (int i = 0; i < POINTS; i++)
        positions[i] =
            (wh_point){wh_random_between(&random, 0, 300), wh_random_between(&random, 0, 300)};
    static alignas(WH_BUMP_ALIGNMENT) uint8_t block[1 << 16];
    wh_bump bump = {(uintptr_t)block};
    wh_spline_points points = {.centre = {150, 150}};
    wh_spline spline;
    wh_spline_points_lay_out(&points, POINTS + 1, &bump);
    wh_spline_lay_out(&spline, &points, &bump);
    for (int i = 0; i <= POINTS; i++)
        wh_spline_points_place(&points, i, &(wh_frame){positions[i], 1, 0});
    const wh_frame still = wh_frame_at((wh_point){0}, 0);
    wh_spline_restart(&spline, &(wh_rigid){still, still}, 1);
    assert_float_equal(spline.x[5], positions[5].x, 0.01);

    for (int i = 0; i < KNOTS; i++)
        wh_spline_pin(&spline, i, bend(positions[i]), 0.1f);
    for (int i = KNOTS; i < POINTS; i++) {
        assert_true(wh_distance_squared(wh_spline_at(&spline, i), bend(positions[i])) < 1);
        assert_true(spline.variance[i] * 20 < spline.variance[POINTS]);
    }

    float x[2 * (POINTS + 1)];
    float y[2 * (POINTS + 1)];
    wh_spline_carry(&spline, &points, x, y);
    for (int i = 0; i < POINTS; i++)
        assert_true(wh_distance_squared(wh_spline_at(&spline, i), (wh_point){x[i], y[i]}) < 0.01f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learns_a_bend_and_knows_where_it_is_unsure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
