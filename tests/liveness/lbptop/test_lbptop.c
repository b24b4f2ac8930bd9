#include <math.h>

#include "liveness/lbptop/bins.h"
#include "liveness/lbptop/clips.h"

static void vector_code_counts_as_plain_c(void **state)
{
    (void)state;
    assert_random_settings(WHORL_DEVICE_CPU, 200);
}

static void threads_and_long_rows_change_nothing(void **state)
{
    (void)state;
    wh_random random = {2};
    const clip video = random_clip(&random, 2111, 29, 4, 5);
    assert_as_plain_c(&video, &(whorl_lbptop_options){.points = {8, 16, 4}, .threads = 3});
    free(video.samples);
}

static double sample_between(const clip *video, const double at[3])
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        int index[3];
        for (int axis = 0; axis < 3; axis++) {
            index[axis] = (int)floor(at[axis]) + (corner >> axis & 1);
            weight *= 1 - fabs(at[axis] - index[axis]);
        }
        if (weight > 1e-13)
            sum += weight * frame_of(video, index[2])[(size_t)index[1] * video->stride + index[0]];
    }
    return sum;
}

/* The definition, in floating point and with nothing of the library's. */
static int32_t defined_code(const clip *video, const whorl_lbptop_options *options, int plane,
                            const double centre[3])
{
    int32_t code = 0;
    for (int p = 0; p < options->points[plane]; p++) {
        const double angle = 2 * M_PI * p / options->points[plane], c = cos(angle), s = sin(angle);
        const double ways[WHORL_LBP_PLANES][3] = {{c, -s, 0}, {c, 0, s}, {0, -s, c}};
        const int radii[3] = {options->radius_x, options->radius_y, options->radius_t};
        double at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = centre[axis] + radii[axis] * ways[plane][axis];
            if (options->sampling == WHORL_LBP_NEAREST)
                at[axis] = floor(at[axis] + 0.5 + 1e-9);
        }
        code |= (sample_between(video, at) >= sample_between(video, centre) - 1e-9) << p;
    }
    return code;
}

static void assert_as_defined(const clip *video, const whorl_lbptop_options *options, int plane)
{
    whorl_lbptop *lbptop = counted(video, options, WH_CPU_PLAIN);
    uint64_t *counts = counts_of(lbptop, plane);
    for (int t = options->time_border; t < video->frames - options->time_border; t++) {
        for (int y = options->border; y < video->height - options->border; y++) {
            for (int x = options->border; x < video->width - options->border; x++) {
                int32_t code = defined_code(video, options, plane, (double[]){x, y, t});
                wh_lbp_find_bins(options, options->points[plane], &code, 1);
                counts[code]--;
            }
        }
    }
    for (size_t bin = 0; bin < whorl_lbptop_bins(lbptop, plane); bin++)
        assert_true(counts[bin] == 0);
    free(counts);
    whorl_lbptop_free(lbptop);
}

static void plain_c_follows_the_definition(void **state)
{
    (void)state;
    for (int round = 0; round < 120; round++) {
        wh_random random = wh_random_stream(3, (uint64_t)round);
        whorl_lbptop_options options = random_options(&random, (whorl_lbp_codes)(round % 4));
        options.border = 4 + round % 2;
        const clip video =
            random_clip(&random, 23, 19, 2 * options.time_border + 3, round % 3 ? 3 : 256);
        for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
            if (options.planes >> plane & 1)
                assert_as_defined(&video, &options, plane);
        free(video.samples);
        whorl_lbp_table_free(&options.table);
    }
}

