#include "support/support.h"

#include "enhance/front_end.h"
#include "enhance/learned/ridge_net.h"
#include "support/drawn_ridges.h"
#include "support/networks.h"

enum {
    INSET = 24 /* pixels from the edge, beyond which the answer must be right */
};

static whorl_image *noisy_print(const ridge_drawing *clean, bool light)
{
    ridge_drawing drawing = *clean;
    drawing.noise = 1;
    whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
    for (size_t i = 0; light && i < wh_image_area(image); i++)
        image->pixels[i] = UINT8_MAX - image->pixels[i];
    return image;
}

/* The share of points at which the response has the drawing's sign. */
static double check_against_drawing(const wh_ridges *ridges, const ridge_drawing *drawing)
{
    wh_ridges ideal = ideal_ridges(drawing);
    int points = 0;
    int alike = 0;
    int flowing = 0;
    for (int y = INSET; y < drawing->side - INSET; y += 3) {
        for (int x = INSET; x < drawing->side - INSET; x += 3, points++) {
            const float flow = wh_flow_at(ridges, (float)x, (float)y);
            flowing += fabsf(sinf(flow - drawn_flow(drawing, (float)x, (float)y))) < 0.25f;
            alike += wh_plane_at(&ridges->response, x, y) * wh_plane_at(&ideal.response, x, y) > 0;
        }
    }
    wh_ridges_free(&ideal);
    assert_true(flowing > 0.9 * points);
    assert_float_equal(ridges->typical_period, drawing->period, 0.7);
    return (double)alike / points;
}

static whorl_status find_ridges(const whorl_image *image, const whorl_enhance_options *options,
                                wh_ridges *ridges, whorl_error *error)
{
    *ridges = (wh_ridges){0};
    wh_prepared_input prepared;
    whorl_status status = wh_prepare_input(image, options, &prepared, error);
    if (status == WHORL_OK)
        status = wh_run_front_end(&prepared, ridges, error);
    wh_prepared_input_free(&prepared);
    return status;
}

static double share_recovered(bool latent, bool light)
{
    const ridge_drawing drawing = planted_print();
    whorl_image *image = noisy_print(&drawing, light);
    wh_ridges ridges;
    assert_ok(find_ridges(image, &(whorl_enhance_options){.latent = latent}, &ridges, NULL));
    const double share = check_against_drawing(&ridges, &drawing);
    wh_ridges_free(&ridges);
    whorl_image_free(image);
    return share;
}

static void noisy_ridges_are_recovered_from_one_look_or_two(void **state)
{
    (void)state;
    assert_true(share_recovered(false, false) > 0.9);
    assert_true(share_recovered(true, false) > 0.9);
}

static void a_network_of_another_shape_is_refused(void **state)
{
    (void)state;
    const ridge_drawing drawing = straight_ridges(64, 9, 0);
    whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
    static const struct {
        int channels, last_stride;
        whorl_status status;
    } cases[] = {{2, 2, WHORL_OK}, {1, 2, WHORL_ERR_ARGUMENT}, {2, 1, WHORL_ERR_ARGUMENT}};
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        const wh_layer layers[] = {
            {1, 2, cases[i].channels, 16, .added = WH_NO_TENSOR},
            {1, 2, 16, 16, .source = 1, .added = WH_NO_TENSOR},
            {1, cases[i].last_stride, cases[i].channels, 16, .added = WH_NO_TENSOR},
        };
        whorl_bytes file =
            network_file(cases[i].channels, 2, layers, WH_COUNT(layers), &(wh_random){1});
        wh_network network;
        assert_ok(wh_network_read(file.data, file.size, &network, NULL));
        wh_ridge_net_output output;
        assert_int_equal(
            wh_ridge_net_infer(&network, image, &(whorl_enhance_options){0}, &output, NULL),
            cases[i].status);
        wh_ridge_net_output_free(&output);
        whorl_bytes_free(&file);
    }
    whorl_image_free(image);
}

static const float *assert_starts_with(const float *expected, const wh_plane *plane)
{
    for (size_t i = 0; i < wh_plane_area(plane); i++)
        assert_float_equal(plane->values[i], expected[i], 1e-6);
    return expected + wh_plane_area(plane);
}

/* train/reference_outputs.py writes the file. */
static void the_network_gives_what_pytorch_gives(void **state)
{
    (void)state;
    whorl_bytes file;
    assert_ok(whorl_load_file(TESTS_FOLDER "/enhance/ridge_net_reference.f32", &file, NULL));
    const float *expected = (const float *)file.data;
    whorl_image *image;
    assert_ok(wh_image_new(72, 56, &image, NULL));
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] = (uint8_t)*expected++;

    wh_network network;
    wh_ridge_net_output output;
    assert_ok(wh_ridge_network(&network, NULL));
    assert_ok(wh_ridge_net_infer(&network, image, &(whorl_enhance_options){0}, &output, NULL));
    for (int i = 0; i < WH_RIDGE_PLANES; i++)
        expected = assert_starts_with(expected, &output.planes[i]);
    assert_ptr_equal(expected, file.data + file.size);
    wh_ridge_net_output_free(&output);
    whorl_image_free(image);
    whorl_bytes_free(&file);
}

static void the_options_choose_the_front_end(void **state)
{
    (void)state;
    static const struct {
        whorl_enhance_options options;
        whorl_status status;
        bool learned;
    } cases[] = {
        {{.front_end = WHORL_FRONT_END_DEFAULT}, WHORL_OK, true},
        {{.front_end = WHORL_FRONT_END_ADAPTIVE}, WHORL_OK, false},
        {{.step = 4}, WHORL_OK, false},
        {{.step = 4, .front_end = WHORL_FRONT_END_LEARNED}, WHORL_ERR_ARGUMENT, false},
        {{.front_end = WHORL_FRONT_END_LEARNED + 1}, WHORL_ERR_ARGUMENT, false},
        {{.device = WHORL_DEVICE_OPENCL + 1}, WHORL_ERR_ARGUMENT, false},
    };
    ridge_drawing drawing = planted_print();
    whorl_image *image = draw_ridges(&drawing, WHORL_PPI);
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        wh_ridges ridges;
        assert_int_equal(find_ridges(image, &cases[i].options, &ridges, NULL), cases[i].status);
        assert_int_equal(ridges.heat.values != NULL, cases[i].learned);
        wh_ridges_free(&ridges);
    }
    whorl_image_free(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noisy_ridges_are_recovered_from_one_look_or_two),
        cmocka_unit_test(a_network_of_another_shape_is_refused),
        cmocka_unit_test(the_network_gives_what_pytorch_gives),
        cmocka_unit_test(the_options_choose_the_front_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
