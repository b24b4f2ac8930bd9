#include "support/support.h"

#include "base/cpu.h"
#include "match/descriptors/spatial_index.h"
#include "match/probe.h"
#include "support/templates.h"

static void vectors_count_as_plain_c_does(void **state)
{
    (void)state;
    if (!(wh_cpu_features() & (WH_CPU_AVX2 | WH_CPU_NEON)))
        skip();
    const wh_descriptor_kernels vectors = wh_descriptor_kernels_for(wh_cpu_features());
    assert_true(vectors.overlap != wh_cylinder_overlap_c);
    enum {
        COUNT = 200
    };
    static wh_cylinder cylinders[COUNT];
    wh_random random = {1};
    for (size_t i = 0; i < sizeof cylinders; i++)
        ((uint8_t *)cylinders)[i] =
            i < sizeof *cylinders ? UINT8_MAX : (uint8_t)wh_random_bits(&random);
    uint16_t numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = (uint16_t)(i * 7 % COUNT);
    for (int i = 0; i < COUNT; i += 10) {
        wh_cylinder_overlap plain[COUNT];
        wh_cylinder_overlap fast[COUNT];
        wh_descriptor_kernels_for(WH_CPU_PLAIN)
            .overlap(&cylinders[i], cylinders, numbers, COUNT, plain);
        vectors.overlap(&cylinders[i], cylinders, numbers, COUNT, fast);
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
    whorl_probe *probe = probe_of(features);
    const wh_cylinder *cylinder = &probe->descriptors.cylinders[0];
    const int middle = WH_CYLINDER_WORDS / 2; /* the word that starts with row 8 */
    assert_int_equal((uint16_t)cylinder->valid.words[middle],
                     0xFFC0); /* ahead, and a margin behind */
    assert_int_equal((uint16_t)cylinder->sections[0].words[middle], 7 << 11);
    for (int word = 0; word < WH_CYLINDER_WORDS; word++)
        assert_int_equal(cylinder->sections[2].words[word], 0);
    whorl_probe_free(probe);
    whorl_template_free(features);
}

static void a_band_holds_the_sites_that_a_full_scan_finds(void **state)
{
    (void)state;
    wh_random random = {2};
    for (int round = 0; round < 100; round++) {
        whorl_template *features = random_template(&random, 4 + 4 * round, 300);
        whorl_probe *probe = probe_of(features);
        const float y = features->minutiae[0].y;
        const float radius = (float)wh_random_below(&random, 150);
        const wh_band band = wh_spatial_index_band(&probe->descriptors.spatial_index, y, radius);
        int in_band = 0, in_all = 0;
        for (const wh_spatial_key *key = band.first; key < band.end; key++)
            in_band += fabsf(features->minutiae[wh_spatial_key_number(*key)].y - y) <= radius;
        for (int i = 0; i < features->minutia_count; i++)
            in_all += fabsf(features->minutiae[i].y - y) <= radius;
        assert_int_equal(in_band, in_all);
        assert_int_equal(band.end - band.first, in_all);
        whorl_probe_free(probe);
        whorl_template_free(features);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_count_as_plain_c_does),
        cmocka_unit_test(marks_a_neighbour_and_masks_what_the_print_does_not_cover),
        cmocka_unit_test(a_band_holds_the_sites_that_a_full_scan_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
