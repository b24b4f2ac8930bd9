/* Embeddings: what they tell apart, and that they are the same however they are computed. */
#include "support/gpu.h"
#include "support/support.h"

#include <string.h>

#include "base/cpu.h"
#include "embed/embed.h"
#include "embed/patch.h"
#include "match/descriptors/kernels.h"
#include "nn/tensor.h"
#include "support/templates.h"
#include "template/mirror.h"

static const uint16_t FIRST = 0;

/* Its map comes from the adaptive front end, which is quick under the sanitizers. */
static whorl_template *embedded_finger(uint64_t number, uint32_t impression)
{
    whorl_synth_finger *finger;
    whorl_image *image;
    whorl_template *features;
    assert_ok(whorl_synth_finger_create(3, number, &finger, NULL));
    assert_ok(whorl_synth_image(finger, WHORL_SYNTH_IMPRESSION, impression, &image, NULL));
    assert_ok(whorl_extract(image, &(whorl_extract_options){.front_end = WHORL_FRONT_END_ADAPTIVE},
                            &features, NULL));
    assert_null(features->embeddings);
    assert_ok(wh_embed(features, NULL, NULL));
    whorl_image_free(image);
    whorl_synth_finger_free(finger);
    return features;
}

static float odds_of(const wh_embedding *a, const wh_embedding *b)
{
    int32_t agreement;
    wh_embedding_agreement_c(a, b, &FIRST, 1, &agreement);
    return wh_embedding_odds(agreement);
}

/* How many of the first's minutiae have a likely partner in the second. */
static int partnered(const whorl_template *first, const whorl_template *second)
{
    int count = 0;
    for (int i = 0; i < first->minutia_count; i++) {
        float best = -INFINITY;
        for (int j = 0; j < second->minutia_count; j++)
            best = wh_maxf(best, odds_of(&first->embeddings[i], &second->embeddings[j]));
        count += best > 10;
    }
    return count;
}

static double score_of(const whorl_template *features, bool mirrored, const whorl_template *print)
{
    whorl_probe *probe;
    whorl_match *match;
    assert_ok(
        whorl_probe_create(features, &(whorl_probe_options){.mirrored = mirrored}, &probe, NULL));
    assert_ok(whorl_compare(probe, print, &match, NULL));
    const double score = match->score;
    whorl_match_free(match);
    whorl_probe_free(probe);
    return score;
}

static void they_find_the_same_skin_and_no_other(void **state)
{
    (void)state;
    whorl_template *print = embedded_finger(0, 0), *mate = embedded_finger(0, 1);
    whorl_template *non_mate = embedded_finger(1, 0);
    assert_true(partnered(mate, print) > mate->minutia_count / 3);
    assert_true(partnered(non_mate, print) <= 1);

    const double upright = score_of(mate, false, print);
    assert_true(upright > 90 && score_of(non_mate, false, print) < 20);
    wh_template_mirror(mate);
    assert_ok(wh_embed(mate, NULL, NULL));
    assert_true(score_of(mate, false, print) < 20);
    assert_true(score_of(mate, true, print) == upright);
    whorl_template_free(non_mate);
    whorl_template_free(mate);
    whorl_template_free(print);
}

