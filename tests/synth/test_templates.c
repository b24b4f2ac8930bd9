#include "support/support.h"

#include <string.h>

#include "synth/flow.h"
#include "template/template.h"

enum {
    SEED = 5,
    FINGERS = 100,
};

static whorl_template *template_of(uint64_t seed, uint64_t finger, int minutiae)
{
    whorl_error error;
    whorl_template *features;
    assert_ok(whorl_synth_template(seed, finger, minutiae, &features, &error));
    return features;
}

static float distance(const wh_minutia *a, const wh_minutia *b)
{
    return hypotf((float)(a->x - b->x), (float)(a->y - b->y));
}

static const wh_minutia *nearest_to(const whorl_template *features, const wh_minutia *minutia)
{
    const wh_minutia *nearest = &features->minutiae[minutia == features->minutiae];
    for (int i = 0; i < features->minutia_count; i++) {
        const wh_minutia *other = &features->minutiae[i];
        if (other != minutia && distance(other, minutia) < distance(nearest, minutia))
            nearest = other;
    }
    return nearest;
}

static void expect_on_its_page(const whorl_template *features, int count)
{
    assert_int_equal(features->minutia_count, count);
    assert_int_equal(features->origin, WHORL_ORIGIN_SYNTHETIC);
    for (int i = 0; i < count; i++) {
        assert_in_range(features->minutiae[i].x, 0, features->source_width - 1);
        assert_in_range(features->minutiae[i].y, 0, features->source_height - 1);
        assert_in_range(features->minutiae[i].quality, 1, WH_MAX_QUALITY);
    }
}

static void a_finger_depends_on_its_arguments_alone(void **state)
{
    (void)state;
    whorl_template *made[] = {template_of(1, 2, 50), template_of(1, 2, 50), template_of(1, 3, 50),
                              template_of(2, 2, 50)};
    const size_t size = 50 * sizeof(wh_minutia);
    assert_memory_equal(made[0]->minutiae, made[1]->minutiae, size);
    assert_memory_not_equal(made[0]->minutiae, made[2]->minutiae, size);
    assert_memory_not_equal(made[0]->minutiae, made[3]->minutiae, size);
    for (size_t i = 0; i < 4; i++)
        whorl_template_free(made[i]);
}

static void every_allowed_count_is_met_and_others_are_refused(void **state)
{
    (void)state;
    whorl_error error;
    whorl_template *features;
    for (int count = WHORL_MIN_MINUTIAE; count <= WHORL_MAX_MINUTIAE; count += 1 + count / 8) {
        features = template_of(SEED, (uint64_t)count, count);
        expect_on_its_page(features, count);
        whorl_template_free(features);
        const int kept = wh_max(WHORL_MIN_MINUTIAE, count / 2);
        assert_ok(whorl_synth_markup(SEED, 1, count, kept, &features, &error));
        expect_on_its_page(features, kept);
        whorl_template_free(features);
    }
    assert_int_equal(whorl_synth_template(1, 1, -1, &features, &error), WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_synth_template(1, 1, WHORL_MAX_MINUTIAE + 1, &features, &error),
                     WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_synth_markup(1, 1, 20, 21, &features, &error), WHORL_ERR_ARGUMENT);
}

/* Random directions would put a quarter of the neighbours within an eighth of a half turn. */
static void neighbours_are_spaced_and_aligned_as_on_skin(void **state)
{
    (void)state;
    float gaps = 0;
    int aligned = 0;
    for (int finger = 0; finger < FINGERS; finger++) {
        whorl_template *features = template_of(SEED, (uint64_t)finger, 100);
        for (const wh_minutia *m = features->minutiae; m < features->minutiae + 100; m++) {
            const wh_minutia *nearest = nearest_to(features, m);
            assert_true(distance(m, nearest) >= 8);
            gaps += distance(m, nearest);
            aligned += wh_angle_gap(2 * m->angle, 2 * nearest->angle) <= WH_TURN / 8;
        }
        whorl_template_free(features);
    }
    assert_in_range(wh_round(gaps / (FINGERS * 100)), 20, 28);
    assert_true(aligned > FINGERS * 80);
}

/* Around a core the direction turns by half a turn, and around a delta by as much the other way. */
static int half_turns_around(const wh_finger_flow *flow, wh_xy point)
{
    enum {
        STEPS = 32
    };
    int doubled[STEPS];
    for (int i = 0; i < STEPS; i++) {
        const float angle = 2 * WH_PI * (float)i / STEPS;
        const wh_xy place = {point.x + 0.01f * cosf(angle), point.y + 0.01f * sinf(angle)};
        doubled[i] = wh_angle_from_radians(2 * wh_finger_flow_direction(flow, place));
    }
    int total = 0;
    for (int i = 0; i < STEPS; i++)
        total += wh_angle_turn(doubled[i], doubled[(i + 1) % STEPS]);
    return total / WH_TURN;
}

static void patterns_have_their_singular_points_and_natural_shares(void **state)
{
    (void)state;
    int seen[WHORL_PATTERN_WHORL + 1] = {0};
    wh_random random = {SEED};
    for (int finger = 0; finger < 1000; finger++) {
        const wh_finger_flow flow = wh_finger_flow_random(&random);
        seen[flow.pattern]++;
        for (int i = 0; i < flow.core_count; i++) {
            assert_int_equal(half_turns_around(&flow, flow.cores[i]), 1);
            assert_int_equal(half_turns_around(&flow, flow.deltas[i]), -1);
        }
    }
    assert_in_range(seen[WHORL_PATTERN_ARCH] + seen[WHORL_PATTERN_TENTED_ARCH], 40, 100);
    assert_in_range(seen[WHORL_PATTERN_WHORL], 230, 330);
}

/* Below a tented arch's core the ridges run straight down and part like rays from it. */
static void ridges_spread_away_from_a_core(void **state)
{
    (void)state;
    const wh_finger_flow flow = {.core_count = 1, .deltas = {{0, -1000}}, .dome_width = 1};
    assert_float_equal(wh_finger_flow_spread(&flow, (wh_xy){0, -0.5f}, -WH_PI / 2), 1, 0.01);
    assert_float_equal(wh_finger_flow_spread(&flow, (wh_xy){0, -0.5f}, WH_PI / 2), -1, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finger_depends_on_its_arguments_alone),
        cmocka_unit_test(every_allowed_count_is_met_and_others_are_refused),
        cmocka_unit_test(neighbours_are_spaced_and_aligned_as_on_skin),
        cmocka_unit_test(patterns_have_their_singular_points_and_natural_shares),
        cmocka_unit_test(ridges_spread_away_from_a_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
