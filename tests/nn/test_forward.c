/* Every way of running a network, against the definition written out as loops. */
#include "support/gpu.h"
#include "support/support.h"

#include <string.h>

#include "nn/forward.h"
#include "nn/infer.h"
#include "nn/layout.h"
#include "os/processor.h"
#include "support/networks.h"

enum {
    TRIALS = 24
};

typedef struct trial {
    whorl_bytes file;
    wh_network network;
    wh_batch input;
} trial;

/* By the definition, for one image. All but the outputs hold levels. */
typedef struct defined {
    const wh_network *network;
    wh_tensor tensors[WH_MAX_LAYERS + 1];
} defined;

static int weight(const wh_layer *layer, int output, int row, int along)
{
    const int quads = (layer->kernel * layer->inputs + 15) / 16 * 4;
    const int quad = (output / 16 * layer->kernel + row) * quads + along / 4;
    return layer->weights[(quad * 16 + output % 16) * 4 + along % 4];
}

static float defined_value(const defined *d, int number, int x, int y, int output)
{
    const wh_layer *layer = &d->network->layers[number];
    const wh_tensor *source = &d->tensors[layer->source];
    const int zero = layer->source > 0 && d->network->layers[layer->source - 1].relu ? 0 : 64;
    int sum = layer->biases[output];
    for (int ky = 0; ky < layer->kernel; ky++) {
        for (int kx = 0; kx < layer->kernel; kx++) {
            const int sx = x * layer->stride + kx - layer->kernel / 2;
            const int sy = y * layer->stride + ky - layer->kernel / 2;
            const bool inside = sx >= 0 && sy >= 0 && sx < source->width && sy < source->height;
            for (int input = 0; input < layer->inputs; input++)
                sum += (inside ? (int)wh_tensor_at(source, sx, sy)[input] : zero) *
                       weight(layer, output, ky, kx * layer->inputs + input);
        }
    }
    if (layer->added != WH_NO_TENSOR) {
        const wh_tensor *added = &d->tensors[layer->added];
        const int repeat = d->tensors[number + 1].width / added->width;
        sum += layer->gains[output] * (int)wh_tensor_at(added, x / repeat, y / repeat)[output];
    }
    const float value = layer->relu && sum < 0 ? 0 : (float)sum * layer->scales[output];
    return number + 1 >= wh_output_tensor(d->network, 0) ? value : wh_clampf(rintf(value), 0, 127);
}

static void define_input(const wh_batch *input, int image, defined *d)
{
    const int granule = d->network->granule;
    wh_tensor *made = &d->tensors[0];
    *made = (wh_tensor){wh_divide_up(input->width, granule) * granule,
                        wh_divide_up(input->height, granule) * granule, input->channels, NULL};
    assert_ok(wh_tensor_allocate(made, NULL));
    const int8_t *next = input->values + (size_t)image * wh_batch_image_size(input);
    for (int y = 0; y < made->height; y++)
        for (int x = 0; x < made->width; x++)
            for (int i = 0; i < made->channels; i++)
                wh_tensor_at(made, x, y)[i] =
                    64 + (x < input->width && y < input->height ? wh_clampf(*next++, -63, 63) : 0);
}

static void define_layer(defined *d, int number)
{
    const wh_layer *layer = &d->network->layers[number];
    const wh_tensor *source = &d->tensors[layer->source];
    wh_tensor *made = &d->tensors[number + 1];
    *made = (wh_tensor){source->width / layer->stride, source->height / layer->stride,
                        layer->outputs, NULL};
    assert_ok(wh_tensor_allocate(made, NULL));
    for (int y = 0; y < made->height; y++)
        for (int x = 0; x < made->width; x++)
            for (int output = 0; output < made->channels; output++)
                wh_tensor_at(made, x, y)[output] = defined_value(d, number, x, y, output);
}

static void assert_as_defined(const trial *t, const wh_tensor *outputs)
{
    for (int image = 0; image < t->input.count; image++) {
        defined d = {.network = &t->network};
        define_input(&t->input, image, &d);
        for (int number = 0; number < t->network.layer_count; number++)
            define_layer(&d, number);
        for (int i = 0; i < t->network.output_count; i++) {
            const int height = outputs[i].height / t->input.count;
            for (int y = 0; y < height; y++)
                for (int x = 0; x < outputs[i].width; x++)
                    assert_memory_equal(
                        wh_tensor_at(&outputs[i], x, image * height + y),
                        wh_tensor_at(&d.tensors[wh_output_tensor(&t->network, i)], x, y),
                        (size_t)outputs[i].channels * sizeof(float));
        }
        for (int i = 0; i <= t->network.layer_count; i++)
            wh_tensor_free(&d.tensors[i]);
    }
}

