/* The vector loops against the plain ones. */
#include "support/support.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/random.h"
#include "enhance/adaptive/spectrum.h"

enum {
    AREA = WH_WINDOW_MAX_SIDE * WH_WINDOW_MAX_SIDE + WH_BINS,
    MOST_TAPS = 90,
};

static const wh_enhance_kernels *vector_loops(void)
{
    if (wh_enhance_kernels_for(wh_cpu_features()) == wh_enhance_kernels_for(WH_CPU_PLAIN))
        skip();
    return wh_enhance_kernels_for(wh_cpu_features());
}

static float noise(wh_random *random)
{
    return (float)wh_random_below(random, 20001) / 7777 - 1;
}

static float *noisy_values(wh_random *random, int count)
{
    float *values = malloc((size_t)count * sizeof *values);
    assert_non_null(values);
    for (int i = 0; i < count; i++)
        values[i] = noise(random);
    return values;
}

static void quantise_splits_at_three_means(void **state)
{
    (void)state;
    float values[] = {-9, 2, -1, 12, -8, 4};
    const float levels[] = {0, 2, 1, 3, 0, 2};
    wh_enhance_kernels_for(WH_CPU_PLAIN)->quantise(values, WH_COUNT(values));
    assert_memory_equal(values, levels, sizeof levels);
}

static void quantise_alike(void **state)
{
    (void)state;
    for (int count = 1; count < 2000; count += 1 + count / 9) {
        float *expected = noisy_values(&(wh_random){(uint64_t)count}, count);
        float *found = noisy_values(&(wh_random){(uint64_t)count}, count);
        wh_enhance_kernels_for(WH_CPU_PLAIN)->quantise(expected, count);
        vector_loops()->quantise(found, count);
        assert_memory_equal(found, expected, (size_t)count * sizeof *found);
        free(expected);
        free(found);
    }
}

static void project_alike(void **state)
{
    (void)state;
    wh_random random = {1};
    for (int period = WH_MIN_PERIOD; period <= WH_MAX_PERIOD; period++) {
        wh_fourier_window window;
        wh_window_init(&window, (float)period, (float)(2 + period % 4));
        float *patch = noisy_values(&random, window.side * window.side + WH_BINS);
        float expected[WH_BASES][WH_BASES];
        float found[WH_BASES][WH_BASES];
        wh_enhance_kernels_for(WH_CPU_PLAIN)
            ->project(patch, (float *)window.basis, window.side, expected);
        vector_loops()->project(patch, (float *)window.basis, window.side, found);
        assert_memory_equal(found, expected, sizeof found);
        free(patch);
    }
}

static void filter_alike(void **state)
{
    (void)state;
    wh_random random = {2};
    float *plane = noisy_values(&random, AREA);
    wh_ridge_tap taps[MOST_TAPS];
    for (int count = 0; count < MOST_TAPS; count++) {
        float expected[2][WH_HALF_BLOCK];
        float found[2][WH_HALF_BLOCK];
        const float *corner = plane + AREA / 2;
        wh_enhance_kernels_for(WH_CPU_PLAIN)->filter(taps, count, corner, corner + count, expected);
        vector_loops()->filter(taps, count, corner, corner + count, found);
        assert_memory_equal(found, expected, sizeof found);
        taps[count] = (wh_ridge_tap){(int)wh_random_below(&random, AREA / 3), noise(&random)};
    }
    free(plane);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantise_splits_at_three_means),
        cmocka_unit_test(quantise_alike),
        cmocka_unit_test(project_alike),
        cmocka_unit_test(filter_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
