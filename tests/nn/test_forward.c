/* Every way of running a network, against the definition written out as loops. */
#include "support/gpu.h"
#include "support/support.h"

#include <string.h>

#include "base/cpu.h"
#include "nn/forward.h"
#include "nn/infer.h"
#include "nn/layout.h"
#include "support/networks.h"

enum {
    TRIALS = 24
};

typedef struct trial {
    whorl_bytes file;
    wh_network network;
    wh_tensor tensors[WH_MAX_LAYERS + 1]; /* by the definition */
} trial;

static float weight(const wh_network *network, const wh_layer *layer, int row, int output)
{
    const uint8_t *half = network->bytes + layer->weights + 2 * (row * layer->outputs + output);
    const int exponent = half[1] >> 2 & 31;
    const int fraction = (half[1] & 3) << 8 | half[0];
    const float size = exponent ? (float)(1024 + fraction) / (float)(1 << (25 - exponent))
                                : (float)fraction / (1 << 24);
    return half[1] & 128 ? -size : size;
}

static float defined_value(const trial *t, int number, int x, int y, int output)
{
    const wh_layer *layer = &t->network.layers[number];
    const wh_tensor *source = &t->tensors[layer->source];
    float sum = weight(&t->network, layer, wh_layer_depth(layer), output);
    int row = 0;
    for (int ky = -layer->kernel / 2; ky <= layer->kernel / 2; ky++) {
        for (int kx = -layer->kernel / 2; kx <= layer->kernel / 2; kx++) {
            const int sx = x * layer->stride + kx;
            const int sy = y * layer->stride + ky;
            const bool inside = sx >= 0 && sy >= 0 && sx < source->width && sy < source->height;
            for (int input = 0; input < layer->inputs; input++)
                sum = fmaf(inside ? wh_tensor_at(source, sx, sy)[input] : 0,
                           weight(&t->network, layer, row++, output), sum);
        }
    }
    if (layer->added != WH_NO_TENSOR) {
        const wh_tensor *added = &t->tensors[layer->added];
        const int repeat = t->tensors[number + 1].width / added->width;
        sum += wh_tensor_at(added, x / repeat, y / repeat)[output];
    }
    return layer->relu && sum <= 0 ? 0 : sum;
}

static void define_tensors(trial *t)
{
    for (int number = 0; number < t->network.layer_count; number++) {
        const wh_layer *layer = &t->network.layers[number];
        const wh_tensor *source = &t->tensors[layer->source];
        wh_tensor *made = &t->tensors[number + 1];
        *made = (wh_tensor){source->width / layer->stride, source->height / layer->stride,
                            layer->outputs, NULL};
        assert_ok(wh_tensor_allocate(made, NULL));
        for (int y = 0; y < made->height; y++)
            for (int x = 0; x < made->width; x++)
                for (int output = 0; output < made->channels; output++)
                    wh_tensor_at(made, x, y)[output] = defined_value(t, number, x, y, output);
    }
}

static void begin_trial(int seed, trial *t)
{
    wh_random random = wh_random_stream(1, (uint64_t)seed);
    *t = (trial){.file = random_network_file(&random)};
    assert_ok(wh_network_read(t->file.data, t->file.size, &t->network, NULL));
    const int granule = t->network.granule;
    const int width = granule * (1 + wh_random_below(&random, 24 / granule));
    const int height = granule * (1 + wh_random_below(&random, 24 / granule));
    t->tensors[0] = random_tensor(width, height, t->network.tensors[0].channels, &random);
    define_tensors(t);
}

static void end_trial(trial *t)
{
    for (int i = 0; i <= t->network.layer_count; i++)
        wh_tensor_free(&t->tensors[i]);
    whorl_bytes_free(&t->file);
}

static void assert_same_and_free(wh_tensor *made, const wh_tensor *expected)
{
    assert_int_equal(wh_tensor_size(made), wh_tensor_size(expected));
    assert_memory_equal(made->values, expected->values, wh_tensor_size(made) * sizeof(float));
    wh_tensor_free(made);
}

static void check_cpu(const trial *t, unsigned features, int threads)
{
    const wh_tensor *expected = &t->tensors[wh_output_tensor(&t->network, 0)];
    wh_tensor outputs[WH_OUTPUTS] = {expected[0], expected[1]};
    for (int i = 0; i < WH_OUTPUTS; i++)
        assert_ok(wh_tensor_allocate(&outputs[i], NULL));
    assert_ok(wh_forward_cpu(&t->network, &t->tensors[0], features, threads, outputs, NULL));
    for (int i = 0; i < WH_OUTPUTS; i++)
        assert_same_and_free(&outputs[i], &expected[i]);
}

static void plain_and_vector_kernels_give_the_defined_bits(void **state)
{
    (void)state;
    int upsampling = 0;
    for (int seed = 0; seed < fewer_if_sanitized(TRIALS); seed++) {
        trial t;
        begin_trial(seed, &t);
        check_cpu(&t, WH_CPU_PLAIN, 1);
        check_cpu(&t, wh_cpu_features(), 1 + seed % 3);
        for (int i = 0; i < t.network.layer_count; i++)
            upsampling += t.network.layers[i].added != WH_NO_TENSOR &&
                          t.tensors[t.network.layers[i].added].width < t.tensors[i + 1].width;
        end_trial(&t);
    }
    assert_true(upsampling > 0);
}

