#include "support/support.h"

#include "base/cpu.h"
#include "match/shape.h"
#include "support/templates.h"

static void avx2_counts_as_plain_c_does(void **state)
{
    (void)state;
    if (!(wh_cpu_features() & WH_CPU_AVX2))
        skip();
    enum {
        COUNT = 200
    };
    static wh_cylinder cylinders[COUNT];
    wh_random random = {1};
    for (size_t i = 0; i < sizeof cylinders; i++)
        ((uint8_t *)cylinders)[i] =
            i < sizeof *cylinders ? UINT8_MAX : (uint8_t)wh_random_bits(&random);
    for (int i = 0; i < COUNT; i += 10) {
        wh_cylinder_overlap plain[COUNT];
        wh_cylinder_overlap fast[COUNT];
        wh_cylinder_kernels_for(WH_CPU_PLAIN).overlap(&cylinders[i], cylinders, COUNT, plain);
        wh_cylinder_kernels_for(WH_CPU_AVX2).overlap(&cylinders[i], cylinders, COUNT, fast);
        assert_memory_equal(plain, fast, sizeof plain);
    }
}

static void marks_a_neighbour_and_masks_what_the_print_does_not_cover(void **state)
{
    (void)state;
    whorl_template *features;
    assert_ok(wh_template_new(4, 0, 0, &features, NULL));
    features->minutiae[0] = (wh_minutia){.x = 300, .y = 300};
    features->minutiae[1] = (wh_minutia){.x = 339, .y = 304};
    features->minutiae[2] = (wh_minutia){.x = 500, .y = 100};
    features->minutiae[3] = (wh_minutia){.x = 500, .y = 500};
    wh_shape shape;
    assert_true(wh_shape_init(&shape, features));
    const wh_cylinder *cylinder = &shape.cylinders[0];
    assert_int_equal(cylinder->valid.rows[8], 0xFFC0); /* ahead, and a margin behind */
    assert_int_equal(cylinder->sections[0].rows[8], 7 << 11);
    for (int row = 0; row < WH_CYLINDER_SIDE; row++)
        assert_int_equal(cylinder->sections[2].rows[row], 0);
    wh_shape_release(&shape);
    whorl_template_free(features);
}

static void finds_the_neighbours_that_a_full_scan_finds(void **state)
{
    (void)state;
    wh_random random = {2};
    for (int round = 0; round < 100; round++) {
        whorl_template *features = random_template(&random, 4 + 4 * round, 300);
        const wh_point centre = wh_position(&features->minutiae[0]);
        const float radius = wh_random_between(&random, 1, 150);
        wh_sites sites;
        wh_neighbour found[WH_MAX_NEIGHBOURS];
        assert_true(wh_sites_init(&sites, features));
        const int count = wh_sites_near(&sites, centre, radius, 0, found);
        int within = 0;
        int nearer_than_last = 0;
        for (int i = 1; i < features->minutia_count; i++) {
            const float distance = wh_distance_squared(centre, wh_position(&features->minutiae[i]));
            within += distance <= radius * radius;
            nearer_than_last += count > 0 && distance < found[count - 1].distance_squared;
        }
        assert_int_equal(count, wh_min(within, WH_MAX_NEIGHBOURS));
        assert_true(nearer_than_last < wh_max(count, 1));
        wh_sites_release(&sites);
        whorl_template_free(features);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avx2_counts_as_plain_c_does),
        cmocka_unit_test(marks_a_neighbour_and_masks_what_the_print_does_not_cover),
        cmocka_unit_test(finds_the_neighbours_that_a_full_scan_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
