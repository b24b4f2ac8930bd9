/* The adaptive front end on the GPU, against its C twin. */
#include "support/gpu.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "enhance/extractor.h"
#include "support/drawn_ridges.h"

enum {
    MID_GREY = 128,
    SAMPLES = 14,
    THREADS = 12,
};

/* Rounding may tip a choice, such as that of a peak, so a small share of values may be far off. */
static const float CLOSE = 1e-3f;
static const double MOST_FAR_OFF = 0.003;
static const double LEAST_AGREEMENT = 0.995;

typedef struct sample {
    whorl_image *image;
    whorl_enhance_options options;
} sample;

static whorl_extractor *extractor_or_skip(void)
{
    require_gpu();
    whorl_extractor *extractor;
    assert_ok(whorl_extractor_create(&extractor, NULL));
    return extractor;
}

static whorl_image *synthetic(uint64_t number, whorl_synth_view view)
{
    whorl_synth_finger *finger;
    whorl_image *image;
    assert_ok(whorl_synth_finger_create(1, number, &finger, NULL));
    assert_ok(whorl_synth_image(finger, view, 0, &image, NULL));
    whorl_synth_finger_free(finger);
    return image;
}

static whorl_image *arcs(int side, float period)
{
    const ridge_drawing drawing = {
        .side = side, .centre_x = 20, .centre_y = 30, .period = period, .noise = 0.3f};
    return draw_ridges(&drawing, WHORL_PPI);
}

static whorl_image *noise(int width, int height, int greys)
{
    wh_random random = wh_random_stream(1, (uint64_t)greys);
    whorl_image *image;
    assert_ok(wh_image_new(width, height, &image, NULL));
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] = (uint8_t)wh_random_below(&random, (uint32_t)greys);
    return image;
}

/* Sizes, periods and steps up to their limits, and each kind of refusal. */
static void make_samples(sample samples[SAMPLES])
{
    const ridge_drawing ruled = straight_ridges(200, 9, 0.5f);
    const sample made[] = {
        {synthetic(0, WHORL_SYNTH_IMPRESSION), {.step = 8}},
        {synthetic(1, WHORL_SYNTH_IMPRESSION), {.step = 3}},
        {synthetic(2, WHORL_SYNTH_MARK), {.step = 8, .latent = true}},
        {synthetic(3, WHORL_SYNTH_MASTER), {.step = 5}},
        {arcs(131, 9), {.step = 1}},
        {arcs(64, 5.2f), {.step = 2}},
        {arcs(333, 19.7f), {.step = 8}},
        {arcs(259, 13), {.step = 7, .latent = true}},
        {arcs(601, 10), {.step = WHORL_MAX_STEP}},
        {arcs(258, 7), {.step = 16}},
        {draw_ridges(&ruled, WHORL_PPI), {.step = 8}},
        {noise(150, 97, 256), {.step = 8}},
        {noise(64, 700, 255), {.step = 4}},
        {noise(300, 70, 2), {.step = 8}},
    };
    _Static_assert(WH_COUNT(made) == SAMPLES, "");
    memcpy(samples, made, sizeof made);
}

static void free_samples(sample samples[SAMPLES])
{
    for (int i = 0; i < SAMPLES; i++)
        whorl_image_free(samples[i].image);
}

/* The C run is given the GPU's result after each stage, so that a fault shows where it is. */
typedef struct twins {
    wh_adaptive on_cpu, on_gpu;
    wh_stage next;
    int faults;
} twins;

static void compare_and_adopt(twins *both, const char *name, float *own, const float *gpus,
                              size_t count)
{
    size_t far_off = 0;
    for (size_t i = 0; i < count; i++)
        far_off += !(fabsf(own[i] - gpus[i]) <= CLOSE * (1 + fabsf(own[i])));
    if ((double)far_off > MOST_FAR_OFF * (double)count) {
        print_error("%d x %d, stage %d: %zu of %zu values of %s differ\n",
                    both->on_cpu.image->width, both->on_cpu.image->height, both->next, far_off,
                    count, name);
        both->faults++;
    }
    if (count)
        memcpy(own, gpus, count * sizeof *own);
}

