#include "support/support.h"

#include <string.h>

#include "extract/region.h"
#include "support/drawn_ridges.h"

enum {
    SIDE = 256, /* of planted_print */
    LEFT = 301,
    TOP = 77,
    PAGE = 640,
};

static const whorl_minutia MARKED[] = {{.x = 10, .y = 20},
                                       {.x = 90, .y = 30},
                                       {.x = 50, .y = 200},
                                       {.x = 70, .y = 70},
                                       {.x = 630, .y = 630}};

static void paste(const whorl_image *print, whorl_image *page, size_t left, size_t top)
{
    const size_t side = (size_t)print->width;
    for (size_t y = 0; y < side; y++)
        memcpy(page->pixels + (top + y) * PAGE + left, print->pixels + y * side, side);
}

/* The planted print twice on a grey page: at the top left, and at (LEFT, TOP). */
static whorl_image *two_prints(void)
{
    const ridge_drawing drawing = planted_print();
    whorl_image *print = draw_ridges(&drawing, WHORL_PPI);
    whorl_image *page;
    assert_ok(wh_image_new(PAGE, PAGE, &page, NULL));
    memset(page->pixels, 128, wh_image_area(page));
    paste(print, page, 0, 0);
    paste(print, page, LEFT, TOP);
    whorl_image_free(print);
    return page;
}

static whorl_template *extract(whorl_print print)
{
    whorl_template *features;
    const whorl_extract_options options = {.front_end = WHORL_FRONT_END_ADAPTIVE};
    assert_ok(whorl_extract_print(&print, &options, &features, NULL));
    return features;
}

static void assert_refused(whorl_print print, const char *reason)
{
    whorl_template *features;
    whorl_error error;
    assert_int_equal(whorl_extract_print(&print, NULL, &features, &error), WHORL_ERR_ARGUMENT);
    assert_null(features);
    assert_non_null(strstr(error.message, reason));
}

static void a_concave_region_holds_only_its_inside(void **state)
{
    (void)state;
    const whorl_point notched[] = {{0, 0}, {10, 0}, {10, 10}, {5, 2}, {0, 10}};
    const whorl_region region = {notched, WH_COUNT(notched)};
    assert_true(wh_region_holds(&region, 1, 5) && wh_region_holds(&region, 9, 5));
    assert_true(wh_region_holds(&region, 4, 2));
    assert_false(wh_region_holds(&region, 5, 5) || wh_region_holds(&region, -1, 2));
}

static void a_region_keeps_its_own_print_in_the_whole_images_pixels(void **state)
{
    (void)state;
    const whorl_point box[] = {
        {LEFT, TOP}, {LEFT + SIDE, TOP}, {LEFT + SIDE, TOP + SIDE}, {LEFT, TOP + SIDE}};
    const whorl_region region = {box, WH_COUNT(box)};
    whorl_image *page = two_prints();
    whorl_template *features = extract((whorl_print){.image = page, .region = region});
    assert_int_equal(features->source_width, PAGE);

    const ridge_drawing drawing = planted_print();
    for (size_t i = 0; i < drawing.minutia_count; i++) {
        const float x = LEFT + drawing.minutiae[i].x, y = TOP + drawing.minutiae[i].y;
        float nearest = INFINITY;
        for (int k = 0; k < features->minutia_count; k++)
            nearest = wh_minf(nearest, hypotf((float)features->minutiae[k].x - x,
                                              (float)features->minutiae[k].y - y));
        assert_true(nearest < drawing.period);
        assert_true(wh_template_cell(features, (int)x, (int)y)->quality > 0);
    }
    for (int i = 0; i < features->minutia_count; i++)
        assert_true(wh_region_holds(&region, features->minutiae[i].x, features->minutiae[i].y));
    for (int y = 0; y < TOP + SIDE / 2; y += WH_MAP_CELL)
        for (int x = 0; x < LEFT - WH_MAP_CELL; x += WH_MAP_CELL)
            assert_int_equal(wh_template_cell(features, x, y)->quality, 0);
    whorl_template_free(features);
    whorl_image_free(page);
}

static void light_ridges_undo_an_inversion(void **state)
{
    (void)state;
    const ridge_drawing drawing = planted_print();
    whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
    whorl_template *dark = extract((whorl_print){.image = image});
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] ^= UINT8_MAX;
    whorl_template *light = extract((whorl_print){.image = image, .light_ridges = true});
    assert_int_equal(light->minutia_count, dark->minutia_count);
    assert_memory_equal(light->map, dark->map,
                        (size_t)dark->map_columns * (size_t)dark->map_rows * sizeof(wh_map_cell));
    whorl_template_free(dark);
    whorl_template_free(light);
    whorl_image_free(image);
}

static void marked_minutiae_get_the_images_maps_if_it_has_ridges(void **state)
{
    (void)state;
    whorl_image *page = two_prints();
    const whorl_print print = {
        .image = page, .minutiae = MARKED, .minutia_count = WH_COUNT(MARKED)};
    for (int blank = 0; blank <= 1; blank++) {
        if (blank)
            memset(page->pixels, 0, wh_image_area(page));
        whorl_template *features = extract(print);
        assert_int_equal(features->origin, WHORL_ORIGIN_MARKED);
        assert_int_equal(features->minutia_count, WH_COUNT(MARKED));
        for (size_t i = 0; i < WH_COUNT(MARKED); i++) {
            const whorl_minutia kept = whorl_template_minutia(features, i);
            assert_true(kept.x == MARKED[i].x && kept.y == MARKED[i].y);
            assert_int_equal(!wh_template_cell(features, (int)kept.x, (int)kept.y), blank);
        }
        whorl_template_free(features);
    }
    whorl_image_free(page);
}