static void a_patch_shows_the_ridges_and_minutiae_from_its_own_minutia(void **state)
{
    (void)state;
    /* Upright ridges of period 10, left of x = 200 alone. */
    whorl_template *features;
    assert_ok(wh_template_new(WHORL_MIN_MINUTIAE, 50, 50, &features, NULL));
    for (int i = 0; i < 50 * 50; i++)
        if (i % 50 < 25)
            features->map[i] = (wh_map_cell){WH_HALF_TURN, 10 * WH_PERIOD_STEPS, WH_MAX_QUALITY,
                                             (uint8_t)(wh_map_centre(i % 50) * WH_TURN / 10)};
    features->minutiae[0] = (wh_minutia){200, 200, WH_QUARTER_TURN, 0, WH_MAX_QUALITY};
    features->minutiae[1] = (wh_minutia){157, 147, WH_HALF_TURN, 0, WH_MAX_QUALITY};
    wh_patch patch;
    wh_cut_patches(features, 0, 1, &patch);

    /* Rows run upwards, and the first is the leftmost, at x = 122.5. */
    for (int row = 0; row < WH_PATCH_SIDE; row++) {
        const int8_t *sample = patch.samples[row][3];
        const int full = row < WH_PATCH_SIDE / 2 ? WH_INPUT_LIMIT : 0;
        assert_int_equal(sample[WH_PATCH_CLARITY], full);
        assert_int_equal(sample[WH_PATCH_FLOW_COS], full);
        assert_int_equal(sample[WH_PATCH_FLOW_SIN], 0);
        assert_int_equal(sample[WH_PATCH_PERIOD], (full + 2) / 4);
        assert_true(abs(sample[WH_PATCH_WAVE]) <= 2);
        assert_int_equal(sample[WH_PATCH_SLOPE], row % 2 ? -full : full);
    }
    assert_true(patch.samples[7][26][WH_PATCH_MINUTIA_SIN] > 50);
    assert_int_equal(patch.samples[7][26][WH_PATCH_MINUTIA_COS], 0);
    assert_int_equal(patch.samples[15][16][WH_PATCH_MINUTIA_COS], 35);
    whorl_template_free(features);
}

/* More minutiae than go in one batch, with the first of them again at the end. */
static void compare_with_one_thread(const whorl_enhance_options *options)
{
    wh_random random = {1};
    whorl_template *features = with_random_map(&random, random_template(&random, 258, 480));
    features->minutiae[257] = features->minutiae[0];
    assert_ok(wh_embed(features, options, NULL));
    assert_memory_equal(&features->embeddings[257], features->embeddings, sizeof(wh_embedding));

    whorl_template *alone;
    assert_ok(wh_template_copy(features, &alone, NULL));
    memset(alone->embeddings, 0, 258 * sizeof(wh_embedding));
    assert_ok(wh_embed(alone, NULL, NULL));
    assert_memory_equal(alone->embeddings, features->embeddings, 258 * sizeof(wh_embedding));
    whorl_template_free(alone);
    whorl_template_free(features);
}

static void threads_and_batches_give_the_same_bits(void **state)
{
    (void)state;
    compare_with_one_thread(&(whorl_enhance_options){.threads = 3});
}

static void the_gpu_gives_the_same_bits(void **state)
{
    (void)state;
    require_gpu();
    whorl_enhance_options options = {.threads = 1, .device = WHORL_DEVICE_CUDA};
    assert_ok(whorl_extractor_create(&options.extractor, NULL));
    compare_with_one_thread(&options);
    whorl_extractor_free(options.extractor);
}

static void vectors_compare_as_plain_c_does(void **state)
{
    (void)state;
    if (!(wh_cpu_features() & (WH_CPU_AVX2 | WH_CPU_NEON)))
        skip();
    wh_agreement_kernel *vectors = wh_descriptor_kernels_for(wh_cpu_features()).agreement;
    assert_true(vectors != wh_embedding_agreement_c);
    enum {
        COUNT = 200
    };
    wh_embedding embeddings[COUNT];
    wh_random random = {1};
    for (size_t i = 0; i < sizeof embeddings; i++)
        ((uint8_t *)embeddings)[i] = (uint8_t)wh_random_bits(&random);
    memset(embeddings, UINT8_MAX, 2 * sizeof *embeddings);
    memset(embeddings[1].bits, 0, sizeof embeddings[1].bits);
    uint16_t numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = (uint16_t)(i * 7 % COUNT);
    for (int i = 0; i < COUNT; i += 10) {
        int32_t plain[COUNT], fast[COUNT];
        wh_embedding_agreement_c(&embeddings[i], embeddings, numbers, COUNT, plain);
        vectors(&embeddings[i], embeddings, numbers, COUNT, fast);
        assert_memory_equal(plain, fast, sizeof plain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_find_the_same_skin_and_no_other),
        cmocka_unit_test(a_patch_shows_the_ridges_and_minutiae_from_its_own_minutia),
        cmocka_unit_test(threads_and_batches_give_the_same_bits),
        cmocka_unit_test(the_gpu_gives_the_same_bits),
        cmocka_unit_test(vectors_compare_as_plain_c_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
