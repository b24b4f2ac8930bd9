/* The finding of fingers is tested on whole slaps in tests/cli/test_cards.py. */
#include <string.h>

#include "base/random.h"
#include "extract/region.h"
#include "support/support.h"

static whorl_image *blank(int width, int height)
{
    whorl_image *image;
    assert_ok(wh_image_new(width, height, &image, NULL));
    memset(image->pixels, UINT8_MAX, wh_image_area(image));
    return image;
}

static void the_boxes_of_a_file_are_believed(void **state)
{
    (void)state;
    whorl_image *image = blank(800, 500);
    whorl_print print = {.image = image, .position = WHORL_POSITION_LEFT_SLAP};
    whorl_slap slap;
    assert_int_equal(whorl_split_slap(&print, &slap, NULL), WHORL_ERR_POOR);
    print.boxes[print.box_count++] = (whorl_finger_box){7, 400, 20, 800, 480};
    print.boxes[print.box_count++] = (whorl_finger_box){9, 10, 30, 390, 500};
    assert_ok(whorl_split_slap(&print, &slap, NULL));
    assert_int_equal(slap.count, 2);
    assert_null(slap.doubt);
    assert_int_equal(slap.fingers[1].position, 9);
    const whorl_region region = whorl_outline_region(&slap.fingers[1].outline);
    assert_true(wh_region_holds(&region, 11, 499) && wh_region_holds(&region, 389, 31));
    assert_false(wh_region_holds(&region, 391, 100) || wh_region_holds(&region, 100, 29));
    whorl_image_free(image);
}

static void any_image_gives_outlines_that_lie_on_it(void **state)
{
    (void)state;
    wh_random random = {1};
    for (int round = 0; round < 30; round++) {
        const int most = round % 3 ? 900 : 12;
        whorl_image *image =
            blank(1 + wh_random_below(&random, most), 1 + wh_random_below(&random, 900));
        for (size_t i = 0; i < wh_image_area(image); i++)
            image->pixels[i] = (uint8_t)wh_random_below(&random, UINT8_MAX);
        whorl_print print = {.image = image, .position = WHORL_POSITION_RIGHT_SLAP};
        whorl_slap slap;
        const whorl_status status = whorl_split_slap(&print, &slap, NULL);
        assert_int_equal(status, slap.count ? WHORL_OK : WHORL_ERR_POOR);
        for (size_t i = 0; i < slap.count; i++) {
            print.region = whorl_outline_region(&slap.fingers[i].outline);
            assert_ok(wh_check_region(&print, NULL));
        }
        whorl_image_free(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_boxes_of_a_file_are_believed),
        cmocka_unit_test(any_image_gives_outlines_that_lie_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
