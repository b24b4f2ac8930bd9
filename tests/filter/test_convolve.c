/* Convolution on the CPU: against its definition, and every version against the plain one. */
#include <stdlib.h>

#include "base/cpu.h"
#include "filter/convolve.h"
#include "filter/random_jobs.h"

enum {
    ROUNDS = 150
};

/* Walks back into the row a bounce at a time, unlike the library. */
static int place_of(whorl_border border, int at, int size)
{
    while (at < 0 || at >= size) {
        const int edge = at < 0 ? 0 : size - 1;
        if (border == WHORL_BORDER_ZERO)
            return -1;
        if (border == WHORL_BORDER_NEAREST || size == 1)
            at = edge;
        else if (border == WHORL_BORDER_WRAP)
            at += at < 0 ? size : -size;
        else
            at = 2 * edge - at + (border == WHORL_BORDER_MIRROR ? 0 : at < 0 ? -1 : 1);
    }
    return at;
}

static double by_definition(const random_job *job, int x, int y, int channel)
{
    const whorl_kernel *kernel = &job->kernel;
    const whorl_raster *source = &job->source;
    double sum = 0;
    for (int i = 0; i < kernel->width * kernel->height; i++) {
        const int u =
            place_of(job->border, x + kernel->width / 2 - i % kernel->width, source->width);
        const int v =
            place_of(job->border, y + kernel->height / 2 - i / kernel->width, source->height);
        if (u >= 0 && v >= 0)
            sum += kernel->weights[i] * wh_sample_get(wh_raster_row(source, v), source->depth,
                                                      (size_t)u * source->channels + channel);
    }
    return sum;
}

static void run(const random_job *job, const whorl_raster *target, unsigned features, int threads)
{
    wh_taps taps;
    wh_taps_of_kernel(&job->kernel, &taps);
    const wh_convolution work = {&job->source, target, &taps, job->border};
    assert_ok(wh_convolve_raster(&work, features, threads, NULL));
}

static void follows_the_definition(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        random_job job = random_job_of(seed);
        run(&job, &job.expected, wh_cpu_features(), 2);
        const whorl_raster *result = &job.expected;
        const double white = result->depth == WHORL_DEPTH_8 ? UINT8_MAX : UINT16_MAX;
        const bool whole = result->depth != WHORL_DEPTH_FLOAT;
        const double slack =
            (job.source.depth == WHORL_DEPTH_16 ? 0.25 : 0.001) + (whole ? 0.5 : 0);
        for (int trial = 0; trial < 300; trial++) {
            const int x = draw(&job, result->width);
            const int y = draw(&job, result->height);
            const int channel = draw(&job, result->channels);
            const double exact = by_definition(&job, x, y, channel);
            const double found = wh_sample_get(wh_raster_row(result, y), result->depth,
                                               (size_t)x * result->channels + channel);
            if (fabs(found - (whole ? fmin(fmax(exact, 0), white) : exact)) > slack)
                fail_msg("seed %u at %d, %d: %g for %g", seed, x, y, found, exact);
        }
        random_job_free(&job);
    }
}

static void matches_plain_c(unsigned features)
{
    if ((wh_cpu_features() & features) != features)
        skip();
    for (unsigned seed = 0; seed < fewer_if_sanitized(ROUNDS); seed++) {
        random_job job = random_job_of(seed);
        run(&job, &job.expected, WH_CPU_PLAIN, 1);
        run(&job, &job.found, features, 1 + (int)seed % 3);
        assert_same_results(&job, seed);
        random_job_free(&job);
    }
}

static void avx2_matches_plain_c(void **state)
{
    (void)state;
    matches_plain_c(WH_CPU_AVX2);
}

static void avx512_matches_plain_c(void **state)
{
    (void)state;
    matches_plain_c(WH_CPU_AVX512);
}

static void an_impulse_gives_the_kernel_back(void **state)
{
    (void)state;
    const float impulse[15] = {[7] = 1};
    const float row[5] = {1, 2, 3, 4, 5};
    const float column[3] = {1, 10, 100};
    const float product[15] = {1, 2, 3, 4, 5, 10, 20, 30, 40, 50, 100, 200, 300, 400, 500};
    float split[15];
    const wh_plane_pass pass = {impulse, split, 5, 3, WHORL_BORDER_ZERO, 1};
    assert_ok(wh_convolve_separable(&pass, row, 5, column, 3, NULL));
    assert_memory_equal(split, product, sizeof product);
    assert_int_equal(wh_convolve_separable(&pass, row, 4, column, 3, NULL), WHORL_ERR_ARGUMENT);
}

static void the_longest_lines_fit(void **state)
{
    (void)state;
    float ones[WH_MAX_LINE];
    for (int i = 0; i < WH_MAX_LINE; i++)
        ones[i] = 1;
    float sums[6];
    const wh_plane_pass pass = {ones, sums, 3, 2, WHORL_BORDER_MIRROR, 1};
    assert_ok(wh_convolve_separable(&pass, ones, WH_MAX_LINE, ones, WH_MAX_LINE, NULL));
    for (int i = 0; i < 6; i++)
        assert_true(sums[i] == WH_MAX_LINE * WH_MAX_LINE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_definition),
        cmocka_unit_test(avx2_matches_plain_c),
        cmocka_unit_test(avx512_matches_plain_c),
        cmocka_unit_test(an_impulse_gives_the_kernel_back),
        cmocka_unit_test(the_longest_lines_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
