/* Chunks, and the GPU's streaming of them, against the CPU. */
#include "support/gpu.h"
#include "support/support.h"

#include <string.h>

#include "screen/cuda/chunks.h"
#include "search/screening.h"
#include "support/templates.h"

enum {
    PRINTS = 2311,
    QUERIES = 7,
    KILOBYTE = 1 << 10,
};

static int minutiae_of(size_t print)
{
    return print % 701 == 5 ? 900 : 20 + (int)(print * 37 % 90);
}

/* Runs without codes and with them, and then a mixture. */
static bool is_coded(size_t print)
{
    return print > 1000 && (print < 1700 || print % 3);
}

static const size_t SEGMENTS[] = {1, 997, 3, 64, 1245, 1};

static whorl_index *uneven_index(void)
{
    static whorl_index_entry entries[PRINTS];
    wh_random random = {1};
    for (size_t i = 0; i < PRINTS; i++) {
        whorl_template *bare = synthetic_print(i, minutiae_of(i));
        entries[i] = (whorl_index_entry){
            .id = "", .features = is_coded(i) ? with_random_embeddings(&random, bare) : bare};
    }
    whorl_index *index;
    assert_ok(whorl_index_create(&index, NULL));
    for (size_t i = 0; i < WH_COUNT(SEGMENTS); i++)
        assert_ok(whorl_index_add(index, entries + index->print_count, SEGMENTS[i], 0, NULL));
    for (size_t i = 0; i < PRINTS; i++)
        whorl_template_free((whorl_template *)entries[i].features);
    return index;
}

static void check_packed(const whorl_index *index, const wh_chunk *chunk, const uint8_t *block)
{
    const wh_sketches packed = wh_chunk_prints(chunk, block);
    for (size_t i = 0; i < packed.print_count; i++) {
        const size_t number = chunk->first_print + i;
        const size_t segment = wh_index_segment_of(index, number);
        const wh_sketches *source = &index->segments[segment].sketches;
        const size_t start = source->first[number - index->starts[segment]];
        const size_t count = packed.first[i + 1] - packed.first[i];
        assert_int_equal(count, minutiae_of(number));
        assert_memory_equal(packed.places + packed.first[i], source->places + start,
                            count * sizeof *packed.places);
        assert_memory_equal(packed.sketches + packed.first[i], source->sketches + start,
                            count * sizeof *packed.sketches);
        assert_int_equal(wh_has_codes(&packed, i), is_coded(number));
        if (is_coded(number))
            assert_memory_equal(packed.codes + packed.first[i], source->codes + start,
                                count * sizeof *packed.codes);
    }
}

static void chunks_of_any_size_hold_every_print_once(void **state)
{
    (void)state;
    whorl_index *index = uneven_index();
    wh_sketches parts[WH_COUNT(SEGMENTS)];
    for (size_t i = 0; i < WH_COUNT(parts); i++)
        parts[i] = index->segments[i].sketches;
    for (size_t size = 0; size < 10000000; size = 7 * size + 300) {
        wh_chunks plan;
        assert_true(wh_chunks_plan(parts, WH_COUNT(parts), size, &plan));
        uint8_t *block = malloc(plan.max_size);
        size_t prints = 0;
        for (const wh_chunk *chunk = plan.chunks; chunk < plan.chunks + plan.count; chunk++) {
            assert_int_equal(chunk->first_print, prints);
            assert_in_range(chunk->print_count, 1, plan.max_prints);
            assert_true(chunk->print_count == 1 ||
                        wh_chunk_lay_out(chunk).size <=
                            size + WH_CHUNK_PADDING + (size_t)3 * WH_CHUNK_ALIGNMENT);
            wh_chunk_pack_tables(chunk, block);
            for (wh_minutia_array array = 0; array < WH_MINUTIA_ARRAYS; array++)
                wh_chunk_pack_array(chunk, array, 0, block);
            check_packed(index, chunk, block);
            prints += chunk->print_count;
        }
        assert_int_equal(prints, PRINTS);
        free(block);
        wh_chunks_free(&plan);
    }
    whorl_index_free(index);
}

