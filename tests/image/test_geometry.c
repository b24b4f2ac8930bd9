#include <string.h>

#include "base/numeric.h"
#include "image/orient.h"
#include "image/resample.h"
#include "support/support.h"

enum {
    SIDE = 60
};

static whorl_image *resampled(int (*grey)(int x, int y), int width, int height)
{
    whorl_image *image;
    assert_ok(wh_image_new(SIDE, SIDE, &image, NULL));
    for (int i = 0; i < SIDE * SIDE; i++)
        image->pixels[i] = (uint8_t)grey(i % SIDE, i / SIDE);
    whorl_image *result;
    assert_ok(wh_image_resample(image, width, height, &result, NULL));
    whorl_image_free(image);
    return result;
}

static int ramp(int x, int y)
{
    return 3 * x + y;
}

static int stripes(int x, int y)
{
    return (x + y) % 2 ? 200 : 0;
}

static void a_ramp_stays_in_place_at_any_size(void **state)
{
    (void)state;
    for (int width = 15; width < 3 * SIDE; width += 15) {
        const int height = 195 - width;
        whorl_image *image = resampled(ramp, width, height);
        assert_float_equal(image->ppi_x, 500.0 * width / SIDE, 1e-3);
        assert_float_equal(image->ppi_y, 500.0 * height / SIDE, 1e-3);
        for (int y = height / 5; y < height * 4 / 5; y++) {
            for (int x = width / 5; x < width * 4 / 5; x++) {
                const double expected =
                    3 * (x + 0.5) * SIDE / width + (y + 0.5) * SIDE / height - 2;
                assert_float_equal(image->pixels[y * width + x], expected, 0.6);
            }
        }
        whorl_image_free(image);
    }
}

static void shrinking_leaves_no_aliases(void **state)
{
    (void)state;
    whorl_image *image = resampled(stripes, 20, 20);
    for (size_t i = 0; i < wh_image_area(image); i++)
        assert_in_range(image->pixels[i], 97, 103);
    whorl_image_free(image);
}

static void each_orientation_turns_as_exif_defines(void **state)
{
    (void)state;
    const char *const seen[] = {"abcdef", "abcdef", "cbafed", "fedcba", "defabc",
                                "adbecf", "daebfc", "fcebda", "cfbead", "abcdef"};
    for (unsigned orientation = 0; orientation < WH_COUNT(seen); orientation++) {
        whorl_image *image;
        assert_ok(whorl_image_create((const uint8_t *)"abcdef", 3, 2, 3, 500, &image, NULL));
        assert_ok(wh_image_orient(&image, orientation, NULL));
        assert_int_equal(image->width, orientation >= 5 && orientation <= 8 ? 2 : 3);
        assert_memory_equal(image->pixels, seen[orientation], 6);
        whorl_image_free(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_stays_in_place_at_any_size),
        cmocka_unit_test(shrinking_leaves_no_aliases),
        cmocka_unit_test(each_orientation_turns_as_exif_defines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
