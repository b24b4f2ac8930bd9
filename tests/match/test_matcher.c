#include "support/support.h"

#include "support/templates.h"

static const double DECISIVE = 1e-6;

/* The pairs are not kept. */
static whorl_match compare(const whorl_template *features, const whorl_probe_options *options,
                           const whorl_template *print, size_t *same_numbers)
{
    whorl_probe *probe;
    whorl_match *match;
    assert_ok(whorl_probe_create(features, options, &probe, NULL));
    assert_ok(whorl_compare(probe, print, &match, NULL));
    for (size_t i = 0; same_numbers && i < match->pair_count; i++)
        *same_numbers += match->pairs[i].probe == match->pairs[i].print;
    whorl_match summary = *match;
    summary.pairs = NULL;
    whorl_match_free(match);
    whorl_probe_free(probe);
    return summary;
}

static void pairs_every_minutia_at_any_rotation(void **state)
{
    (void)state;
    for (int angle = -120; angle < 128; angle += 19) {
        whorl_template *probe = synthetic_print((uint64_t)angle, 60);
        whorl_template *print = turned_template(probe, 60, angle);
        size_t right = 0;
        const whorl_match match = compare(probe, NULL, print, &right);
        assert_int_equal(right, 60);
        assert_float_equal(match.rotation, angle * 360.0 / WH_TURN, 1);
        assert_true(match.fmr < DECISIVE);
        whorl_template_free(print);
        whorl_template_free(probe);
    }
}

static void follows_a_bend_that_no_rigid_alignment_fits(void **state)
{
    (void)state;
    whorl_template *probe = synthetic_print(1, 100);
    whorl_template *print = turned_template(probe, 100, 0);
    for (int i = 0; i < 100; i++) {
        const float phase = (float)probe->minutiae[i].y / 130;
        print->minutiae[i].x = (int16_t)(print->minutiae[i].x + wh_round(22 * sinf(phase)));
    }
    size_t right = 0;
    compare(probe, NULL, print, &right);
    assert_in_range(right, 95, 100);
    whorl_template_free(print);
    whorl_template_free(probe);
}

static void keeps_to_a_rotation_limit(void **state)
{
    (void)state;
    whorl_template *probe = synthetic_print(2, 50);
    whorl_template *print = turned_template(probe, 50, WH_TURN / 8);
    assert_true(
        compare(probe, &(whorl_probe_options){.limit_rotation = true, .rotation = 45}, print, NULL)
            .fmr < DECISIVE);
    assert_true(
        compare(probe, &(whorl_probe_options){.limit_rotation = true, .rotation = 30}, print, NULL)
            .fmr > DECISIVE);
    whorl_probe *refused;
    assert_int_equal(
        whorl_probe_create(probe, &(whorl_probe_options){.limit_rotation = true, .rotation = 181},
                           &refused, NULL),
        WHORL_ERR_ARGUMENT);
    whorl_template_free(print);
    whorl_template_free(probe);
}

static void answers_a_probe_of_five_minutiae(void **state)
{
    (void)state;
    int found = 0;
    for (uint64_t finger = 0; finger < 20; finger++) {
        whorl_template *probe = synthetic_markup(finger, 60, 5);
        whorl_template *mate = synthetic_print(finger, 60);
        whorl_template *non_mate = synthetic_print(finger + 100, 60);
        const whorl_match match = compare(probe, NULL, mate, NULL);
        assert_true(match.score > 0 && match.pair_count > 0);
        found += match.score > compare(probe, NULL, non_mate, NULL).score;
        whorl_template_free(non_mate);
        whorl_template_free(mate);
        whorl_template_free(probe);
    }
    assert_in_range(found, 15, 20);
}

static void finds_a_patch_in_a_palm(void **state)
{
    (void)state;
    whorl_template *palm = synthetic_print(3, 3000);
    whorl_template *patch = synthetic_markup(3, 3000, 40);
    assert_true(compare(patch, NULL, palm, NULL).fmr < DECISIVE);
    assert_true(compare(palm, NULL, patch, NULL).fmr < DECISIVE);
    whorl_template_free(patch);
    whorl_template_free(palm);
}

static void gives_sound_results_for_senseless_templates(void **state)
{
    (void)state;
    static const int sides[] = {1, 3, 40, 400, WH_MAX_COORDINATE};
    wh_random random = {4};
    for (int round = 0; round < 100; round++) {
        whorl_template *probe =
            random_template(&random, 4 + wh_random_below(&random, 150), sides[round % 5]);
        whorl_template *print =
            random_template(&random, 4 + wh_random_below(&random, 150), sides[round / 5 % 5]);
        const whorl_match match = compare(probe, NULL, print, NULL);
        assert_true(match.score >= 0 && match.fmr > 0 && match.fmr <= 1);
        assert_in_range(match.pair_count, 0, wh_min(probe->minutia_count, print->minutia_count));
        whorl_template_free(print);
        whorl_template_free(probe);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_every_minutia_at_any_rotation),
        cmocka_unit_test(follows_a_bend_that_no_rigid_alignment_fits),
        cmocka_unit_test(keeps_to_a_rotation_limit),
        cmocka_unit_test(answers_a_probe_of_five_minutiae),
        cmocka_unit_test(finds_a_patch_in_a_palm),
        cmocka_unit_test(gives_sound_results_for_senseless_templates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
