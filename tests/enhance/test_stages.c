#include <stdlib.h>

#include "base/random.h"
#include "enhance/adaptive/stages.h"
#include "enhance/contrast.h"
#include "support/drawn_ridges.h"
#include "support/support.h"

static const float DEGREE = WH_PI / 180;

static void add_noise(wh_plane *plane, float deviation)
{
    wh_random random = {7};
    for (size_t i = 0; i < wh_plane_area(plane); i++)
        plane->values[i] += deviation * wh_random_normal(&random);
}

static void blur_spreads_a_point_into_a_tent(void **state)
{
    (void)state;
    wh_plane plane;
    assert_ok(wh_plane_new(37, 21, &plane, NULL));
    wh_plane_row(&plane, 16)[31] = 81;
    assert_ok(wh_plane_blur(&plane, 1, NULL));
    for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width; x++)
            assert_float_equal(wh_plane_at(&plane, x, y),
                               wh_max(0, 3 - abs(x - 31)) * wh_max(0, 3 - abs(y - 16)), 1e-4);
    wh_plane_free(&plane);
}

static void opening_keeps_a_block_and_removes_a_line(void **state)
{
    (void)state;
    wh_plane plane;
    assert_ok(wh_plane_new(20, 20, &plane, NULL));
    fill_box(&plane, 2, 2, 5, 5, 3);
    fill_box(&plane, 0, 12, 20, 4, 9);
    assert_ok(wh_plane_open(&plane, 2, NULL));
    assert_float_equal(wh_plane_at(&plane, 2, 6), 3, 0);
    assert_float_equal(wh_plane_at(&plane, 10, 13), 0, 0);
    wh_plane_free(&plane);
}

static void smqt_ignores_gain_and_bias(void **state)
{
    (void)state;
    static const uint8_t greys[2][8] = {{1, 2, 3, 4, 5, 6, 7, 40},
                                        {55, 60, 65, 70, 75, 80, 85, 250}};
    static const uint8_t codes[8] = {0, 16, 32, 48, 64, 80, 96, 128};
    for (size_t i = 0; i < WH_COUNT(greys); i++) {
        whorl_image *image;
        whorl_image *quantised;
        assert_ok(whorl_image_create(greys[i], 8, 1, 8, WHORL_PPI, &image, NULL));
        assert_ok(wh_smqt(image, &quantised, NULL));
        assert_memory_equal(quantised->pixels, codes, sizeof codes);
        whorl_image_free(image);
        whorl_image_free(quantised);
    }
}

static void global_period_of_drawn_ridges(void **state)
{
    (void)state;
    static const float periods[] = {6, 7.5f, 9, 12, 16};
    for (size_t i = 0; i < WH_COUNT(periods); i++) {
        ridge_drawing drawing = straight_ridges(300, periods[i], (float)i);
        drawing.noise = 1;
        whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
        float period;
        assert_ok(wh_global_period(image, &period, NULL));
        assert_float_equal(period, periods[i], 0.07 * periods[i]);
        whorl_image_free(image);
    }
}

static void local_spectrum_finds_direction_and_period(void **state)
{
    (void)state;
    wh_fourier_window window;
    wh_window_init(&window, 9, 3.3f);
    for (int degrees = 0; degrees < 180; degrees += 5) {
        const float period = 7 + (float)(degrees % 7);
        const float flow = (float)degrees * DEGREE;
        const ridge_drawing drawing = straight_ridges(48, period, flow);
        wh_ridges ridges = ideal_ridges(&drawing);
        const wh_wave wave = wh_dominant_wave(&window, &ridges.response, 24, 24);
        const float found = atan2f(wave.flow_sin, wave.flow_cos) / 2;
        assert_float_equal(remainderf(found - flow, WH_PI), 0, 2 * DEGREE);
        assert_float_equal(wave.period, period, 0.04 * period);
        assert_true(wave.quality > 1.5f && wave.quality <= 2);
        wh_ridges_free(&ridges);
    }
}

static void flat_and_noisy_windows_have_low_quality(void **state)
{
    (void)state;
    wh_fourier_window window;
    wh_window_init(&window, 9, 3.3f);
    wh_plane plane;
    assert_ok(wh_plane_new(400, 40, &plane, NULL));
    assert_float_equal(wh_dominant_wave(&window, &plane, 20, 20).quality, 0, 0);
    add_noise(&plane, 1);
    for (int x = 20; x < plane.width; x += 40)
        assert_true(wh_dominant_wave(&window, &plane, x, 20).quality < 0.7f);
    wh_plane_free(&plane);
}

static void reexamination_only_improves_poor_cells(void **state)
{
    (void)state;
    const ridge_drawing drawing = straight_ridges(96, 9, 1);
    wh_ridges ridges = ideal_ridges(&drawing);
    add_noise(&ridges.response, 2);
    wh_wave *waves;
    assert_ok(wh_local_waves(&ridges.response, &ridges, 1, &waves, NULL));
    wh_fourier_window usual;
    wh_window_init(&usual, 9, WH_WINDOW_PERIODS);
    const int columns = ridges.mask.width;
    int improved = 0;
    for (int cell = 0; cell < columns * columns; cell++) {
        const wh_wave first =
            wh_dominant_wave(&usual, &ridges.response, wh_cell_centre(&ridges, cell % columns),
                             wh_cell_centre(&ridges, cell / columns));
        assert_true(waves[cell].quality >= first.quality);
        improved += waves[cell].quality > first.quality;
    }
    assert_true(improved > columns * columns / 4);
    free(waves);
    wh_ridges_free(&ridges);
}

