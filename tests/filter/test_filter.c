/* Filters through the public interface, on the CPU and on a GPU. */
#include "base/cpu.h"
#include "filter/cuda/convolve.h"
#include "filter/random_jobs.h"
#include "support/gpu.h"

static whorl_kernel named(const char *name)
{
    whorl_kernel kernel;
    assert_ok(whorl_kernel_named(name, &kernel, NULL));
    return kernel;
}

static void apply(const random_job *job, const whorl_raster *target, whorl_device device)
{
    whorl_filter *filter;
    whorl_error error;
    assert_ok(whorl_filter_create(
        &job->kernel,
        &(whorl_filter_options){.border = job->border, .device = device, .threads = 2}, &filter,
        NULL));
    if (whorl_filter_apply(filter, &job->source, target, &error) != WHORL_OK)
        fail_msg("%s", error.message);
    assert_int_equal(whorl_filter_describe(filter).device, device);
    whorl_filter_free(filter);
}

static void compare_devices(random_job *job, unsigned seed)
{
    apply(job, &job->expected, WHORL_DEVICE_CPU);
    apply(job, &job->found, WHORL_DEVICE_CUDA);
    assert_same_results(job, seed);
    random_job_free(job);
}

static void the_gpu_gives_the_same_bytes(void **state)
{
    (void)state;
    require_gpu();
    for (unsigned seed = 0; seed < 300; seed++) {
        random_job job = random_job_of(seed);
        compare_devices(&job, seed);
    }
}

/* These take several bands to travel, and tall strips. */
static void the_gpu_agrees_on_large_images(void **state)
{
    (void)state;
    require_gpu();
    for (unsigned seed = 0; seed < 16; seed++) {
        random_job job = {.state = seed, .border = (whorl_border)(seed % 5)};
        const int side = 3 + 2 * (int)(seed % 4);
        const whorl_depth depth = seed & 4 ? WHORL_DEPTH_FLOAT : WHORL_DEPTH_8;
        draw_kernel(&job, side, side, seed & 8 ? 1 : side);
        draw_images(&job, &(whorl_raster){.width = 3000 + (int)seed, .height = 3001, .channels = 1},
                    depth, depth);
        compare_devices(&job, seed);
    }
}

static void terms_fold_centre_on_centre(void **state)
{
    (void)state;
    const whorl_kernel row = {5, 1, {1, 2, 3, 4, 5}};
    const whorl_kernel column = {1, 3, {1, 2, 3}};
    const double expected[] = {0, 0, -1, 0, 0, 2, 4, 4, 8, 10, 0, 0, -3, 0, 0};
    whorl_kernel sum = {0};
    assert_ok(whorl_kernel_add(&sum, 2, &row, NULL));
    assert_ok(whorl_kernel_add(&sum, -1, &column, NULL));
    assert_int_equal(whorl_kernel_add(&sum, NAN, &row, NULL), WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_kernel_add(&sum, 1, &(whorl_kernel){2, 1, {1}}, NULL),
                     WHORL_ERR_ARGUMENT);
    assert_int_equal(sum.width, 5);
    assert_int_equal(sum.height, 3);
    assert_memory_equal(sum.weights, expected, sizeof expected);
}

static int parts_of(const whorl_kernel *kernel)
{
    whorl_filter *filter;
    assert_ok(whorl_filter_create(kernel, NULL, &filter, NULL));
    const int parts = whorl_filter_describe(filter).parts;
    whorl_filter_free(filter);
    return parts;
}

static void a_kernel_splits_by_its_rank(void **state)
{
    (void)state;
    const whorl_kernel identity = named("identity");
    whorl_kernel kernel = named("gaussian:5");
    assert_int_equal(parts_of(&kernel), 1);
    assert_ok(whorl_kernel_add(&kernel, -2, &identity, NULL));
    assert_int_equal(parts_of(&kernel), 2);
    random_job job = {0};
    draw_kernel(&job, 31, 31, 5);
    assert_int_equal(parts_of(&job.kernel), 0);
    assert_int_equal(parts_of(&(whorl_kernel){9, 9, {0}}), 0);
}

static void rows_may_be_padded_but_not_shared(void **state)
{
    (void)state;
    uint8_t in[] = {10, 20, 99, 255, 40, 99};
    uint16_t out[] = {7, 7, 7, 7, 7, 7};
    const uint16_t expected[] = {2570, 5140, 7, 65535, 10280, 7};
    const whorl_raster source = {.samples = in,
                                 .stride = 3,
                                 .width = 2,
                                 .height = 2,
                                 .channels = 1,
                                 .depth = WHORL_DEPTH_8,
                                 .ppi_x = 0,
                                 .ppi_y = 0};
    whorl_raster target = {.samples = out,
                           .stride = 6,
                           .width = 2,
                           .height = 2,
                           .channels = 1,
                           .depth = WHORL_DEPTH_16,
                           .ppi_x = 0,
                           .ppi_y = 0};
    const whorl_kernel identity = named("identity");
    whorl_filter *filter;
    assert_ok(whorl_filter_create(&identity, NULL, &filter, NULL));
    assert_ok(whorl_filter_apply(filter, &source, &target, NULL));
    assert_memory_equal(out, expected, sizeof expected);
    assert_int_equal(whorl_filter_apply(filter, &source, &source, NULL), WHORL_ERR_ARGUMENT);
    target.height = 1;
    assert_int_equal(whorl_filter_apply(filter, &source, &target, NULL), WHORL_ERR_ARGUMENT);
    target.height = WHORL_IMAGE_MAX_SIDE + 1;
    assert_int_equal(whorl_filter_apply(filter, &source, &target, NULL), WHORL_ERR_LIMIT);
    whorl_filter_free(filter);
}

static bool gpu_pays(int image_side, int kernel_side, int threads, bool started)
{
    const whorl_raster image = {.width = image_side, .height = image_side, .channels = 1};
    const wh_taps taps = {.width = kernel_side, .height = kernel_side};
    return wh_gpu_is_faster(&(wh_convolution){&image, &image, &taps, 0}, WH_CPU_AVX512, threads,
                            started);
}

static void the_gpu_is_chosen_only_for_long_work(void **state)
{
    (void)state;
    assert_false(gpu_pays(9000, 9, 1, false));
    assert_true(gpu_pays(9000, 9, 1, true));
    assert_false(gpu_pays(256, 3, 1, true));
    assert_true(gpu_pays(16000, 31, 1, false));
    assert_false(gpu_pays(16000, 31, 16, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gpu_gives_the_same_bytes),
        cmocka_unit_test(the_gpu_agrees_on_large_images),
        cmocka_unit_test(terms_fold_centre_on_centre),
        cmocka_unit_test(a_kernel_splits_by_its_rank),
        cmocka_unit_test(rows_may_be_padded_but_not_shared),
        cmocka_unit_test(the_gpu_is_chosen_only_for_long_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
