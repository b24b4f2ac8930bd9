#include "extract/features.h"
#include "extract/sift.h"
#include "support/drawn_ridges.h"
#include "support/support.h"
#include "template/template.h"

static const whorl_stage_hook NO_HOOK = {0};

static void a_bar_thins_to_its_centre_line(void **state)
{
    (void)state;
    wh_plane plane;
    assert_ok(wh_plane_new(40, 15, &plane, NULL));
    fill_box(&plane, 5, 5, 30, 5, -1);
    wh_skeleton skeleton;
    assert_ok(wh_skeleton_find(&plane, WH_VALLEYS, &skeleton, NULL));
    assert_int_equal(skeleton.count, 26);
    for (int i = 0; i < skeleton.count; i++) {
        assert_int_equal(skeleton.pixels[i], 7 * 40 + 7 + i);
        assert_int_equal(wh_skeleton_branches(&skeleton, skeleton.pixels[i]), i % 25 ? 2 : 1);
    }
    wh_skeleton_free(&skeleton);
    wh_plane_free(&plane);
}

static void only_the_stronger_passes_a_corner_crossing(void **state)
{
    (void)state;
    wh_plane plane;
    assert_ok(wh_plane_new(4, 4, &plane, NULL));
    plane.values[5] = plane.values[10] = 1;
    plane.values[6] = plane.values[9] = -2;
    wh_skeleton ridge;
    wh_skeleton valley;
    assert_ok(wh_skeleton_find(&plane, WH_RIDGES, &ridge, NULL));
    assert_ok(wh_skeleton_find(&plane, WH_VALLEYS, &valley, NULL));
    assert_int_equal(ridge.count, 1);
    assert_int_equal(valley.count, 2);
    wh_skeleton_free(&ridge);
    wh_skeleton_free(&valley);
    wh_plane_free(&plane);
}

/* The type of the one minutia that lies at a planted one and points its way. */
static whorl_minutia_type find_planted(const whorl_template *features, const ridge_drawing *drawing,
                                       size_t number)
{
    const planted_minutia *planted = &drawing->minutiae[number];
    const uint8_t angle = wh_angle_from_radians(planted_direction(drawing, number));
    for (int i = 0; i < features->minutia_count; i++) {
        const wh_minutia *found = &features->minutiae[i];
        if (hypotf((float)found->x - planted->x, (float)found->y - planted->y) <= 3 &&
            wh_angle_gap(found->angle, angle) <= 8)
            return found->type;
    }
    return WHORL_MINUTIA_UNKNOWN;
}

static void minutiae_stay_put_as_endings_turn_into_forks(void **state)
{
    (void)state;
    ridge_drawing drawing = planted_print();
    unsigned types_seen = 0;
    for (int eighth = 0; eighth < 8; eighth++) {
        drawing.phase = (float)eighth * WH_PI / 4;
        wh_ridges ridges = ideal_ridges(&drawing);
        whorl_template *features;
        assert_ok(wh_template_from_ridges(&ridges, &NO_HOOK, &features, NULL));
        assert_int_equal(features->minutia_count, drawing.minutia_count);
        for (size_t i = 0; i < drawing.minutia_count; i++)
            assert_int_not_equal(find_planted(features, &drawing, i), WHORL_MINUTIA_UNKNOWN);
        types_seen |= 1U << find_planted(features, &drawing, 0);
        whorl_template_free(features);
        wh_ridges_free(&ridges);
    }
    assert_int_equal(types_seen, 1U << WHORL_MINUTIA_ENDING | 1U << WHORL_MINUTIA_BIFURCATION);
}

/* Level ridges on the rows 0 to 4 of every ten. */
static wh_ridges bars(void)
{
    const ridge_drawing drawing = straight_ridges(200, 10, 0);
    wh_ridges ridges = ideal_ridges(&drawing);
    for (int y = 0; y < drawing.side; y++)
        fill_box(&ridges.response, 0, y, drawing.side, 1, y % 10 < 5 ? 1 : -1);
    return ridges;
}

static wh_candidates sifted_tips(const wh_ridges *ridges)
{
    wh_candidates tips = {0};
    static const wh_polarity polarities[] = {WH_RIDGES, WH_VALLEYS};
    for (size_t i = 0; i < WH_COUNT(polarities); i++) {
        wh_skeleton skeleton;
        assert_ok(wh_skeleton_find(&ridges->response, polarities[i], &skeleton, NULL));
        assert_ok(wh_find_candidates(ridges, &skeleton, &tips, NULL));
        wh_skeleton_free(&skeleton);
    }
    wh_sift_candidates(ridges, &tips);
    return tips;
}

static void an_ending_points_back_along_its_ridge(void **state)
{
    (void)state;
    wh_ridges ridges = bars();
    fill_box(&ridges.response, 100, 50, 100, 5, -1);
    wh_candidates tips = sifted_tips(&ridges);
    assert_int_equal(tips.count, 1);
    assert_int_equal(tips.items[0].type, WHORL_MINUTIA_ENDING);
    assert_float_equal(tips.items[0].x, 99.5, 1);
    assert_float_equal(tips.items[0].y, 52, 1);
    assert_float_equal(cosf(tips.items[0].direction), -1, 0.01);
    free(tips.items);
    wh_ridges_free(&ridges);
}

static void gaps_bridges_pores_and_spurs_are_not_minutiae(void **state)
{
    (void)state;
    wh_ridges ridges = bars();
    fill_box(&ridges.response, 61, 50, 6, 5, -1);  /* a gap, across two of the sieve's buckets */
    fill_box(&ridges.response, 140, 55, 5, 5, 1);  /* a bridge */
    fill_box(&ridges.response, 60, 122, 3, 1, -1); /* a pore */
    fill_box(&ridges.response, 140, 125, 2, 3, 1); /* a spur */
    fill_box(&ridges.response, 100, 157, 4, 1, 1); /* an island */
    wh_candidates tips = sifted_tips(&ridges);
    assert_int_equal(tips.count, 0);
    free(tips.items);
    wh_ridges_free(&ridges);
}

static void quality_follows_clarity(void **state)
{
    (void)state;
    wh_ridges ridges = bars();
    for (int y = 30; y <= 170; y += 70)
        fill_box(&ridges.response, 100, y, 100, 5, -1);
    fill_box(&ridges.clarity, 0, 9, 25, 8, 0.5f);
    fill_box(&ridges.clarity, 0, 17, 25, 8, 0.02f);
    wh_candidates tips = sifted_tips(&ridges);
    assert_int_equal(tips.count, 2);
    assert_float_equal(tips.items[0].quality, 1, 0.01);
    assert_float_equal(tips.items[1].quality, 0.5, 0.01);
    free(tips.items);
    wh_ridges_free(&ridges);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bar_thins_to_its_centre_line),
        cmocka_unit_test(only_the_stronger_passes_a_corner_crossing),
        cmocka_unit_test(minutiae_stay_put_as_endings_turn_into_forks),
        cmocka_unit_test(an_ending_points_back_along_its_ridge),
        cmocka_unit_test(gaps_bridges_pores_and_spurs_are_not_minutiae),
        cmocka_unit_test(quality_follows_clarity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
