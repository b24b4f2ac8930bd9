#include <png.h>
#include <string.h>

#include "image/image.h"
#include "support/support.h"
#include "template/template.h"

enum {
    COUNT = 4,
    SIDE = 120,
    GUTTER = 20,
};

static const wh_minutia MINUTIAE[COUNT] = {
    {30, 30, 0, WHORL_MINUTIA_ENDING, 100},
    {80, 30, 64, WHORL_MINUTIA_BIFURCATION, 100},
    {30, 70, 0, WHORL_MINUTIA_ENDING, 5},
    {90, 95, 200, WHORL_MINUTIA_UNKNOWN, 0},
};
static const whorl_pair PAIRS[COUNT] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}};

typedef struct picture {
    int width, height;
    uint8_t *pixels;
} picture;

static picture load(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, path));
    png.format = PNG_FORMAT_RGB;
    const picture loaded = {(int)png.width, (int)png.height, malloc(PNG_IMAGE_SIZE(png))};
    assert_true(png_image_finish_read(&png, NULL, loaded.pixels, 0, NULL));
    return loaded;
}

static int redness(picture shown, int x, int y)
{
    const uint8_t *pixel = shown.pixels + 3 * (y * shown.width + x);
    return pixel[0] - pixel[2];
}

static whorl_template *four_minutiae(void)
{
    whorl_template *features;
    assert_ok(wh_template_new(COUNT, 8, 8, &features, NULL));
    memcpy(features->minutiae, MINUTIAE, sizeof MINUTIAE);
    return features;
}

static void the_overlay_shows_type_direction_quality_and_area(void **state)
{
    whorl_template *features = four_minutiae();
    for (int i = 0; i < 64; i++)
        features->map[i].quality = 50;
    whorl_image *image;
    assert_ok(wh_image_new(2 * SIDE, 2 * SIDE, &image, NULL));
    image->ppi_x = image->ppi_y = 1000;
    const test_path path = path_join(*state, "overlay.png");
    assert_ok(whorl_draw_overlay(image, features, path.text, NULL));

    const picture shown = load(path.text);
    assert_true(shown.width == 2 * SIDE && shown.height == 2 * SIDE);
    assert_true(redness(shown, 80, 60) > 150 && redness(shown, 40, 60) == 0);
    assert_true(redness(shown, 160, 40) < -150 && redness(shown, 160, 80) == 0);
    assert_in_range(redness(shown, 80, 140), 30, 100);
    assert_true(redness(shown, 127, 90) < -100);
    free(shown.pixels);
    whorl_image_free(image);
    whorl_template_free(features);
}

/* The probe is the print, image and all, turned a quarter clockwise. */
static void a_turned_copy_is_drawn_just_like_its_print(void **state)
{
    whorl_template *print = four_minutiae();
    whorl_template *probe = four_minutiae();
    for (int i = 0; i < COUNT; i++)
        probe->minutiae[i] = (wh_minutia){.x = (int16_t)(SIDE - 1 - MINUTIAE[i].y),
                                          .y = MINUTIAE[i].x,
                                          .angle = (uint8_t)(MINUTIAE[i].angle - WH_QUARTER_TURN)};
    whorl_image *upright;
    whorl_image *turned;
    assert_ok(wh_image_new(SIDE, SIDE, &upright, NULL));
    assert_ok(wh_image_new(SIDE, SIDE, &turned, NULL));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            turned->pixels[x * SIDE + SIDE - 1 - y] = upright->pixels[y * SIDE + x] =
                (uint8_t)(x * 9 + y);
    const whorl_match match = {.rotation = 90, .pair_count = COUNT, .pairs = PAIRS};
    const test_path path = path_join(*state, "match.png");
    assert_ok(whorl_draw_match((whorl_pictured_print){.image = turned, .features = probe},
                               (whorl_pictured_print){.image = upright, .features = print}, &match,
                               path.text, NULL));

    const picture shown = load(path.text);
    const int pitch = (shown.width - GUTTER) / 2;
    int coloured = 0;
    for (int y = 70; y < shown.height - 50; y++) {
        for (int x = 0; x < pitch; x++) {
            const uint8_t *pixel = shown.pixels + 3 * (y * shown.width + x);
            assert_in_range(abs(pixel[0] - pixel[3 * pitch]), 0, 3);
            coloured += abs(redness(shown, x, y)) > 100;
        }
    }
    assert_true(coloured > 500);
    free(shown.pixels);
    whorl_image_free(upright);
    whorl_image_free(turned);
    whorl_template_free(probe);
    whorl_template_free(print);
}

static void a_huge_print_without_image_or_pairs_gives_a_modest_picture(void **state)
{
    whorl_template *features = four_minutiae();
    features->minutiae[3].x = WH_MAX_COORDINATE;
    const whorl_pictured_print print = {.image = NULL, .features = features};
    const test_path path = path_join(*state, "picture.png");
    assert_ok(whorl_draw_match(print, print, &(whorl_match){0}, path.text, NULL));
    picture shown = load(path.text);
    assert_in_range(shown.width, 1000, 2100);
    free(shown.pixels);
    assert_ok(whorl_draw_overlay(NULL, features, path.text, NULL));
    shown = load(path.text);
    assert_int_equal(shown.width, 4000);
    free(shown.pixels);

    const whorl_match foreign = {.pair_count = 1, .pairs = &(whorl_pair){0, COUNT}};
    assert_int_equal(whorl_draw_match(print, print, &foreign, path.text, NULL), WHORL_ERR_ARGUMENT);
    whorl_template_free(features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_overlay_shows_type_direction_quality_and_area),
        scratch_test(a_turned_copy_is_drawn_just_like_its_print),
        scratch_test(a_huge_print_without_image_or_pairs_gives_a_modest_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
