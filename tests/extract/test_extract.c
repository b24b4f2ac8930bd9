#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "support/drawn_ridges.h"
#include "support/support.h"
#include "template/template.h"

enum {
    NAMES_SIZE = 200
};

/* Every test runs once for each front end. */
static whorl_front_end front_end(void **state)
{
    return *(const whorl_front_end *)*state;
}

static int with_adaptive(void **state)
{
    static whorl_front_end chosen = WHORL_FRONT_END_ADAPTIVE;
    *state = &chosen;
    return 0;
}

static int with_learned(void **state)
{
    static whorl_front_end chosen = WHORL_FRONT_END_LEARNED;
    *state = &chosen;
    return 0;
}

static whorl_template *extract(void **state, const whorl_image *image, int threads)
{
    const whorl_extract_options options = {.threads = threads, .front_end = front_end(state)};
    whorl_template *features;
    assert_ok(whorl_extract(image, &options, &features, NULL));
    return features;
}

static whorl_image *noisy_print(double ppi)
{
    ridge_drawing drawing = planted_print();
    drawing.noise = 0.7f;
    return draw_ridges(&drawing, ppi);
}

static bool has_minutia(const whorl_template *features, float x, float y, int angle)
{
    for (int i = 0; i < features->minutia_count; i++) {
        const wh_minutia *found = &features->minutiae[i];
        if (hypotf((float)found->x - x, (float)found->y - y) <= 5 &&
            wh_angle_gap(found->angle, angle) <= 12)
            return true;
    }
    return false;
}

static void planted_minutiae_are_found_at_any_resolution(void **state)
{
    const ridge_drawing drawing = planted_print();
    static const double resolutions[] = {500, 1000, 569};
    for (size_t i = 0; i < WH_COUNT(resolutions); i++) {
        whorl_image *image = noisy_print(resolutions[i]);
        whorl_template *features = extract(state, image, 1);
        assert_int_equal(features->minutia_count, drawing.minutia_count);
        for (size_t j = 0; j < drawing.minutia_count; j++)
            assert_true(has_minutia(features, drawing.minutiae[j].x, drawing.minutiae[j].y,
                                    wh_angle_from_radians(planted_direction(&drawing, j))));
        const whorl_template_info info = whorl_template_describe(features);
        assert_int_equal(info.width, image->width);
        assert_float_equal(info.ppi_y, resolutions[i], 0);
        assert_int_equal(info.extractor_version, whorl_extractor_version());
        whorl_template_free(features);
        whorl_image_free(image);
    }
}

static void the_map_holds_flow_period_and_quality(void **state)
{
    const ridge_drawing drawing = planted_print();
    whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
    whorl_template *features = extract(state, image, 1);
    const wh_map_cell *cell = wh_template_cell(features, 228, 156);
    const uint8_t flow = wh_angle_from_radians(2 * drawn_flow(&drawing, 228, 156));
    assert_in_range(wh_angle_gap(cell->flow, flow), 0, 5);
    assert_float_equal((float)cell->period / WH_PERIOD_STEPS, drawing.period, 0.5);
    assert_in_range(cell->quality, 90, 100);
    whorl_template_free(features);
    whorl_image_free(image);
}

static void threads_do_not_change_the_template(void **state)
{
    whorl_image *image = noisy_print(WHORL_PPI);
    whorl_bytes encoded[2];
    for (int i = 0; i < 2; i++) {
        whorl_template *features = extract(state, image, 1 + 2 * i);
        assert_ok(whorl_template_encode(features, &encoded[i], NULL));
        whorl_template_free(features);
    }
    assert_int_equal(encoded[0].size, encoded[1].size);
    assert_memory_equal(encoded[0].data, encoded[1].data, encoded[0].size);
    whorl_bytes_free(&encoded[0]);
    whorl_bytes_free(&encoded[1]);
    whorl_image_free(image);
}

static void turning_a_real_print_turns_its_minutiae(void **state)
{
    const test_path path = real_data("verify/fvc2002-db1/101_1.png");
    whorl_input *input;
    assert_ok(whorl_read_file(path.text, NULL, &input, NULL));
    const whorl_image *image = whorl_input_print(input, 0)->image;
    whorl_image *turned;
    assert_ok(wh_image_new(image->height, image->width, &turned, NULL));
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            turned->pixels[(image->width - 1 - x) * turned->width + y] =
                image->pixels[y * image->width + x];

    whorl_template *before = extract(state, image, 1);
    whorl_template *after = extract(state, turned, 1);
    int kept = 0;
    for (int i = 0; i < before->minutia_count; i++) {
        const wh_minutia *minutia = &before->minutiae[i];
        kept += has_minutia(after, minutia->y, (float)(image->width - 1 - minutia->x),
                            minutia->angle + WH_QUARTER_TURN);
    }
    assert_true(before->minutia_count >= 20);
    assert_true(kept >= 0.85 * before->minutia_count);
    whorl_template_free(before);
    whorl_template_free(after);
    whorl_image_free(turned);
    whorl_input_free(input);
}

static void very_poor_real_prints_are_accepted(void **state)
{
    static const char *const names[] = {"gallery/a021_02.png", "gallery/a037_04.png",
                                        "verify/fvc2002-db3/105_4.png"};
    for (size_t i = 0; i < WH_COUNT(names); i++) {
        const test_path path = real_data(names[i]);
        whorl_input *input;
        assert_ok(whorl_read_file(path.text, NULL, &input, NULL));
        whorl_template_free(extract(state, whorl_input_print(input, 0)->image, 1));
        whorl_input_free(input);
    }
}

