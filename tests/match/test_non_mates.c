/* Non-mates that are much alike must still not match. */
#include "support/support.h"

#include "support/templates.h"

static const double MATCH_FMR = 1e-4;

static double fmr_of(const whorl_template *features, const whorl_template *print)
{
    whorl_probe *probe;
    whorl_match *match;
    assert_ok(whorl_probe_create(features, NULL, &probe, NULL));
    assert_ok(whorl_compare(probe, print, &match, NULL));
    const double fmr = match->fmr;
    whorl_match_free(match);
    whorl_probe_free(probe);
    return fmr;
}

static whorl_template *look_alike(whorl_pattern pattern, uint64_t number, uint32_t impression)
{
    whorl_synth_finger *finger;
    whorl_image *image;
    whorl_template *features;
    assert_ok(whorl_synth_look_alike_create(5, pattern, number, &finger, NULL));
    assert_ok(whorl_synth_image(finger, WHORL_SYNTH_IMPRESSION, impression, &image, NULL));
    assert_ok(whorl_extract(image, &(whorl_extract_options){.front_end = WHORL_FRONT_END_ADAPTIVE},
                            &features, NULL));
    whorl_image_free(image);
    whorl_synth_finger_free(finger);
    return features;
}

static void fingers_of_one_flow_keep_to_the_claimed_rate(void **state)
{
    (void)state;
    enum {
        FINGERS = 6
    };
    const whorl_pattern patterns[] = {WHORL_PATTERN_ARCH, WHORL_PATTERN_WHORL};
    for (size_t p = 0; p < WH_COUNT(patterns); p++) {
        whorl_template *prints[FINGERS];
        for (int i = 0; i < FINGERS; i++)
            prints[i] = look_alike(patterns[p], (uint64_t)i, 0);
        for (int i = 0; i < FINGERS * FINGERS; i++)
            if (i / FINGERS != i % FINGERS)
                assert_true(fmr_of(prints[i / FINGERS], prints[i % FINGERS]) > 0.01);
        whorl_template *mate = look_alike(patterns[p], 0, 1);
        assert_true(fmr_of(mate, prints[0]) < 1e-9);
        whorl_template_free(mate);
        for (int i = 0; i < FINGERS; i++)
            whorl_template_free(prints[i]);
    }
}

static void the_very_same_ridges_do_not_match_on_four_pairs(void **state)
{
    (void)state;
    whorl_template *print = look_alike(WHORL_PATTERN_LEFT_LOOP, 0, 0);
    assert_true(fmr_of(print, print) < MATCH_FMR);
    const int all = print->minutia_count;
    print->minutia_count = 4;
    for (int first = 0; first + 4 <= all; first += 4) {
        memmove(print->minutiae, print->minutiae + first, 4 * sizeof *print->minutiae);
        assert_true(fmr_of(print, print) > MATCH_FMR);
    }
    whorl_template_free(print);
}

typedef enum layout {
    CROWD,
    GRID,
    ROW,
    RING,
    LAYOUTS,
} layout;

/* The minutiae are sure, face nearly one way, and lie about `spacing` pixels apart. */
static whorl_template *laid_out(wh_random *random, layout kind, int side, float spacing)
{
    const int count = side * side;
    whorl_template *features;
    assert_ok(wh_template_new((size_t)count, 0, 0, &features, NULL));
    for (int i = 0; i < count; i++) {
        const int row = i / side;
        const float turn = kind == RING ? 2 * WH_PI * (float)i / (float)count : 0;
        const float radius = (float)count / (2 * WH_PI);
        const float places[LAYOUTS][2] = {
            [CROWD] = {wh_random_between(random, 0, (float)side / 4),
                       wh_random_between(random, 0, (float)side / 4)},
            [GRID] = {(float)(i % side), (float)row},
            [ROW] = {(float)i, 0},
            [RING] = {radius * (1 + cosf(turn)), radius * (1 - sinf(turn))},
        };
        features->minutiae[i] = (wh_minutia){
            .x = (int16_t)(places[kind][0] * spacing + wh_random_between(random, 0, 6)),
            .y = (int16_t)(places[kind][1] * spacing + wh_random_between(random, 0, 6)),
            .angle = wh_angle_from_radians(turn + wh_random_between(random, 1, 1.2f)),
            .quality = 95,
        };
    }
    return features;
}

static void crowded_and_regular_templates_do_not_match(void **state)
{
    (void)state;
    wh_random random = {7};
    for (int round = 0; round < 120; round++) {
        const int side = 4 + wh_random_below(&random, 9);
        const float spacing = round < LAYOUTS ? 0 : wh_random_between(&random, 5, 70);
        whorl_template *a = laid_out(&random, round % LAYOUTS, side, spacing);
        whorl_template *b = laid_out(&random, round % LAYOUTS, side, spacing);
        assert_true(fmr_of(a, b) > MATCH_FMR);
        whorl_template_free(b);
        whorl_template_free(a);
    }
}

static whorl_template *scattered_along_a_line(wh_random *random, int count, float direction)
{
    whorl_template *features;
    assert_ok(wh_template_new((size_t)count, 0, 0, &features, NULL));
    for (int i = 0; i < count; i++) {
        const float along = wh_random_between(random, -200, 200);
        features->minutiae[i] = (wh_minutia){
            .x = (int16_t)(250 + along * cosf(direction)),
            .y = (int16_t)(250 - along * sinf(direction)),
            .angle = wh_angle_from_radians(direction + (wh_random_below(random, 2) ? WH_PI : 0)),
            .quality = 80,
        };
    }
    return features;
}

static void minutiae_on_one_line_do_not_match(void **state)
{
    (void)state;
    wh_random random = {7};
    for (int round = 0; round < 500; round++) {
        whorl_template *a = scattered_along_a_line(&random, 6 + round % 7, (float)round);
        whorl_template *b = scattered_along_a_line(&random, 6 + round % 7, 0);
        assert_true(fmr_of(a, b) > MATCH_FMR);
        whorl_template_free(b);
        whorl_template_free(a);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fingers_of_one_flow_keep_to_the_claimed_rate),
        cmocka_unit_test(the_very_same_ridges_do_not_match_on_four_pairs),
        cmocka_unit_test(crowded_and_regular_templates_do_not_match),
        cmocka_unit_test(minutiae_on_one_line_do_not_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