static bool infer_whole(const wh_network *network, const wh_tensor *input, whorl_device device,
                        wh_tensor outputs[WH_OUTPUTS])
{
    for (int i = 0; i < WH_OUTPUTS; i++)
        outputs[i] =
            (wh_tensor){.channels = network->tensors[wh_output_tensor(network, i)].channels};
    wh_gpu_stream stream = {0};
    const whorl_status status =
        wh_infer(network, input, device == WHORL_DEVICE_CUDA ? &stream : NULL, 1, outputs, NULL);
    wh_gpu_stream_close(&stream);
    return status == WHORL_OK;
}

/* cmocka's assertions may not leave a thread, so this one only reports. */
static bool gpu_agrees(const wh_network *network, const wh_tensor *input)
{
    wh_tensor on_cpu[WH_OUTPUTS];
    wh_tensor on_gpu[WH_OUTPUTS];
    bool same = infer_whole(network, input, WHORL_DEVICE_CPU, on_cpu);
    same &= infer_whole(network, input, WHORL_DEVICE_CUDA, on_gpu);
    for (int i = 0; i < WH_OUTPUTS; i++) {
        same = same && memcmp((const uint8_t *)on_cpu[i].values, (const uint8_t *)on_gpu[i].values,
                              wh_tensor_size(&on_cpu[i]) * sizeof(float)) == 0;
        wh_tensor_free(&on_cpu[i]);
        wh_tensor_free(&on_gpu[i]);
    }
    return same;
}

static void the_gpu_gives_the_same_bits_from_many_threads(void **state)
{
    (void)state;
    require_gpu();
    int differing = 0;
#pragma omp parallel for num_threads(4) reduction(+ : differing)
    for (int seed = 0; seed < 2 * TRIALS; seed++) {
        wh_random random = wh_random_stream(2, (uint64_t)seed);
        whorl_bytes file = random_network_file(&random);
        wh_network network;
        differing += wh_network_read(file.data, file.size, &network, NULL) != WHORL_OK;
        const int width = 1 + wh_random_below(&random, seed % 8 ? 100 : 2 * WH_TILE_SIDE);
        const int height = 1 + wh_random_below(&random, 70);
        wh_tensor input = random_tensor(width, height, network.tensors[0].channels, &random);
        differing += !gpu_agrees(&network, &input);
        wh_tensor_free(&input);
        whorl_bytes_free(&file);
    }
    assert_int_equal(differing, 0);
}

static const wh_layer SHALLOW[] = {
    {.kernel = 3, .stride = 2, .inputs = 1, .outputs = 16, .source = 0, .added = WH_NO_TENSOR},
    {.kernel = 3, .stride = 2, .inputs = 16, .outputs = 16, .source = 1, .added = WH_NO_TENSOR},
    {.kernel = 1, .stride = 1, .inputs = 16, .outputs = 16, .source = 1, .added = 2},
};

static void check_tiles(int width, int height)
{
    enum {
        KEPT = 3
    };
    wh_random random = {3};
    trial t = {.file = network_file(1, SHALLOW, WH_COUNT(SHALLOW), &random)};
    assert_ok(wh_network_read(t.file.data, t.file.size, &t.network, NULL));
    wh_tensor input = random_tensor(width, height, 1, &random);
    t.tensors[0] = random_tensor((width + 3) / 4 * 4, (height + 3) / 4 * 4, 1, &random);
    for (int y = 0; y < t.tensors[0].height; y++)
        for (int x = 0; x < t.tensors[0].width; x++)
            *wh_tensor_at(&t.tensors[0], x, y) =
                x < width && y < height ? *wh_tensor_at(&input, x, y) : 0;
    define_tensors(&t);

    wh_tensor outputs[WH_OUTPUTS] = {{.channels = KEPT}, {.channels = KEPT}};
    assert_ok(wh_infer(&t.network, &input, NULL, 1, outputs, NULL));
    assert_int_equal(outputs[0].width, (width + 3) / 4);
    assert_int_equal(outputs[1].height, (height + 1) / 2);
    for (int i = 0; i < WH_OUTPUTS; i++) {
        for (int y = 0; y < outputs[i].height; y++)
            for (int x = 0; x < outputs[i].width; x++)
                assert_memory_equal(wh_tensor_at(&outputs[i], x, y),
                                    wh_tensor_at(&t.tensors[2 + i], x, y), KEPT * sizeof(float));
        wh_tensor_free(&outputs[i]);
    }
    wh_tensor_free(&input);
    end_trial(&t);
}

static void tiles_of_a_padded_input_join_without_seams(void **state)
{
    (void)state;
    check_tiles(9, 7);
    check_tiles(2 * WH_TILE_SIDE + 5, 6);
    check_tiles(5, WH_TILE_SIDE + 1);
}

static void a_chain_needs_room_for_two_tensors(void **state)
{
    (void)state;
    wh_layer layers[10];
    for (int i = 0; i < 10; i++)
        layers[i] = (wh_layer){1, 1, 16, 16, .source = i, .added = WH_NO_TENSOR};
    whorl_bytes file = network_file(16, layers, WH_COUNT(layers), &(wh_random){4});
    wh_network network;
    assert_ok(wh_network_read(file.data, file.size, &network, NULL));
    wh_layout layout;
    wh_lay_out(&network, 8, 8, &layout);
    assert_int_equal(layout.size, 2 * 8 * 8 * 16);
    whorl_bytes_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_and_vector_kernels_give_the_defined_bits),
        cmocka_unit_test(the_gpu_gives_the_same_bits_from_many_threads),
        cmocka_unit_test(tiles_of_a_padded_input_join_without_seams),
        cmocka_unit_test(a_chain_needs_room_for_two_tensors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
