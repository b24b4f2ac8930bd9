/* The OpenCL kernel against plain C, on whatever device there is: PoCL in CI. Each setting is
 * compiled, so only a few are tried unless WHORL_OPENCL_ROUNDS asks for more. */
#include "liveness/lbptop/clips.h"

enum {
    DEFAULT_ROUNDS = fewer_if_sanitized(5)
};

/* Drivers keep their compilers' memory to the end. LeakSanitizer looks for this name. */
const char *__lsan_default_suppressions(void); /* NOLINT */
const char *__lsan_default_suppressions(void)  /* NOLINT */
{
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libnvidia\n";
}

static void need_device(void)
{
    whorl_error error;
    if (whorl_device_check(WHORL_DEVICE_OPENCL, &error) != WHORL_OK) {
        print_message("%s\n", error.message);
        skip();
    }
}

static void assert_on_device(whorl_lbptop_options options, int width, int height, int frames)
{
    need_device();
    wh_random random = {1};
    const clip video = random_clip(&random, width, height, frames, 6);
    options.device = WHORL_DEVICE_OPENCL;
    assert_as_plain_c(&video, &options);
    free(video.samples);
}

static void random_settings_count_as_in_plain_c(void **state)
{
    (void)state;
    need_device();
    const char *rounds = getenv("WHORL_OPENCL_ROUNDS");
    assert_random_settings(WHORL_DEVICE_OPENCL,
                           rounds ? (int)strtol(rounds, NULL, 10) : DEFAULT_ROUNDS);
}

/* All but the first take the kernel from the cache. */
static void one_kernel_serves_one_centre_and_several_batches(void **state)
{
    (void)state;
    assert_on_device((whorl_lbptop_options){0}, 3, 3, 3);
    assert_on_device((whorl_lbptop_options){0}, 1031, 801, 9);
}

static void the_widest_codes_are_counted_in_global_memory(void **state)
{
    (void)state;
    assert_on_device(
        (whorl_lbptop_options){.points = {24}, .planes = 1, .time_border = WHORL_LBP_EVERY_FRAME},
        67, 19, 2);
}

static int start_with_empty_cache(void **state)
{
    return make_scratch(state) || setenv("XDG_CACHE_HOME", *state, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_settings_count_as_in_plain_c),
        cmocka_unit_test(one_kernel_serves_one_centre_and_several_batches),
        cmocka_unit_test(the_widest_codes_are_counted_in_global_memory),
    };
    return cmocka_run_group_tests(tests, start_with_empty_cache, remove_scratch);
}