static whorl_status compare_stage(void *user, wh_stage stage, whorl_error *error)
{
    twins *both = user;
    wh_adaptive *cpu = &both->on_cpu;
    const wh_adaptive *gpu = &both->on_gpu;
    WH_TRY(wh_error_prefix(error, wh_adaptive_stage(cpu, stage, error), "only the CPU refuses"));
    both->faults +=
        memcmp(cpu->quantised->pixels, gpu->quantised->pixels, wh_image_area(cpu->image)) != 0;
    compare_and_adopt(both, "the typical period", &cpu->ridges.typical_period,
                      &gpu->ridges.typical_period, 1);
    if (cpu->waves)
        compare_and_adopt(both, "the waves", (float *)cpu->waves, (const float *)gpu->waves,
                          wh_plane_area(&cpu->ridges.mask) * sizeof(wh_wave) / sizeof(float));
#define COMPARE(plane)                                                                             \
    compare_and_adopt(both, #plane, cpu->plane.values, gpu->plane.values,                          \
                      wh_plane_area(&cpu->plane))
    COMPARE(detail);
    COMPARE(ridges.mask);
    COMPARE(ridges.flow_cos);
    COMPARE(ridges.flow_sin);
    COMPARE(ridges.period);
    COMPARE(ridges.clarity);
    COMPARE(ridges.response);
    both->next++;
    return WHORL_OK;
}

static void each_stage_matches_its_twin(void **state)
{
    (void)state;
    whorl_extractor *extractor = extractor_or_skip();
    sample samples[SAMPLES];
    make_samples(samples);
    int faults = 0;
    int finished = 0;
    for (sample *each = samples; each < samples + SAMPLES; each++) {
        twins both = {0};
        each->options.threads = 1;
        assert_ok(wh_adaptive_begin(each->image, &each->options, &both.on_cpu, NULL));
        assert_ok(wh_adaptive_begin(each->image, &each->options, &both.on_gpu, NULL));
        wh_enhance_job job = wh_enhance_job_for(each->image, &each->options);
        job.ridges = &both.on_gpu.ridges;
        const wh_stage_callback callback = {compare_stage, &both, &both.on_gpu};
        whorl_error gpus, cpus;
        if (wh_extractor_submit_staged(extractor, &job, &callback, &gpus) != WHORL_OK) {
            print_message("%d x %d: %s\n", each->image->width, each->image->height, gpus.message);
            assert_int_equal(wh_adaptive_stage(&both.on_cpu, both.next, &cpus), gpus.status);
            assert_string_equal(cpus.message, gpus.message);
        }
        faults += both.faults;
        finished += both.next == WH_STAGES;
        wh_adaptive_free(&both.on_cpu);
        wh_adaptive_free(&both.on_gpu);
    }
    assert_int_equal(faults, 0);
    assert_in_range(finished, SAMPLES / 2, SAMPLES - 3);
    free_samples(samples);
    whorl_extractor_free(extractor);
}

typedef struct result {
    whorl_image *picture;
    whorl_enhance_info info;
    whorl_error error;
} result;

static result enhance(const sample *each, whorl_device device, whorl_extractor *extractor)
{
    whorl_enhance_options options = each->options;
    options.device = device;
    options.extractor = extractor;
    result made = {0};
    whorl_enhance(each->image, &options, &made.picture, &made.info, &made.error);
    return made;
}

/* Frees the second. */
static bool is_repeated(const result *first, result second)
{
    const bool same = strcmp(first->error.message, second.error.message) == 0 &&
                      first->info.foreground == second.info.foreground &&
                      (!first->picture || memcmp(first->picture->pixels, second.picture->pixels,
                                                 wh_image_area(first->picture)) == 0);
    whorl_image_free(second.picture);
    return same;
}

static void assert_agreement(const sample *each, whorl_extractor *extractor)
{
    const result cpu = enhance(each, WHORL_DEVICE_CPU, NULL);
    const result gpu = enhance(each, WHORL_DEVICE_CUDA, extractor);
    assert_string_equal(cpu.error.message, gpu.error.message);
    if (!cpu.picture)
        return;
    double differing = 0;
    for (size_t i = 0; i < wh_image_area(each->image); i++)
        differing += (cpu.picture->pixels[i] < MID_GREY) != (gpu.picture->pixels[i] < MID_GREY);
    assert_true(differing <=
                (1 - LEAST_AGREEMENT) * cpu.info.foreground * (double)wh_image_area(each->image));
    assert_float_equal(cpu.info.period, gpu.info.period, CLOSE);
    assert_float_equal(cpu.info.foreground, gpu.info.foreground, MOST_FAR_OFF);
    whorl_image_free(cpu.picture);
    whorl_image_free(gpu.picture);
}

