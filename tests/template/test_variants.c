#include <math.h>

#include "support/support.h"
#include "template/variants.h"

enum {
    SIDE = 20, /* cells */
    FLOW = 70,
};

/* Straight ridges with a crest through the origin. */
static uint8_t phase_at(int column, int row, double period)
{
    const double direction = FLOW * WH_PI_DOUBLE / WH_TURN;
    const double across =
        wh_map_centre(column) * sin(direction) + wh_map_centre(row) * cos(direction);
    return (uint8_t)lround(across / period * WH_TURN);
}

static void scaling_keeps_the_ridges_and_the_minutiae_together(void **state)
{
    (void)state;
    whorl_template *features;
    assert_ok(wh_template_new(WHORL_MIN_MINUTIAE, SIDE, SIDE, &features, NULL));
    features->minutiae[1] = (wh_minutia){.x = 120, .y = 40, .angle = 9};
    for (int i = 0; i < SIDE * SIDE; i++)
        features->map[i] =
            (wh_map_cell){FLOW, 8 * WH_PERIOD_STEPS, 90, phase_at(i % SIDE, i / SIDE, 8)};
    for (int quarters = 2; quarters <= 6; quarters++) {
        whorl_template *scaled;
        assert_ok(wh_template_scaled(features, quarters / 4.0, &scaled, NULL));
        const wh_minutia moved = scaled->minutiae[1];
        assert_true(moved.x == 30 * quarters && moved.y == 10 * quarters && moved.angle == 9);
        assert_int_equal(scaled->map_columns, SIDE * quarters / 4);
        for (int i = 0; i < scaled->map_columns * scaled->map_rows; i++) {
            const uint8_t expected =
                phase_at(i % scaled->map_columns, i / scaled->map_columns, 2.0 * quarters);
            assert_int_equal(scaled->map[i].period, 2 * quarters * WH_PERIOD_STEPS);
            assert_in_range(wh_angle_gap(scaled->map[i].phase, expected), 0, 2);
        }
        whorl_template_free(scaled);
    }
    whorl_template_free(features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_keeps_the_ridges_and_the_minutiae_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
