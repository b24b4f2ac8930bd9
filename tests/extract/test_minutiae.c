#include <string.h>

#include "extract/false_minutiae.h"
#include "extract/features.h"
#include "extract/peaks.h"
#include "support/drawn_ridges.h"
#include "support/support.h"
#include "template/template.h"

static const whorl_stage_hook NO_HOOK = {0};

static int count_pixels(const wh_bitmap *bitmap)
{
    int count = 0;
    for (int i = 0; i < bitmap->height * bitmap->stride; i++)
        count += wh_count_bits(bitmap->words[i]);
    return count;
}

static void a_bar_thins_to_its_centre_line(void **state)
{
    (void)state;
    wh_plane plane;
    assert_ok(wh_plane_new(40, 15, &plane, NULL));
    fill_box(&plane, 5, 5, 30, 5, -1);
    wh_skeleton skeleton;
    assert_ok(wh_skeleton_find(&plane, WH_VALLEYS, &skeleton, NULL));
    assert_int_equal(count_pixels(&skeleton.lines), 26);
    for (int i = 0; i < 26; i++) {
        const int pixel = 7 * skeleton.pitch + 7 + i;
        assert_true(wh_skeleton_has(&skeleton, pixel));
        assert_int_equal(wh_skeleton_branches(&skeleton, pixel), i % 25 ? 2 : 1);
    }
    assert_int_equal(count_pixels(&skeleton.tips), 2);
    assert_int_equal(skeleton.tips.words[7], UINT64_C(1) << 7 | UINT64_C(1) << 32);
    wh_skeleton_free(&skeleton);
    wh_plane_free(&plane);
}

/* Rows that are done are passed over in stretches, so a shift down moves their edges. */
static void a_blot_thins_alike_wherever_it_lies(void **state)
{
    (void)state;
    enum {
        WIDTH = 1000,
        SIDE = 19
    };
    uint64_t first[SIDE];
    for (int top = 2; top < 8; top++) {
        wh_plane plane;
        assert_ok(wh_plane_new(WIDTH, 2 * SIDE, &plane, NULL));
        fill_box(&plane, 5, top, SIDE + 12, SIDE, 1);
        wh_skeleton skeleton;
        assert_ok(wh_skeleton_find(&plane, WH_RIDGES, &skeleton, NULL));
        assert_int_equal(count_pixels(&skeleton.lines), 13);
        for (int row = 0; row < SIDE; row++) {
            const uint64_t word = skeleton.lines.words[(top + row) * skeleton.lines.stride];
            first[row] = top == 2 ? word : first[row];
            assert_int_equal(word, first[row]);
        }
        wh_skeleton_free(&skeleton);
        wh_plane_free(&plane);
    }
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
    assert_int_equal(count_pixels(&ridge.lines), 1);
    assert_int_equal(count_pixels(&valley.lines), 2);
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

static wh_detections sifted_tips(const wh_ridges *ridges)
{
    wh_detections tips = {0};
    static const wh_polarity polarities[] = {WH_RIDGES, WH_VALLEYS};
    for (size_t i = 0; i < WH_COUNT(polarities); i++) {
        wh_skeleton skeleton;
        assert_ok(wh_skeleton_find(&ridges->response, polarities[i], &skeleton, NULL));
        assert_ok(wh_detect_minutiae(ridges, &skeleton, &tips, NULL));
        wh_skeleton_free(&skeleton);
    }
    wh_drop_false_minutiae(ridges, &tips);
    return tips;
}

static void an_ending_points_back_along_its_ridge(void **state)
{
    (void)state;
    wh_ridges ridges = bars();
    fill_box(&ridges.response, 100, 50, 100, 5, -1);
    wh_detections tips = sifted_tips(&ridges);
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
    wh_detections tips = sifted_tips(&ridges);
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
    wh_detections tips = sifted_tips(&ridges);
    assert_int_equal(tips.count, 2);
    assert_float_equal(tips.items[0].quality, 1, 0.01);
    assert_float_equal(tips.items[1].quality, 0.5, 0.01);
    free(tips.items);
    wh_ridges_free(&ridges);
}

/* As the network is trained to draw a minutia that points left. */
static void add_heat(wh_ridges *ridges, float x, float y, float height)
{
    const int side = ridges->response.width / WH_HEAT_STEP;
    if (!ridges->heat.values) {
        assert_ok(wh_plane_new(side, side, &ridges->heat, NULL));
        assert_ok(wh_plane_new(side, side, &ridges->heat_cos, NULL));
        assert_ok(wh_plane_new(side, side, &ridges->heat_sin, NULL));
        fill_box(&ridges->heat_cos, 0, 0, side, side, -1);
    }
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const float distance = hypotf(2 * (float)column + 0.5f - x, 2 * (float)row + 0.5f - y);
            wh_plane_row(&ridges->heat, row)[column] += height * expf(-wh_square(distance / 3) / 2);
        }
    }
}