static void pictures_and_refusals_agree_with_the_cpu(void **state)
{
    (void)state;
    whorl_extractor *extractor = extractor_or_skip();
    sample samples[SAMPLES];
    make_samples(samples);
    for (int i = 0; i < SAMPLES; i++)
        assert_agreement(&samples[i], i % 2 ? extractor : NULL);
    free_samples(samples);
    whorl_extractor_free(extractor);
}

static void an_image_larger_than_a_batch_agrees_too(void **state)
{
    (void)state;
    whorl_extractor *extractor = extractor_or_skip();
    const sample page = {.image = arcs(3001, 9)};
    assert_agreement(&page, extractor);
    whorl_image_free(page.image);
    whorl_extractor_free(extractor);
}

static void a_result_does_not_depend_on_its_batch(void **state)
{
    (void)state;
    whorl_extractor *extractor = extractor_or_skip();
    sample samples[SAMPLES];
    result alone[SAMPLES];
    make_samples(samples);
    for (int i = 0; i < SAMPLES; i++)
        alone[i] = enhance(&samples[i], WHORL_DEVICE_CUDA, extractor);
    int differing = 0;
#pragma omp parallel for schedule(dynamic) num_threads(THREADS) reduction(+ : differing)
    for (int i = 0; i < 5 * SAMPLES; i++)
        differing += !is_repeated(&alone[i % SAMPLES],
                                  enhance(&samples[i % SAMPLES], WHORL_DEVICE_CUDA, extractor));
    assert_int_equal(differing, 0);
    for (int i = 0; i < SAMPLES; i++)
        whorl_image_free(alone[i].picture);
    free_samples(samples);
    whorl_extractor_free(extractor);
}

static void a_lack_of_memory_is_named_and_passes(void **state)
{
    (void)state;
    whorl_extractor *extractor = extractor_or_skip();
    wh_gpu_stream *stream = wh_extractor_acquire(extractor);
    whorl_error error;
    assert_int_equal(wh_gpu_stream_reserve(stream, (size_t)1 << 44, 0, &error), WHORL_ERR_DEVICE);
    assert_non_null(strstr(error.message, "MB of GPU memory are needed"));
    wh_extractor_release(extractor, stream);
    const sample print = {.image = arcs(160, 9)};
    assert_agreement(&print, extractor);
    whorl_image_free(print.image);
    whorl_extractor_free(extractor);
}

/* With or without a GPU. */
static void the_automatic_device_never_changes_a_result(void **state)
{
    (void)state;
    whorl_extractor *extractor;
    assert_ok(whorl_extractor_create(&extractor, NULL));
    const ridge_drawing drawing = planted_print();
    sample print = {.image = draw_ridges(&drawing, WHORL_PPI)};
    for (int learned = 0; learned < 2; learned++) {
        print.options.front_end = learned ? WHORL_FRONT_END_LEARNED : WHORL_FRONT_END_ADAPTIVE;
        const result cpu = enhance(&print, WHORL_DEVICE_CPU, NULL);
        assert_non_null(cpu.picture);
        assert_true(is_repeated(&cpu, enhance(&print, WHORL_DEVICE_AUTO, extractor)));
        whorl_image_free(cpu.picture);

        const result gpu = enhance(&print, WHORL_DEVICE_CUDA, extractor);
        assert_int_equal(gpu.error.status, whorl_device_check(WHORL_DEVICE_CUDA, NULL));
        whorl_image_free(gpu.picture);
    }
    whorl_image_free(print.image);
    whorl_extractor_free(extractor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stage_matches_its_twin),
        cmocka_unit_test(pictures_and_refusals_agree_with_the_cpu),
        cmocka_unit_test(an_image_larger_than_a_batch_agrees_too),
        cmocka_unit_test(a_result_does_not_depend_on_its_batch),
        cmocka_unit_test(a_lack_of_memory_is_named_and_passes),
        cmocka_unit_test(the_automatic_device_never_changes_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
