#include <stdlib.h>

#include "enhance/adaptive/adaptive.h"
#include "support/drawn_ridges.h"
#include "support/support.h"

static void periods_agree_with_the_thesis(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double period;
    } prints[] = {
        {"verify/fvc2000-db1/102_8.png", 10}, {"verify/fvc2000-db1/101_3.png", 11},
        {"verify/fvc2000-db2/101_7.png", 11}, {"verify/fvc2000-db2/104_5.png", 9},
        {"verify/fvc2000-db4/104_6.png", 9},  {"verify/fvc2000-db4/109_3.png", 7},
    };
    for (size_t i = 0; i < WH_COUNT(prints); i++) {
        const test_path path = real_data(prints[i].name);
        whorl_input *input;
        assert_ok(whorl_read_file(path.text, NULL, &input, NULL));
        whorl_image *enhanced;
        whorl_enhance_info info;
        assert_ok(whorl_enhance(whorl_input_print(input, 0)->image, NULL, &enhanced, &info, NULL));
        assert_float_equal(info.period, prints[i].period, 1);
        whorl_image_free(enhanced);
        whorl_input_free(input);
    }
}

static double share_alike(const whorl_image *a, const whorl_image *b)
{
    size_t alike = 0;
    for (size_t i = 0; i < wh_image_area(a); i++)
        alike += (a->pixels[i] < 128) == (b->pixels[i] < 128);
    return (double)alike / (double)wh_image_area(a);
}

static void noisy_ridges_are_restored_at_any_step_and_resolution(void **state)
{
    (void)state;
    static const struct {
        int step;
        double ppi;
    } cases[] = {{0, 500}, {1, 500}, {5, 500}, {16, 500}, {0, 1000}, {0, 400}};
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        ridge_drawing drawing = planted_print();
        drawing.side = 120;
        whorl_image *clean = draw_ridges(&drawing, cases[i].ppi);
        drawing.noise = 1;
        whorl_image *noisy = draw_ridges(&drawing, cases[i].ppi);
        const whorl_enhance_options options = {.step = cases[i].step};
        whorl_image *enhanced;
        whorl_enhance_info info;
        assert_ok(whorl_enhance(noisy, &options, &enhanced, &info, NULL));
        assert_int_equal(enhanced->width, noisy->width);
        assert_float_equal(enhanced->ppi_x, cases[i].ppi, 0);
        assert_float_equal(info.period * WHORL_PPI / cases[i].ppi, drawing.period, 0.7);
        assert_true(info.foreground > 0.95);
        assert_true(share_alike(noisy, clean) < 0.8);
        assert_true(share_alike(enhanced, clean) > 0.93);
        whorl_image_free(clean);
        whorl_image_free(noisy);
        whorl_image_free(enhanced);
    }
}

static void paper_lines_and_punch_holes_stay_out_of_the_mask(void **state)
{
    (void)state;
    ridge_drawing drawing = planted_print();
    drawing.side = 400;
    whorl_image *gpu = draw_ridges(&drawing, WHORL_PPI);
    for (int y = 0; y < gpu->height; y++) {
        for (int x = 0; x < gpu->width; x++) {
            const bool black = abs(y - 300) < 3 || hypot(x - 320, y - 100) < 40;
            if (x >= 220 || y >= 220)
                gpu->pixels[y * gpu->width + x] = black ? 10 : 200;
        }
    }
    wh_ridges ridges;
    assert_ok(wh_adaptive_ridges(gpu, &(whorl_enhance_options){.threads = 1}, &ridges, NULL));
    for (int y = 0; y < gpu->height; y += 5) {
        for (int x = 0; x < gpu->width; x += 5) {
            if (wh_max(x, y) < 200)
                assert_true(wh_on_print(&ridges, x, y));
            if (wh_max(x, y) > 240)
                assert_false(wh_on_print(&ridges, x, y));
        }
    }
    wh_ridges_free(&ridges);
    whorl_image_free(gpu);
}

static void an_impossible_step_is_refused(void **state)
{
    (void)state;
    const ridge_drawing drawing = planted_print();
    whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
    static const int steps[] = {-1, WHORL_MAX_STEP + 1};
    for (size_t i = 0; i < WH_COUNT(steps); i++) {
        const whorl_enhance_options options = {.step = steps[i]};
        whorl_image *enhanced;
        assert_int_equal(whorl_enhance(image, &options, &enhanced, NULL, NULL), WHORL_ERR_ARGUMENT);
        assert_null(enhanced);
    }
    whorl_image_free(image);
}

static void the_limit_of_size_counts_pixels_at_500_ppi(void **state)
{
    (void)state;
    enum {
        SIDE = 1601
    }; /* 8005 once resampled */
    whorl_image *image, *enhanced;
    assert_ok(wh_image_new(SIDE, SIDE, &image, NULL));
    assert_int_equal(whorl_enhance(image, NULL, &enhanced, NULL, NULL), WHORL_ERR_POOR);
    image->ppi_x = image->ppi_y = WHORL_MIN_PPI;
    assert_int_equal(whorl_enhance(image, NULL, &enhanced, NULL, NULL), WHORL_ERR_LIMIT);
    whorl_image_free(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(periods_agree_with_the_thesis),
        cmocka_unit_test(noisy_ridges_are_restored_at_any_step_and_resolution),
        cmocka_unit_test(paper_lines_and_punch_holes_stay_out_of_the_mask),
        cmocka_unit_test(an_impossible_step_is_refused),
        cmocka_unit_test(the_limit_of_size_counts_pixels_at_500_ppi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