static void what_lies_off_the_image_is_refused(void **state)
{
    (void)state;
    whorl_image *image;
    assert_ok(wh_image_new(SIDE, SIDE, &image, NULL));
    const whorl_point off[] = {{0, 0}, {SIDE + 1, 0}, {0, 9}};
    const whorl_point flat[] = {{0, 0}, {5, 5}, {9, 9}};
    const whorl_point unknown[] = {{0, 0}, {NAN, 5}, {9, 0}};
    assert_refused((whorl_print){.image = image, .region = {off, 3}}, "(257, 0) lies off");
    assert_refused((whorl_print){.image = image, .region = {unknown, 3}}, "lies off");
    assert_refused((whorl_print){.image = image, .region = {flat, 3}}, "no area");
    assert_refused((whorl_print){.image = image, .region = {flat, 2}}, "corners");
    assert_refused((whorl_print){.region = {flat, 3}}, "needs an image");
    assert_refused((whorl_print){.image = image, .minutiae = MARKED, .minutia_count = 5},
                   "minutia 5, at (630, 630), lies off");
    whorl_image_free(image);
}

static void ridge_spacing_gives_the_resolution(void **state)
{
    (void)state;
    static const struct {
        double actual, stated, chosen;
    } cases[] = {{500, 500, 500}, {569, 569, 569}, {1000, 500, 1000}, {500, 1000, 500},
                 {250, 500, 250}, {300, 500, 300}, {2400, 500, 2400}};
    ridge_drawing drawing = planted_print();
    drawing.period = 9.3f;
    drawing.side = 144;
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_image *image = draw_ridges(&drawing, cases[i].actual);
        image->ppi_x = image->ppi_y = cases[i].stated;
        whorl_resolution found;
        assert_ok(whorl_check_resolution(&(whorl_print){.image = image}, &found, NULL));
        assert_int_equal(found.spacing, cases[i].actual == cases[i].stated
                                            ? WHORL_SPACING_AGREES
                                            : WHORL_SPACING_CONTRADICTS);
        assert_true(fabs(found.ppi / cases[i].chosen - 1) < 0.05);
        assert_true(fabs(found.period * WHORL_PPI / cases[i].actual - drawing.period) < 0.4);

        memset(image->pixels, 0, wh_image_area(image));
        assert_ok(whorl_check_resolution(&(whorl_print){.image = image}, &found, NULL));
        assert_true(found.spacing == WHORL_SPACING_UNCLEAR && found.ppi == cases[i].stated);
        whorl_image_free(image);
    }
}

static void a_ruled_page_does_not_set_the_resolution(void **state)
{
    (void)state;
    const ridge_drawing lines = straight_ridges(PAGE, 26, 0.3f);
    whorl_image *page = draw_ridges(&lines, WHORL_PPI);
    whorl_resolution found;
    assert_ok(whorl_check_resolution(&(whorl_print){.image = page}, &found, NULL));
    assert_int_equal(found.spacing, WHORL_SPACING_UNCLEAR);

    ridge_drawing drawing = planted_print();
    drawing.side = 176;
    whorl_image *mark = draw_ridges(&drawing, WHORL_PPI);
    paste(mark, page, LEFT, TOP);
    assert_ok(whorl_check_resolution(&(whorl_print){.image = page}, &found, NULL));
    assert_int_equal(found.spacing, WHORL_SPACING_AGREES);
    assert_float_equal(found.period, drawing.period, 0.4);
    whorl_image_free(mark);
    whorl_image_free(page);
}

static void a_refusal_names_a_wrong_resolution(void **state)
{
    (void)state;
    ridge_drawing drawing = planted_print();
    drawing.minutia_count = 0;
    whorl_image *image = draw_ridges(&drawing, 2 * WHORL_PPI);
    image->ppi_x = image->ppi_y = WHORL_PPI;
    whorl_template *features;
    whorl_error error;
    const whorl_extract_options options = {.front_end = WHORL_FRONT_END_ADAPTIVE};
    assert_int_equal(
        whorl_extract_print(&(whorl_print){.image = image}, &options, &features, &error),
        WHORL_ERR_POOR);
    assert_non_null(strstr(error.message, "suggests 1000 ppi, not 500"));
    whorl_image_free(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_concave_region_holds_only_its_inside),
        cmocka_unit_test(a_region_keeps_its_own_print_in_the_whole_images_pixels),
        cmocka_unit_test(light_ridges_undo_an_inversion),
        cmocka_unit_test(marked_minutiae_get_the_images_maps_if_it_has_ridges),
        cmocka_unit_test(what_lies_off_the_image_is_refused),
        cmocka_unit_test(ridge_spacing_gives_the_resolution),
        cmocka_unit_test(a_ruled_page_does_not_set_the_resolution),
        cmocka_unit_test(a_refusal_names_a_wrong_resolution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
