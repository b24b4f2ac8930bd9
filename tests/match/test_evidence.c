/* The clues that come from ridges, and the score made of them. */
#include "support/support.h"

#include "image/orient.h"
#include "match/matcher.h"
#include "match/score.h"
#include "support/templates.h"

/* As wh_image_orient numbers them. */
enum {
    UPRIGHT = 1,
    FLIPPED = 2,
    QUARTER_TURNED = 6,
};

static whorl_template *extracted(uint64_t number, unsigned orientation)
{
    whorl_synth_finger *finger;
    whorl_image *image;
    whorl_template *features;
    assert_ok(whorl_synth_finger_create(3, number, &finger, NULL));
    assert_ok(whorl_synth_image(finger, WHORL_SYNTH_MASTER, 0, &image, NULL));
    assert_ok(wh_image_orient(&image, orientation, NULL));
    assert_ok(whorl_extract(image, &(whorl_extract_options){.front_end = WHORL_FRONT_END_ADAPTIVE},
                            &features, NULL));
    whorl_image_free(image);
    whorl_synth_finger_free(finger);
    return features;
}

/* Of the heaviest seed. */
static wh_evidence evidence_for(const whorl_template *features, bool mirrored,
                                const whorl_template *print)
{
    whorl_probe *probe;
    wh_alignments tried;
    assert_ok(
        whorl_probe_create(features, &(whorl_probe_options){.mirrored = mirrored}, &probe, NULL));
    assert_ok(wh_match_alignments(probe, print, &tried, NULL));
    whorl_probe_free(probe);
    assert_true(tried.count > 0);
    return tried.evidence[0];
}

static void the_same_ridges_are_in_step_however_they_lie(void **state)
{
    (void)state;
    whorl_template *print = extracted(0, UPRIGHT);
    const unsigned orientations[] = {QUARTER_TURNED, FLIPPED};
    for (size_t i = 0; i < WH_COUNT(orientations); i++) {
        whorl_template *probe = extracted(0, orientations[i]);
        const wh_evidence evidence = evidence_for(probe, orientations[i] == FLIPPED, print);
        assert_true(evidence.amounts[WH_NEAR_COHERENCE] > 0.85f);
        whorl_template_free(probe);
    }
    whorl_template *non_mate = extracted(1, UPRIGHT);
    assert_true(evidence_for(non_mate, false, print).amounts[WH_NEAR_COHERENCE] < 0.5f);
    whorl_template_free(non_mate);
    whorl_template_free(print);
}

static void an_unpaired_minutia_counts_only_where_the_print_is_clear(void **state)
{
    (void)state;
    whorl_template *probe = extracted(0, UPRIGHT);
    whorl_template *print;
    assert_ok(wh_template_copy(probe, &print, NULL));
    assert_true(evidence_for(probe, false, print).amounts[WH_PROBE_MISSES] == 0);

    for (int i = 0; i < probe->minutia_count; i += 3)
        probe->minutiae[i].angle += WH_HALF_TURN;
    assert_true(evidence_for(probe, false, print).amounts[WH_PROBE_MISSES] > 2);

    for (int i = 0; i < print->map_columns * print->map_rows; i++)
        print->map[i].quality = 1;
    assert_true(evidence_for(probe, false, print).amounts[WH_PROBE_MISSES] < 0.1f);
    whorl_template_free(print);
    whorl_template_free(probe);
}

static void reversed_tones_cost_little(void **state)
{
    (void)state;
    whorl_template *probe = extracted(0, UPRIGHT);
    whorl_template *print;
    assert_ok(wh_template_copy(probe, &print, NULL));
    const wh_evidence before = evidence_for(probe, false, print);
    for (int i = 0; i < probe->minutia_count; i++)
        probe->minutiae[i].type ^= WHORL_MINUTIA_ENDING | WHORL_MINUTIA_BIFURCATION;
    for (int i = 0; i < probe->map_columns * probe->map_rows; i++)
        probe->map[i].phase += WH_HALF_TURN;
    const wh_evidence after = evidence_for(probe, false, print);
    const float *weights = wh_term_weights(WH_WITH_MAP, WH_WITH_MAP);
    assert_true(wh_weigh(weights, &after) > 0.85f * wh_weigh(weights, &before));
    whorl_template_free(print);
    whorl_template_free(probe);
}

static void a_score_is_its_rate_in_decibels_and_keeps_the_order_of_weights(void **state)
{
    (void)state;
    assert_float_equal(wh_false_match_rate(30 * WH_SCORE_STEPS), 1e-3, 1e-8);
    assert_int_equal(wh_calibrate(-INFINITY), 0);
    for (int weight = -20; weight < 500; weight++)
        assert_true(wh_calibrate((float)weight + 1) > wh_calibrate((float)weight));
    const int tenfold = wh_calibrate(100 + logf(10)) - wh_calibrate(100);
    assert_in_range(tenfold, 10 * WH_SCORE_STEPS - 1, 10 * WH_SCORE_STEPS + 1);
}

static void a_palm_must_show_more_than_a_finger(void **state)
{
    (void)state;
    whorl_template *probe = synthetic_markup(1, 100, 30);
    whorl_template *palm = synthetic_print(2, 3000);
    whorl_template *small = synthetic_print(2, 300);
    const float excess = evidence_for(probe, false, palm).amounts[WH_EXCESS_SIZE] -
                         evidence_for(probe, false, small).amounts[WH_EXCESS_SIZE];
    assert_float_equal(excess, logf(10), 0.1);
    for (int kind = 0; kind < WH_CONTENTS * WH_CONTENTS; kind++)
        assert_true(wh_term_weights(kind / WH_CONTENTS, kind % WH_CONTENTS)[WH_EXCESS_SIZE] == -1);
    whorl_template_free(small);
    whorl_template_free(palm);
    whorl_template_free(probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_ridges_are_in_step_however_they_lie),
        cmocka_unit_test(an_unpaired_minutia_counts_only_where_the_print_is_clear),
        cmocka_unit_test(reversed_tones_cost_little),
        cmocka_unit_test(a_score_is_its_rate_in_decibels_and_keeps_the_order_of_weights),
        cmocka_unit_test(a_palm_must_show_more_than_a_finger),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
