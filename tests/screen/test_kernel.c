/* Every version of the screen against the plain C one. */
#include "support/gpu.h"
#include "support/support.h"

#include "base/cpu.h"
#include "index/index.h"
#include "screen/backend.h"
#include "screen/probe_tables.h"
#include "support/templates.h"

enum {
    SEGMENTS = 3,
    SEGMENT_PRINTS = 40,
    PRINTS = SEGMENTS * SEGMENT_PRINTS,
    PROBES = 12,
};

/* Likely and senseless ones, from the smallest to several windows. */
static whorl_template *varied_template(wh_random *random, int number)
{
    static const int counts[] = {4, 7, 25, 33, 100, 255, 256, 257, 385, 700, 64};
    static const int sides[] = {2, 100, 600, WH_MAX_COORDINATE + 1};
    const int count = counts[number % WH_COUNT(counts)];
    const int side = sides[number % WH_COUNT(sides)];
    whorl_template *features = number % 3 ? synthetic_print((uint64_t)number, count)
                                          : random_template(random, count, side);
    /* The first segment is mixed, the second has no codes, and the last only prints with them. */
    const bool embedded = number < SEGMENT_PRINTS ? number % 5 != 2 : number >= 2 * SEGMENT_PRINTS;
    return embedded ? with_random_embeddings(random, features) : features;
}

static whorl_index *varied_index(wh_random *random, wh_sketches parts[SEGMENTS])
{
    whorl_index *index;
    assert_ok(whorl_index_create(&index, NULL));
    for (int segment = 0; segment < SEGMENTS; segment++) {
        whorl_index_entry entries[SEGMENT_PRINTS];
        for (int i = 0; i < SEGMENT_PRINTS; i++)
            entries[i] = (whorl_index_entry){
                .id = "", .features = varied_template(random, segment * SEGMENT_PRINTS + i)};
        assert_ok(whorl_index_add(index, entries, SEGMENT_PRINTS, 0, NULL));
        parts[segment] = index->segments[segment].sketches;
        for (int i = 0; i < SEGMENT_PRINTS; i++)
            whorl_template_free((whorl_template *)entries[i].features);
    }
    return index;
}

static void screen_both_ways(const wh_backend *plain, const wh_backend *fast,
                             const whorl_probe *probe, bool uses_codes, int mate)
{
    uint16_t expected[PRINTS], found[PRINTS];
    wh_screening screening = {.uses_codes = uses_codes, .scores = expected};
    wh_probe_tables tables[WH_SCREEN_BASES] = {0};
    for (wh_screen_basis basis = 0; basis <= uses_codes; basis++) {
        assert_true(wh_probe_tables_init(&tables[basis], probe, basis));
        screening.panels[basis] = tables[basis].panels;
        screening.panel_counts[basis] = tables[basis].count;
    }
    assert_ok(plain->screen(plain->state, &screening, 1, 0, NULL));
    screening.scores = found;
    assert_ok(fast->screen(fast->state, &screening, 1, 0, NULL));
    assert_memory_equal(expected, found, sizeof expected);
    assert_true(expected[mate] % WH_BASIS_LEVELS > 0);
    assert_int_equal(expected[mate] / WH_BASIS_LEVELS, uses_codes);
    assert_true(expected[SEGMENT_PRINTS] < WH_BASIS_LEVELS);
    for (int basis = 0; basis < WH_SCREEN_BASES; basis++)
        wh_probe_tables_free(&tables[basis]);
}

static void compare_with_plain_c(whorl_device device, unsigned cpu_features)
{
    wh_random random = {1};
    wh_sketches parts[SEGMENTS];
    whorl_index *index = varied_index(&random, parts);
    wh_backend plain;
    wh_backend fast;
    assert_ok(wh_backend_open_cpu(parts, SEGMENTS, WH_CPU_PLAIN, &plain, NULL));
    assert_ok(device == WHORL_DEVICE_CUDA
                  ? wh_backend_open_cuda(WH_FIRST_GPU, parts, SEGMENTS, 1 << 30, &fast, NULL)
                  : wh_backend_open_cpu(parts, SEGMENTS, cpu_features, &fast, NULL));
    /* The probes are the index's first prints again. */
    random = (wh_random){1};
    for (int i = 0; i < PROBES; i++) {
        whorl_template *features = varied_template(&random, i);
        const whorl_probe_options options = {.limit_rotation = i % 2, .rotation = 14 * i};
        whorl_probe *probe;
        assert_ok(whorl_probe_create(features, &options, &probe, NULL));
        screen_both_ways(&plain, &fast, probe, false, i);
        if (features->embeddings)
            screen_both_ways(&plain, &fast, probe, true, i);
        whorl_probe_free(probe);
        whorl_template_free(features);
    }
    fast.close(fast.state);
    plain.close(plain.state);
    whorl_index_free(index);
}

static void compare_kernel(unsigned cpu_feature)
{
    if (!(wh_cpu_features() & cpu_feature))
        skip();
    assert_true(wh_screen_kernels_for(cpu_feature).window !=
                wh_screen_kernels_for(WH_CPU_PLAIN).window);
    compare_with_plain_c(WHORL_DEVICE_CPU, cpu_feature);
}

static void avx2_scores_as_plain_c_does(void **state)
{
    (void)state;
    compare_kernel(WH_CPU_AVX2);
}

static void avx512_scores_as_plain_c_does(void **state)
{
    (void)state;
    compare_kernel(WH_CPU_AVX512);
}

static void neon_scores_as_plain_c_does(void **state)
{
    (void)state;
    compare_kernel(WH_CPU_NEON);
}

static void cuda_scores_as_plain_c_does(void **state)
{
    (void)state;
    require_gpu();
    compare_with_plain_c(WHORL_DEVICE_CUDA, WH_CPU_PLAIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avx2_scores_as_plain_c_does),
        cmocka_unit_test(avx512_scores_as_plain_c_does),
        cmocka_unit_test(neon_scores_as_plain_c_does),
        cmocka_unit_test(cuda_scores_as_plain_c_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
