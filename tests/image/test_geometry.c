#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "base/random.h"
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

static wh_axis_filter axis_filter(int from, int to)
{
    const int taps = wh_axis_taps(from, to);
    const wh_axis_filter filter = {taps, calloc(to, sizeof(int)),
                                   calloc((size_t)to * taps, sizeof(float))};
    wh_fill_axis_filter(from, to, &filter);
    return filter;
}

static int defined_pixel(const whorl_image *image, wh_axis_filter across, wh_axis_filter down,
                         int x, int y)
{
    float sum = 0;
    for (int i = 0; i < across.taps; i++) {
        float column = 0;
        for (int k = 0; k < down.taps; k++)
            column +=
                down.weights[y * down.taps + k] *
                (float)image->pixels[(down.first[y] + k) * image->width + across.first[x] + i];
        sum += across.weights[x * across.taps + i] * column;
    }
    return wh_clamp(wh_round(sum), 0, UINT8_MAX);
}

static void resampling_gives_the_defined_bits(void **state)
{
    (void)state;
    static const int sizes[][4] = {
        {200, 37, 160, 30}, {128, 16, 64, 8}, {65, 9, 131, 17}, {1, 1, 3, 2}, {150, 90, 1, 1}};
    wh_random random = {1};
    for (size_t i = 0; i < WH_COUNT(sizes); i++) {
        const int width = sizes[i][2], height = sizes[i][3];
        whorl_image *image, *result;
        assert_ok(wh_image_new(sizes[i][0], sizes[i][1], &image, NULL));
        for (size_t k = 0; k < wh_image_area(image); k++)
            image->pixels[k] = (uint8_t)wh_random_below(&random, 256);
        assert_ok(wh_image_resample(image, width, height, &result, NULL));
        const wh_axis_filter across = axis_filter(image->width, width);
        const wh_axis_filter down = axis_filter(image->height, height);
        for (int k = 0; k < width * height; k++)
            assert_int_equal(result->pixels[k],
                             defined_pixel(image, across, down, k % width, k / width));
        free(across.first), free(across.weights), free(down.first), free(down.weights);
        whorl_image_free(image);
        whorl_image_free(result);
    }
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
        cmocka_unit_test(resampling_gives_the_defined_bits),
        cmocka_unit_test(each_orientation_turns_as_exif_defines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