static void every_code_finds_its_bin(void **state)
{
    (void)state;
    static const int choices[] = {4, 8, 16, 24};
    for (size_t i = 0; i < WH_COUNT(choices); i++) {
        const int points = choices[i];
        const whorl_lbptop_options by_code = {.codes = WHORL_LBP_UNIFORM};
        const whorl_lbptop_options by_ones = {.codes = WHORL_LBP_ROTATION_INVARIANT};
        int32_t seen = 0;
        for (uint32_t code = 0; code < 1U << points; code++) {
            const bool uniform =
                __builtin_popcount(code ^ (code >> 1 | (code & 1) << (points - 1))) <= 2;
            int32_t first = (int32_t)code, second = first;
            wh_lbp_find_bins(&by_code, points, &first, 1);
            wh_lbp_find_bins(&by_ones, points, &second, 1);
            seen += uniform;
            if (first != (uniform ? seen : 0) ||
                second != (uniform ? __builtin_popcount(code) : points + 1))
                fail_msg("code %u of %d points", code, points);
        }
        assert_int_equal(seen, points * (points - 1) + 2);
    }
}

static void a_flat_clip_ties_everywhere(void **state)
{
    (void)state;
    wh_random random = {4};
    const clip video = random_clip(&random, 41, 13, 9, 1);
    for (int radii = 0; radii < 64; radii++) {
        const whorl_lbptop_options options = {1 + radii % 4, 1 + radii / 4 % 4, 1 + radii / 16,
                                              .points = {24, 16, 8},
                                              .codes = WHORL_LBP_ROTATION_INVARIANT};
        whorl_lbptop *lbptop = counted(&video, &options, wh_cpu_features());
        for (int plane = 0; plane < WHORL_LBP_PLANES; plane++) {
            double shares[WHORL_LBP_MAX_POINTS + 2];
            assert_ok(whorl_lbptop_histogram(lbptop, plane, shares, NULL));
            assert_true(shares[options.points[plane]] == 1);
        }
        whorl_lbptop_free(lbptop);
    }
    free(video.samples);
}

static void one_image_has_an_xy_plane(void **state)
{
    (void)state;
    const clip image = {3, 3, 1, 3, (uint8_t[]){0, 9, 0, 0, 5, 5, 0, 0, 0}};
    const whorl_lbptop_options options = {
        .points = {4}, .planes = 1 << WHORL_LBP_XY, .time_border = WHORL_LBP_EVERY_FRAME};
    whorl_lbptop *lbptop = counted(&image, &options, wh_cpu_features());
    uint64_t counts[16];
    assert_ok(whorl_lbptop_counts(lbptop, WHORL_LBP_XY, counts, NULL));
    assert_int_equal(counts[3], 1);
    assert_int_equal(whorl_lbptop_counts(lbptop, WHORL_LBP_XT, counts, NULL), WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_lbptop_add(lbptop, image.samples, 2, NULL), WHORL_ERR_ARGUMENT);
    whorl_lbptop_reset(lbptop);
    assert_int_equal(whorl_lbptop_counts(lbptop, WHORL_LBP_XY, counts, NULL), WHORL_ERR_POOR);
    whorl_lbptop_free(lbptop);
}

static void impossible_settings_are_refused(void **state)
{
    (void)state;
    const whorl_lbptop_options wrong[] = {
        {.radius_x = 5},
        {.radius_t = -1},
        {.points = {8, 12}},
        {.radius_y = 3, .border = 2},
        {.radius_t = 2, .time_border = 1},
        {.time_border = WHORL_LBP_EVERY_FRAME},
        {.planes = 8},
        {.codes = WHORL_LBP_TABLE},
    };
    whorl_lbptop *lbptop;
    for (size_t i = 0; i < WH_COUNT(wrong); i++)
        assert_int_equal(whorl_lbptop_create(64, 64, &wrong[i], &lbptop, NULL), WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_lbptop_create(2, 64, NULL, &lbptop, NULL), WHORL_ERR_POOR);
    assert_int_equal(whorl_lbptop_create(64, INT_MAX, NULL, &lbptop, NULL), WHORL_ERR_LIMIT);
    assert_null(lbptop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_code_counts_as_plain_c),
        cmocka_unit_test(threads_and_long_rows_change_nothing),
        cmocka_unit_test(plain_c_follows_the_definition),
        cmocka_unit_test(every_code_finds_its_bin),
        cmocka_unit_test(a_flat_clip_ties_everywhere),
        cmocka_unit_test(one_image_has_an_xy_plane),
        cmocka_unit_test(impossible_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