/* Frees the image. */
static void assert_refused(void **state, whorl_image *image, const char *cause)
{
    for (int latent = 0; latent < 2; latent++) {
        const whorl_extract_options options = {
            .latent = latent, .threads = 1, .front_end = front_end(state)};
        whorl_template *features;
        whorl_error error;
        assert_int_equal(whorl_extract(image, &options, &features, &error), WHORL_ERR_POOR);
        assert_null(features);
        if (!strstr(error.message, cause))
            fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
    }
    whorl_image_free(image);
}

/* Greys that rise by `slope` a pixel, with noise. */
static whorl_image *ramp(int side, float slope, float noise)
{
    whorl_image *image;
    assert_ok(wh_image_new(side, side, &image, NULL));
    wh_random random = {3};
    for (int i = 0; i < side * side; i++)
        image->pixels[i] = (uint8_t)wh_clampf(
            100 + slope * (float)(i % side) + noise * wh_random_normal(&random), 0, UINT8_MAX);
    return image;
}

/* Blotches about as wide as ridges, as of stone or paper. */
static whorl_image *mottle(int radius)
{
    whorl_image *image = ramp(300, 0, 40);
    wh_plane plane;
    assert_ok(wh_plane_from_image(image, &plane, NULL));
    assert_ok(wh_plane_blur(&plane, radius, NULL));
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] = (uint8_t)wh_clampf(100 + 8 * (plane.values[i] - 100), 0, UINT8_MAX);
    wh_plane_free(&plane);
    return image;
}

static void images_without_a_print_are_refused_with_the_cause(void **state)
{
    assert_refused(state, ramp(1, 0, 0), "too small");
    assert_refused(state, ramp(63, 0, 30), "too small");
    assert_refused(state, ramp(200, 0, 0), "blank");
    assert_refused(state, ramp(200, 0.5f, 0), "no ridges");
    assert_refused(state, ramp(300, 0, 40), "pattern of a fingerprint");
    assert_refused(state, mottle(3), "pattern of a fingerprint");
    ridge_drawing drawing = straight_ridges(200, 9, 0.4f);
    drawing.noise = 0.5f;
    /* The network takes lines without minutiae for a surface, and so has no more to say. */
    const bool adaptive = front_end(state) == WHORL_FRONT_END_ADAPTIVE;
    assert_refused(state, draw_ridges(&drawing, WHORL_PPI),
                   adaptive ? "straight lines" : "no ridges");
    drawing = planted_print();
    drawing.minutia_count = 2;
    assert_refused(state, draw_ridges(&drawing, WHORL_PPI),
                   adaptive ? "too few minutiae: 2," : "no ridges");
}

static void note_stage(void *user, const char *stage, const whorl_image *picture)
{
    char *names = user;
    const size_t used = strlen(names);
    assert_in_range(snprintf(names + used, NAMES_SIZE - used, "%s ", stage), 1, NAMES_SIZE);
    assert_int_equal(picture->width, planted_print().side);
}

static void stages_are_shown_in_order(void **state)
{
    whorl_image *image = noisy_print(WHORL_PPI);
    char names[NAMES_SIZE] = "";
    const whorl_extract_options options = {.stages = {note_stage, names},
                                           .front_end = front_end(state)};
    whorl_template *features;
    assert_ok(whorl_extract(image, &options, &features, NULL));
    assert_string_equal(names,
                        options.front_end == WHORL_FRONT_END_LEARNED
                            ? "clarity flow period mask ridges heat skeleton minutiae "
                            : "smqt flow period mask matched ridges clarity skeleton minutiae ");
    whorl_template_free(features);
    whorl_image_free(image);
}

static void given_minutiae_come_before_the_image(void **state)
{
    (void)state;
    static const whorl_minutia given[WHORL_MIN_MINUTIAE] = {{.x = 1}, {.x = 2}, {.x = 3}, {.x = 4}};
    whorl_image *image = noisy_print(WHORL_PPI);
    whorl_print print = {.image = image, .minutiae = given, .ppi_x = WHORL_PPI, .ppi_y = WHORL_PPI};
    for (size_t count = 0; count <= WH_COUNT(given); count += WH_COUNT(given)) {
        print.minutia_count = count;
        whorl_template *features;
        assert_ok(whorl_extract_print(&print, NULL, &features, NULL));
        assert_int_equal(features->origin, count ? WHORL_ORIGIN_MARKED : WHORL_ORIGIN_EXTRACTED);
        whorl_template_free(features);
    }
    whorl_image_free(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_minutiae_are_found_at_any_resolution),
        cmocka_unit_test(the_map_holds_flow_period_and_quality),
        cmocka_unit_test(threads_do_not_change_the_template),
        cmocka_unit_test(turning_a_real_print_turns_its_minutiae),
        cmocka_unit_test(very_poor_real_prints_are_accepted),
        cmocka_unit_test(images_without_a_print_are_refused_with_the_cause),
        cmocka_unit_test(stages_are_shown_in_order),
        cmocka_unit_test(given_minutiae_come_before_the_image),
    };
    return cmocka_run_group_tests_name("adaptive", tests, with_adaptive, NULL) +
           cmocka_run_group_tests_name("learned", tests, with_learned, NULL);
}
