/* What the GPU takes over from the CPU, outside the adaptive front end, changes no bit. */
#include "support/gpu.h"
#include "support/support.h"

#include "base/random.h"
#include "enhance/learned/ridge_net.h"
#include "extract/detail.h"
#include "extract/ppi_rule.h"
#include "nn/infer.h"
#include "support/drawn_ridges.h"
#include "whorl/synth.h"

static whorl_image *noisy_print(double ppi)
{
    ridge_drawing drawing = planted_print();
    drawing.noise = 1;
    return draw_ridges(&drawing, ppi);
}

static void details_are_the_same(void **state)
{
    (void)state;
    require_gpu();
    whorl_image *image = noisy_print(WHORL_PPI * 1.33);
    wh_detail details[] = {{{image->width, image->height, NULL}, 2},
                           {{image->width * 4 / 5, image->height * 4 / 5, NULL}, 3},
                           {{64, 37, NULL}, 3}};
    wh_gpu_stream stream = {0};
    assert_ok(wh_find_details_cuda(&stream, image, details, WH_COUNT(details), NULL));
    for (size_t i = 0; i < WH_COUNT(details); i++) {
        wh_detail expected = details[i];
        expected.plane.values = NULL;
        assert_ok(wh_find_detail(image, &expected, NULL));
        assert_memory_equal(details[i].plane.values, expected.plane.values,
                            wh_plane_area(&expected.plane) * sizeof(float));
        wh_plane_free(&expected.plane);
    }
    wh_gpu_stream_close(&stream);
    whorl_image_free(image);
}

static void assert_same_finding(const whorl_enhance_options *how)
{
    whorl_image *image = noisy_print(2 * WHORL_PPI);
    image->ppi_x = image->ppi_y = WHORL_PPI;
    const whorl_print print = {.image = image};
    whorl_resolution expected, found;
    assert_ok(whorl_check_resolution(&print, &expected, NULL));
    assert_ok(wh_check_resolution(&print, how, &found, NULL));
    assert_true(expected.period > 0 && found.period == expected.period);
    assert_int_equal(found.spacing, expected.spacing);
    whorl_image_free(image);
}

/* With or without a GPU. */
static void the_resolution_does_not_depend_on_threads_or_device(void **state)
{
    (void)state;
    whorl_enhance_options how = {.threads = 3};
    assert_same_finding(&how);
    assert_ok(whorl_extractor_create(&how.extractor, NULL));
    assert_same_finding(&how);
    whorl_extractor_free(how.extractor);
}

static void the_networks_planes_are_the_same(void **state)
{
    (void)state;
    require_gpu();
    whorl_enhance_options on_gpu = {.device = WHORL_DEVICE_CUDA};
    assert_ok(whorl_extractor_create(&on_gpu.extractor, NULL));
    wh_network network;
    assert_ok(wh_ridge_network(&network, NULL));
    static const int sizes[][2] = {{65, 67}, {800, 750}, {333, 130}, {WH_TILE_SIDE + 1, 70}};
    wh_random random = {1};
    for (size_t i = 0; i < WH_COUNT(sizes); i++) {
        whorl_image *image;
        assert_ok(wh_image_new(sizes[i][0], sizes[i][1], &image, NULL));
        for (size_t k = 0; k < wh_image_area(image); k++)
            image->pixels[k] =
                (uint8_t)(k % (size_t)image->width % 9 * 20 + (size_t)wh_random_below(&random, 96));
        wh_ridge_net_output expected;
        wh_ridge_net_output made;
        assert_ok(
            wh_ridge_net_infer(&network, image, &(whorl_enhance_options){0}, &expected, NULL));
        assert_ok(wh_ridge_net_infer(&network, image, &on_gpu, &made, NULL));
        for (int k = 0; k < WH_RIDGE_PLANES; k++)
            assert_memory_equal(made.planes[k].values, expected.planes[k].values,
                                wh_plane_area(&made.planes[k]) * sizeof(float));
        wh_ridge_net_output_free(&expected);
        wh_ridge_net_output_free(&made);
        whorl_image_free(image);
    }
    whorl_extractor_free(on_gpu.extractor);
}

static whorl_bytes extract(const whorl_image *image, whorl_extract_options options)
{
    whorl_template *features;
    whorl_bytes encoded;
    assert_ok(whorl_extract(image, &options, &features, NULL));
    assert_ok(whorl_template_encode(features, &encoded, NULL));
    whorl_template_free(features);
    return encoded;
}

/* A narrow image gets a margin, and the last call makes an extractor of its own. */
static void templates_are_the_same(void **state)
{
    (void)state;
    require_gpu();
    whorl_extractor *extractor;
    assert_ok(whorl_extractor_create(&extractor, NULL));
    whorl_synth_finger *finger;
    whorl_image *whole;
    assert_ok(whorl_synth_finger_create(1, 0, &finger, NULL));
    assert_ok(whorl_synth_image(finger, WHORL_SYNTH_IMPRESSION, 0, &whole, NULL));
    for (int trial = 0; trial < 4; trial++) {
        whorl_image *image;
        assert_ok(whorl_image_create(whole->pixels, trial < 2 ? whole->width - trial : 301,
                                     whole->height, (size_t)whole->width, WHORL_PPI, &image, NULL));
        whorl_extract_options options = {.latent = trial % 2, .device = WHORL_DEVICE_CPU};
        whorl_bytes expected = extract(image, options);
        options.device = WHORL_DEVICE_CUDA;
        options.extractor = trial < 3 ? extractor : NULL;
        whorl_bytes made = extract(image, options);
        assert_int_equal(made.size, expected.size);
        assert_memory_equal(made.data, expected.data, made.size);
        whorl_bytes_free(&made);
        whorl_bytes_free(&expected);
        whorl_image_free(image);
    }
    whorl_image_free(whole);
    whorl_synth_finger_free(finger);
    whorl_extractor_free(extractor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(details_are_the_same),
        cmocka_unit_test(the_resolution_does_not_depend_on_threads_or_device),
        cmocka_unit_test(the_networks_planes_are_the_same),
        cmocka_unit_test(templates_are_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