static void trimmed_mean_ignores_an_outlier(void **state)
{
    (void)state;
    wh_ridges ridges;
    assert_ok(wh_ridges_new(72, 72, 8, &ridges, NULL));
    ridges.typical_period = 9;
    wh_wave waves[81];
    /* Upright ridges, whose angles lie on both sides of the wrap at 90 degrees. */
    for (int i = 0; i < 81; i++)
        waves[i] = (wh_wave){-1, i % 2 ? 0.01f : -0.01f, 10, 1.5f};
    waves[40] = (wh_wave){0, 1, 16, 1.5f};
    assert_ok(wh_smooth_waves(waves, 1, &ridges, NULL));
    assert_float_equal(fabsf(wh_flow_at(&ridges, 36, 36)), 90 * DEGREE, 0.5 * DEGREE);
    assert_float_equal(ridges.period.values[40], 10, 0.02);
    wh_ridges_free(&ridges);
}

/* The largest value, away from the edges, of the response less `gain` times the source. */
static float filter_error(const ridge_drawing *source, const ridge_drawing *tuning,
                          wh_kernel_shape shape, float gain)
{
    wh_ridges waves = ideal_ridges(source);
    wh_ridges ridges = ideal_ridges(tuning);
    assert_ok(wh_filter(&waves.response, shape, 1, &ridges, NULL));
    float worst = 0;
    for (int y = 16; y < source->side - 16; y++)
        for (int x = 16; x < source->side - 16; x++)
            worst = wh_maxf(worst, fabsf(wh_plane_at(&ridges.response, x, y) -
                                         gain * wh_plane_at(&waves.response, x, y)));
    wh_ridges_free(&waves);
    wh_ridges_free(&ridges);
    return worst;
}

static void filters_pass_fitting_ridges_and_stop_crossing_ones(void **state)
{
    (void)state;
    for (int degrees = 0; degrees < 180; degrees += 35) {
        const ridge_drawing fitting = straight_ridges(50, 9, (float)degrees * DEGREE);
        const ridge_drawing crossing = straight_ridges(50, 9, (float)(degrees + 90) * DEGREE);
        for (wh_kernel_shape shape = WH_KERNEL_MATCHED; shape <= WH_KERNEL_LONG; shape++) {
            assert_true(filter_error(&fitting, &fitting, shape, 1) < 0.05f);
            assert_true(filter_error(&crossing, &fitting, shape, 0) < 0.3f);
        }
    }
}

static void detail_is_positive_on_ridges_with_unit_amplitude(void **state)
{
    (void)state;
    const ridge_drawing drawing = straight_ridges(80, 9, 0.5f);
    whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
    wh_ridges ideal = ideal_ridges(&drawing);
    wh_plane detail;
    assert_ok(wh_ridge_detail(image, 9, &detail, NULL));
    for (int x = 25; x < 55; x++)
        assert_float_equal(wh_plane_at(&detail, x, 40), wh_plane_at(&ideal.response, x, 40), 0.05);
    wh_plane_free(&detail);
    wh_ridges_free(&ideal);
    whorl_image_free(image);
}

static void clarity_falls_with_noise(void **state)
{
    (void)state;
    const ridge_drawing drawing = straight_ridges(64, 9, 0);
    wh_ridges ridges = ideal_ridges(&drawing);
    wh_plane detail;
    assert_ok(wh_plane_copy(&ridges.response, &detail, NULL));
    assert_ok(wh_measure_clarity(&detail, &ridges, NULL));
    assert_float_equal(wh_plane_at(&ridges.clarity, 4, 4), 1, 0);
    add_noise(&detail, 4);
    assert_ok(wh_measure_clarity(&detail, &ridges, NULL));
    assert_true(wh_plane_at(&ridges.clarity, 4, 4) < 0.1f);
    wh_plane_free(&detail);
    wh_ridges_free(&ridges);
}

static void segmentation_fills_holes_and_drops_specks(void **state)
{
    (void)state;
    ridge_drawing drawing = planted_print();
    drawing.side = 400;
    wh_ridges ridges = ideal_ridges(&drawing);
    fill_box(&ridges.clarity, 0, 0, 50, 50, 0);
    fill_box(&ridges.clarity, 4, 4, 26, 26, 0.5f);
    fill_box(&ridges.clarity, 14, 14, 7, 7, 0);
    fill_box(&ridges.clarity, 42, 42, 3, 3, 0.5f);
    assert_ok(wh_segment(&ridges, false, NULL));
    assert_true(wh_on_print(&ridges, 64, 64));
    assert_true(wh_on_print(&ridges, 140, 140));
    assert_false(wh_on_print(&ridges, 348, 348));
    assert_false(wh_on_print(&ridges, 280, 140));
    wh_ridges_free(&ridges);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blur_spreads_a_point_into_a_tent),
        cmocka_unit_test(opening_keeps_a_block_and_removes_a_line),
        cmocka_unit_test(smqt_ignores_gain_and_bias),
        cmocka_unit_test(global_period_of_drawn_ridges),
        cmocka_unit_test(local_spectrum_finds_direction_and_period),
        cmocka_unit_test(flat_and_noisy_windows_have_low_quality),
        cmocka_unit_test(reexamination_only_improves_poor_cells),
        cmocka_unit_test(trimmed_mean_ignores_an_outlier),
        cmocka_unit_test(filters_pass_fitting_ridges_and_stop_crossing_ones),
        cmocka_unit_test(detail_is_positive_on_ridges_with_unit_amplitude),
        cmocka_unit_test(clarity_falls_with_noise),
        cmocka_unit_test(segmentation_fills_holes_and_drops_specks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