static void begin_trial(whorl_bytes file, int count, int width, int height, trial *t)
{
    t->file = file;
    assert_ok(wh_network_read(file.data, file.size, &t->network, NULL));
    t->input =
        random_batch(count, width, height, t->network.tensors[0].channels, &(wh_random){file.size});
}

static void begin_random_trial(int seed, int most_groups, int widest, int tallest, trial *t)
{
    wh_random random = wh_random_stream(1, (uint64_t)seed);
    const int width = 1 + wh_random_below(&random, widest);
    const int height = 1 + wh_random_below(&random, tallest);
    begin_trial(random_network_file(most_groups, &random), seed % 3 ? 1 : 3, width, height, t);
}

static void end_trial(trial *t)
{
    free((void *)t->input.values);
    whorl_bytes_free(&t->file);
}

/* The second output lacks a few of its channels. */
static bool infer(const trial *t, wh_gpu_stream *stream, int threads, wh_tensor *outputs)
{
    for (int i = 0; i < t->network.output_count; i++)
        outputs[i].channels = t->network.tensors[wh_output_tensor(&t->network, i)].channels - 9 * i;
    return wh_infer(&t->network, &t->input, stream, threads, NULL, outputs, NULL) == WHORL_OK;
}

static void free_outputs(wh_tensor outputs[WH_MAX_OUTPUTS])
{
    for (int i = 0; i < WH_MAX_OUTPUTS; i++)
        wh_tensor_free(&outputs[i]);
}

static bool are_same(const trial *t, const wh_tensor *some, const wh_tensor *others)
{
    bool same = true;
    for (int i = 0; i < t->network.output_count; i++)
        same &= some[i].values && others[i].values &&
                memcmp((const uint8_t *)some[i].values, (const uint8_t *)others[i].values,
                       wh_tensor_size(&some[i]) * sizeof(float)) == 0;
    return same;
}

static void batches_give_the_defined_bits(void **state)
{
    (void)state;
    int upsampling = 0;
    for (int seed = 0; seed < (upsampling ? fewer_if_sanitized(TRIALS) : TRIALS); seed++) {
        trial t;
        begin_random_trial(seed, 3, 24, 24, &t);
        wh_tensor outputs[WH_MAX_OUTPUTS] = {0};
        assert_true(infer(&t, NULL, 1 + seed % 2, outputs));
        assert_as_defined(&t, outputs);
        for (int i = 0; i < t.network.layer_count; i++) {
            const int added = t.network.layers[i].added;
            upsampling += added != WH_NO_TENSOR &&
                          t.network.tensors[added].shrink > t.network.tensors[i + 1].shrink;
        }
        free_outputs(outputs);
        end_trial(&t);
    }
    assert_true(upsampling > 0);
}

static void check_kernels(unsigned features)
{
    if (!(wh_processor_features() & features))
        skip();
    for (int seed = 0; seed < fewer_if_sanitized(TRIALS); seed++) {
        trial t;
        begin_random_trial(seed, 7, 16, 16, &t);
        wh_tensor plain[WH_MAX_OUTPUTS] = {0};
        wh_tensor fast[WH_MAX_OUTPUTS] = {0};
        assert_true(infer(&t, NULL, 1, plain) && infer(&t, NULL, 1, fast));
        assert_ok(wh_forward_cpu(&t.network, &t.input, WH_CPU_PLAIN, 1, plain, NULL));
        assert_ok(wh_forward_cpu(&t.network, &t.input, features, 1, fast, NULL));
        assert_true(are_same(&t, plain, fast));
        free_outputs(plain);
        free_outputs(fast);
        end_trial(&t);
    }
}

static void avx2_matches_plain_c(void **state)
{
    (void)state;
    check_kernels(WH_CPU_AVX2);
}

static void avx512_vnni_matches_plain_c(void **state)
{
    (void)state;
    check_kernels(WH_CPU_VNNI);
}

static void neon_matches_plain_c(void **state)
{
    (void)state;
    check_kernels(WH_CPU_DOTPROD);
}

