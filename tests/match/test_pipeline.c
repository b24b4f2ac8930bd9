/* The matcher on the GPU against the same matcher on the host. */
#include "support/gpu.h"
#include "support/support.h"

#include "embed/embed.h"
#include "match/cuda/pipeline.h"
#include "match/matcher.h"
#include "support/templates.h"

enum {
    KINDS = 60,
    PROBES = 8,
    MEGABYTE = 1 << 20,
};

/* Likely and senseless ones, of every content, up to one that the GPU leaves alone. */
static whorl_template *varied_template(wh_random *random, int number)
{
    static const int counts[] = {25, 100, 4, 33, 64, 160, 7};
    static const int sides[] = {2, 100, 600, WH_MAX_COORDINATE};
    const int count =
        number == KINDS - 1 ? WH_GPU_MAX_MINUTIAE + 1 : counts[number % WH_COUNT(counts)];
    whorl_template *features = number % 5 == 3
                                   ? random_template(random, count, sides[number % WH_COUNT(sides)])
                                   : synthetic_print((uint64_t)number % 3, count);
    if (number % 2)
        features = with_random_map(random, features);
    if (number % 4 == 1)
        assert_ok(wh_embed(features, NULL, NULL));
    return features;
}

static wh_span cycled_template(const void *kinds, size_t number)
{
    const whorl_bytes *encoded = (const whorl_bytes *)kinds + number % KINDS;
    return (wh_span){encoded->data, encoded->size};
}

static void compare_scores(const wh_gpu_matchers *gpus, const whorl_probe *probe,
                           whorl_template **prints, const whorl_bytes *encoded, size_t count,
                           bool late)
{
    int *scores = calloc(count, sizeof *scores);
    assert_non_null(scores);
    for (size_t i = 0; i < count; i++)
        scores[i] = i % 11 == 10 ? -1 : WH_WANTED;
    /* Every other probe is past its deadline, and so is resumed after each batch. */
    wh_pass pass = {.probe = probe,
                    .list = encoded,
                    .count = count,
                    .encoded = cycled_template,
                    .scores = scores,
                    .deadline = late ? 1e-9 : 0};
    do
        assert_ok(wh_score_on_gpus(gpus, &pass, NULL));
    while (late && pass.next < count);
    for (size_t kind = 0; kind < KINDS; kind++) {
        int expected = WH_WANTED;
        if (prints[kind]->minutia_count <= WH_GPU_MAX_MINUTIAE)
            assert_ok(wh_match_score(probe, prints[kind], &expected, NULL));
        for (size_t i = kind; i < count; i += KINDS)
            assert_int_equal(scores[i], i % 11 == 10 ? -1 : expected);
    }
    free(scores);
}

static void compare_on_gpu(int times_named, size_t memory, size_t print_count)
{
    require_gpu();
    wh_random random = {5};
    whorl_template *prints[KINDS];
    whorl_bytes encoded[KINDS];
    for (int i = 0; i < KINDS; i++) {
        prints[i] = varied_template(&random, i);
        assert_ok(whorl_template_encode(prints[i], &encoded[i], NULL));
    }

    wh_gpu_matchers gpus = {.count = times_named};
    for (int i = 0; i < gpus.count; i++)
        assert_ok(wh_gpu_matcher_open(WH_FIRST_GPU, memory, &gpus.items[i], NULL));
    for (int i = 0; i < PROBES; i++) {
        whorl_probe *probe;
        const whorl_probe_options options = {
            .limit_rotation = i % 3 == 2, .rotation = 45, .mirrored = i == 7};
        assert_ok(whorl_probe_create(prints[i], &options, &probe, NULL));
        compare_scores(&gpus, probe, prints, encoded, print_count, i % 2);
        whorl_probe_free(probe);
    }
    for (int i = 0; i < gpus.count; i++)
        wh_gpu_matcher_close(gpus.items[i]);
    for (int i = 0; i < KINDS; i++) {
        whorl_bytes_free(&encoded[i]);
        whorl_template_free(prints[i]);
    }
}

static void scores_as_the_host_does_in_little_memory(void **state)
{
    (void)state;
    compare_on_gpu(1, (size_t)8 * MEGABYTE, 5 * KINDS);
    compare_on_gpu(3, (size_t)8 * MEGABYTE, 5 * KINDS);
}

static void scores_as_the_host_does_over_many_batches(void **state)
{
    (void)state;
    compare_on_gpu(1, (size_t)256 * MEGABYTE, 2 * WH_GPU_BATCH);
}

/* A pattern may pick the tests, since the second is too long for a race checker. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_as_the_host_does_in_little_memory),
        cmocka_unit_test(scores_as_the_host_does_over_many_batches),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