static whorl_searcher *open_searcher(const whorl_index *index, size_t gpu_count, size_t cap)
{
    const whorl_searcher_options options = {
        .device = gpu_count ? WHORL_DEVICE_CUDA : WHORL_DEVICE_CPU,
        .gpu_memory = cap,
        .gpus = {.count = gpu_count}, /* the first, each time */
    };
    whorl_searcher *searcher;
    assert_ok(whorl_searcher_create(index, &options, &searcher, NULL));
    return searcher;
}

/* Queries of one to four panels, more than a small cap has room for at once. */
static void compare_screens(const whorl_searcher *cpu, const whorl_searcher *gpu)
{
    whorl_query queries[QUERIES] = {0};
    for (int i = 0; i < QUERIES; i++) {
        whorl_template *features = synthetic_print((uint64_t)i, 20 + 15 * i);
        features = i % 3 ? with_random_embeddings(&(wh_random){(uint64_t)i}, features) : features;
        queries[i].probe = probe_of(features);
        whorl_template_free(features);
    }
    queries[1].reversed = queries[2].probe;
    const whorl_search_options options = {0};
    uint16_t *expected[QUERIES], *found[QUERIES];
    assert_ok(wh_screen_queries(cpu, queries, QUERIES, &options, expected, NULL));
    assert_ok(wh_screen_queries(gpu, queries, QUERIES, &options, found, NULL));
    for (int i = 0; i < QUERIES; i++) {
        assert_memory_equal(expected[i], found[i], PRINTS * sizeof(uint16_t));
        wh_searcher_return_scores(cpu, expected[i]);
        wh_searcher_return_scores(gpu, found[i]);
        whorl_probe_free((whorl_probe *)queries[i].probe);
    }
}

/* The searchers stay open together, so the later ones find the index pinned and must stage it. */
static void compare_under_caps(const whorl_index *index)
{
    static const size_t caps[] = {5003, 2048, 1777, 100000};
    whorl_searcher *cpu = open_searcher(index, 0, 0);
    whorl_searcher *gpus[WH_COUNT(caps)];
    for (size_t i = 0; i < WH_COUNT(caps); i++) {
        gpus[i] = open_searcher(index, 1, caps[i] * KILOBYTE);
        const wh_backend *backend = &gpus[i]->backend;
        assert_true(backend->device_bytes + gpus[i]->scorer_memory <= caps[i] * KILOBYTE);
        assert_int_equal(backend->streamed_bytes == 0, i + 1 == WH_COUNT(caps));
        compare_screens(cpu, gpus[i]);
    }
    for (size_t i = 0; i < WH_COUNT(caps); i++)
        whorl_searcher_free(gpus[i]);
    whorl_searcher_free(cpu);
}

static void a_gpu_streams_memory_and_files_as_the_cpu_screens(void **state)
{
    require_gpu();
    whorl_index *index = uneven_index();
    compare_under_caps(index);
    const test_path file = path_join(*state, "index");
    assert_ok(whorl_index_save(index, NULL, file.text, NULL));
    whorl_index_free(index);
    assert_ok(whorl_index_load(file.text, &index, NULL, NULL));
    compare_under_caps(index);
    whorl_index_free(index);
}

static void a_gpu_named_several_times_screens_as_the_cpu_does(void **state)
{
    (void)state;
    require_gpu();
    whorl_index *index = uneven_index();
    whorl_searcher *cpu = open_searcher(index, 0, 0);
    for (size_t count = 2; count <= 5; count++) {
        whorl_searcher *gpus = open_searcher(index, count, (count % 2 ? 2048 : 20000) * KILOBYTE);
        assert_int_equal(gpus->matchers.count, count % 2 ? 0 : count);
        compare_screens(cpu, gpus);
        whorl_searcher_free(gpus);
    }
    whorl_searcher_free(cpu);
    whorl_index_free(index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_of_any_size_hold_every_print_once),
        scratch_test(a_gpu_streams_memory_and_files_as_the_cpu_screens),
        cmocka_unit_test(a_gpu_named_several_times_screens_as_the_cpu_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