/* cmocka's assertions may not leave a thread, so this one only reports. */
static bool gpu_agrees(const trial *t, wh_gpu_stream *stream)
{
    wh_tensor on_cpu[WH_MAX_OUTPUTS] = {0};
    wh_tensor on_gpu[WH_MAX_OUTPUTS] = {0};
    const bool same =
        infer(t, NULL, 1, on_cpu) && infer(t, stream, 1, on_gpu) && are_same(t, on_cpu, on_gpu);
    free_outputs(on_cpu);
    free_outputs(on_gpu);
    return same;
}

/* Sizes and channels vary enough to call for every shape of tile. */
static void the_gpu_gives_the_same_bits_for_two_networks_on_a_stream(void **state)
{
    (void)state;
    require_gpu();
    int differing = 0;
#pragma omp parallel for num_threads(4) schedule(dynamic) reduction(+ : differing)
    for (int seed = 0; seed < 2 * TRIALS; seed++) {
        trial small;
        trial large;
        begin_random_trial(seed, 16, 40, 40, &small);
        begin_random_trial(2 * TRIALS + seed, 6, seed % 4 ? 400 : 2 * WH_TILE_SIDE, 100, &large);
        wh_gpu_stream stream = {0};
        differing += !gpu_agrees(&small, &stream);
        differing += !gpu_agrees(&large, &stream);
        differing += !gpu_agrees(&small, &stream);
        wh_gpu_stream_close(&stream);
        end_trial(&small);
        end_trial(&large);
    }
    assert_int_equal(differing, 0);
}

static const wh_layer SHALLOW[] = {
    {.kernel = 3, .stride = 2, .inputs = 1, .outputs = 16, .source = 0, .added = WH_NO_TENSOR},
    {.kernel = 3, .stride = 2, .inputs = 16, .outputs = 16, .source = 1, .added = WH_NO_TENSOR},
    {.kernel = 1, .stride = 1, .inputs = 16, .outputs = 16, .source = 2, .added = WH_NO_TENSOR},
    {.kernel = 1, .stride = 1, .inputs = 16, .outputs = 16, .source = 1, .added = 2},
};

static void check_tiles(int count, int width, int height)
{
    trial t;
    begin_trial(network_file(1, 2, SHALLOW, WH_COUNT(SHALLOW), &(wh_random){3}), count, width,
                height, &t);
    wh_tensor outputs[WH_MAX_OUTPUTS] = {0};
    assert_true(infer(&t, NULL, 1, outputs));
    assert_int_equal(outputs[0].width, (width + 3) / 4);
    assert_int_equal(outputs[1].height, (height + 1) / 2 * count);
    assert_as_defined(&t, outputs);
    free_outputs(outputs);
    end_trial(&t);
}

static void tiles_of_a_padded_input_join_without_seams(void **state)
{
    (void)state;
    check_tiles(1, 9, 7);
    check_tiles(1, 2 * WH_TILE_SIDE + 5, 6);
    check_tiles(2, 5, WH_TILE_SIDE + 1);
}

static void a_chain_needs_room_for_two_tensors(void **state)
{
    (void)state;
    wh_layer layers[10];
    for (int i = 0; i < 10; i++)
        layers[i] = (wh_layer){1, 1, 16, 16, .source = i, .added = WH_NO_TENSOR};
    whorl_bytes file = network_file(16, 1, layers, WH_COUNT(layers), &(wh_random){4});
    wh_network network;
    assert_ok(wh_network_read(file.data, file.size, &network, NULL));
    wh_layout layout;
    wh_lay_out(&network, 1, 8, 8, true, &layout);
    assert_in_range(layout.tensors[0].size, 8 * 8 * 16, 2 * 8 * 8 * 16);
    assert_int_equal(layout.size, 2 * layout.tensors[0].size);
    whorl_bytes_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_give_the_defined_bits),
        cmocka_unit_test(avx2_matches_plain_c),
        cmocka_unit_test(avx512_vnni_matches_plain_c),
        cmocka_unit_test(neon_matches_plain_c),
        cmocka_unit_test(the_gpu_gives_the_same_bits_for_two_networks_on_a_stream),
        cmocka_unit_test(tiles_of_a_padded_input_join_without_seams),
        cmocka_unit_test(a_chain_needs_room_for_two_tensors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
