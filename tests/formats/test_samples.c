/* Images as other programs save them; make_samples.sh writes the files. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/random.h"
#include "formats/reading.h"
#include "image/raster.h"

enum {
    WIDTH = 19,
    HEIGHT = 11,
    SAMPLE_COUNT = 27,
    CORRUPTIONS = 60,
};

static double expected_grey(const char *relative, int x, int y)
{
    const int ramp = 7 * x + 9 * y;
    if (strstr(relative, "colour/"))
        return 0.299 * ramp + 0.114 * (255 - ramp);
    if (strstr(relative, "alpha/"))
        return 255 - ramp;
    if (strstr(relative, "bilevel/"))
        return (x + 2 * y) % 5 < 2 ? 255 : 0;
    return ramp;
}

static void assert_shows_the_picture(const whorl_print *print, const whorl_file *file)
{
    assert_int_equal(print->width, WIDTH);
    assert_int_equal(print->height, HEIGHT);
    const uint8_t *pixels = whorl_image_pixels(print->image);
    const double tolerance = strstr(file->path, ".jpg") ? 3 : 0.51;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        if (fabs(pixels[i] - expected_grey(file->relative, i % WIDTH, i / WIDTH)) > tolerance)
            fail_msg("%s: pixel %d is %d", file->path, i, pixels[i]);
}

static void every_variant_shows_the_same_picture(void **state)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const whorl_file *file = whorl_file_list_at(*state, i);
        whorl_input *input = must_read_file(file->path);
        assert_int_equal(whorl_input_count(input), strcmp(file->name, "two-pages") == 0 ? 2 : 1);
        for (size_t page = 0; page < whorl_input_count(input); page++) {
            assert_shows_the_picture(whorl_input_print(input, page), file);
            assert_true(whorl_input_print(input, page)->ppi_assumed);
        }
        whorl_input_free(input);
    }
}

static double expected_channel(const char *relative, int x, int y, int channel)
{
    const int ramp = 7 * x + 9 * y;
    const int colour[] = {ramp, 0, 255 - ramp};
    return strstr(relative, "colour/") ? colour[channel] : expected_grey(relative, x, y);
}

static void every_variant_keeps_its_colour_and_depth(void **state)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const whorl_file *file = whorl_file_list_at(*state, i);
        whorl_raster raster;
        assert_ok(whorl_read_raster(file->path, 1, &raster, NULL));
        const bool deep = strstr(file->name, "16-bit");
        const int channels =
            strstr(file->relative, "colour/") || strstr(file->name, "rgba") ? 3 : 1;
        assert_int_equal(raster.depth, deep ? WHORL_DEPTH_16 : WHORL_DEPTH_8);
        assert_int_equal(raster.channels, channels);
        assert_int_equal(raster.width, WIDTH);
        for (int at = 0; at < WIDTH * HEIGHT * channels; at++) {
            const int pixel = at / channels;
            const float found =
                wh_sample_get(raster.samples, raster.depth, (size_t)at) / (deep ? 257.0F : 1);
            const double expected =
                expected_channel(file->relative, pixel % WIDTH, pixel / WIDTH, at % channels);
            if (fabs(found - expected) > (strstr(file->path, ".jpg") ? 4 : 0.01))
                fail_msg("%s: sample %d is %g", file->path, at, found);
        }
        whorl_raster_free(&raster);
    }
}

static void every_truncation_is_refused(void **state)
{
    enum {
        SIGNATURE = 4,
        LAST_NUMBER = 6 /* text cannot show that this is cut */
    };
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const whorl_file *file = whorl_file_list_at(*state, i);
        whorl_bytes bytes = content_of(file->path);
        const size_t end = bytes.size - (strcmp(file->name, "text") == 0 ? LAST_NUMBER : 0);
        for (size_t size = SIGNATURE; size < end; size++)
            if (try_copy(bytes.data, size) != WHORL_ERR_DAMAGED)
                fail_msg("%s: %zu of %zu bytes not called damaged", file->path, size, bytes.size);
        whorl_bytes_free(&bytes);
    }
}

static void corruption_is_met_in_silence(void **state)
{
    FILE *noise = tmpfile();
    const int original = dup(STDERR_FILENO);
    dup2(fileno(noise), STDERR_FILENO);
    wh_random random = {1};
    int refusals = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        whorl_bytes bytes = content_of(whorl_file_list_at(*state, i)->path);
        for (int round = 0; round < CORRUPTIONS; round++) {
            uint8_t *byte = &bytes.data[wh_random_below(&random, (int)bytes.size)];
            const uint8_t change = (uint8_t)(1 + wh_random_below(&random, UINT8_MAX));
            *byte ^= change;
            refusals += try_copy(bytes.data, bytes.size) != WHORL_OK;
            *byte ^= change;
        }
        whorl_bytes_free(&bytes);
    }
    dup2(original, STDERR_FILENO);
    close(original);
    assert_int_equal(lseek(fileno(noise), 0, SEEK_END), 0);
    fclose(noise);
    assert_true(refusals > 0);
}

static void threads_do_not_disturb_each_other(void **state)
{
    int failures = 0;
#pragma omp parallel for num_threads(4) reduction(+ : failures)
    for (size_t i = 0; i < 8 * SAMPLE_COUNT; i++) {
        const whorl_file *file = whorl_file_list_at(*state, i % SAMPLE_COUNT);
        whorl_input *input;
        failures += whorl_read_file(file->path, NULL, &input, NULL) != WHORL_OK ||
                    fabs(whorl_image_pixels(whorl_input_print(input, 0)->image)[WIDTH - 1] -
                         expected_grey(file->relative, WIDTH - 1, 0)) > 3;
        whorl_input_free(input);
    }
    assert_int_equal(failures, 0);
}

static int list_samples(void **state)
{
    const test_path folder = path_join(TESTS_FOLDER, "formats/samples");
    whorl_file_list *list;
    assert_ok(whorl_list_files(&(const char *){folder.text}, 1, &list, NULL));
    assert_int_equal(whorl_file_list_count(list), SAMPLE_COUNT);
    *state = list;
    return 0;
}

static int free_samples(void **state)
{
    whorl_file_list_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_shows_the_same_picture),
        cmocka_unit_test(every_variant_keeps_its_colour_and_depth),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(corruption_is_met_in_silence),
        cmocka_unit_test(threads_do_not_disturb_each_other),
    };
    return cmocka_run_group_tests(tests, list_samples, free_samples);
}