static void peaks_are_placed_between_cells_and_typed_by_the_response(void **state)
{
    (void)state;
    wh_ridges ridges = bars();
    add_heat(&ridges, 99.5f, 51.5f, 0.9f); /* equally on four cells of a ridge */
    add_heat(&ridges, 61.1f, 127, 0.5f);   /* in a valley */
    add_heat(&ridges, 150, 150, 0.02f);    /* too faint */
    add_heat(&ridges, 1, 170, 1);          /* at the edge */
    wh_detections peaks = {0};
    assert_ok(wh_find_peaks(&ridges, &peaks, NULL));
    assert_int_equal(peaks.count, 2);
    assert_float_equal(hypotf(peaks.items[0].x - 99.5f, peaks.items[0].y - 51.5f), 0, 0.1);
    assert_float_equal(hypotf(peaks.items[1].x - 61.1f, peaks.items[1].y - 127), 0, 0.1);
    assert_int_equal(peaks.items[0].type, WHORL_MINUTIA_ENDING);
    assert_int_equal(peaks.items[1].type, WHORL_MINUTIA_BIFURCATION);
    assert_float_equal(cosf(peaks.items[0].direction), -1, 0.01);
    assert_float_equal(peaks.items[1].quality, 0.5, 0.03);
    free(peaks.items);
    wh_ridges_free(&ridges);
}

static void two_witnesses_make_one_surer_minutia(void **state)
{
    (void)state;
    wh_ridges ridges = bars();
    fill_box(&ridges.response, 100, 30, 100, 5, -1);
    fill_box(&ridges.response, 100, 100, 100, 5, -1);
    add_heat(&ridges, 103, 102, 0.7f);
    add_heat(&ridges, 100, 172, 0.7f);
    whorl_template *features;
    whorl_error error;
    assert_int_equal(wh_template_from_ridges(&ridges, &NO_HOOK, &features, &error), WHORL_ERR_POOR);
    assert_non_null(strstr(error.message, "too few minutiae: 3,"));

    wh_detections found = sifted_tips(&ridges);
    assert_ok(wh_find_peaks(&ridges, &found, NULL));
    wh_fuse_detections(&found);
    assert_int_equal(found.count, 3);
    const wh_detection *tip = &found.items[0];
    const wh_detection *both = &found.items[1];
    const wh_detection *peak = &found.items[2];
    assert_float_equal(both->x, 103, 0.1);
    assert_true(both->quality > 1.3f * wh_maxf(tip->quality, peak->quality));
    free(found.items);
    wh_ridges_free(&ridges);
}

static void the_map_ends_with_the_print(void **state)
{
    (void)state;
    const ridge_drawing drawing = planted_print();
    wh_ridges ridges = ideal_ridges(&drawing);
    fill_box(&ridges.mask, 28, 0, 4, 32, 0);
    fill_box(&ridges.mask, 0, 22, 32, 10, 0);
    whorl_template *features;
    assert_ok(wh_template_from_ridges(&ridges, &NO_HOOK, &features, NULL));
    assert_int_equal(features->map_columns, 28);
    assert_int_equal(features->map_rows, 22);
    whorl_template_free(features);
    wh_ridges_free(&ridges);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bar_thins_to_its_centre_line),
        cmocka_unit_test(a_blot_thins_alike_wherever_it_lies),
        cmocka_unit_test(only_the_stronger_passes_a_corner_crossing),
        cmocka_unit_test(minutiae_stay_put_as_endings_turn_into_forks),
        cmocka_unit_test(an_ending_points_back_along_its_ridge),
        cmocka_unit_test(gaps_bridges_pores_and_spurs_are_not_minutiae),
        cmocka_unit_test(quality_follows_clarity),
        cmocka_unit_test(peaks_are_placed_between_cells_and_typed_by_the_response),
        cmocka_unit_test(two_witnesses_make_one_surer_minutia),
        cmocka_unit_test(the_map_ends_with_the_print),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
