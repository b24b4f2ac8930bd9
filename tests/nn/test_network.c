#include "support/support.h"

#include <string.h>

#include "embed/embed.h"
#include "enhance/learned/ridge_net.h"
#include "support/networks.h"

enum {
    HEADER_SIZE = 64, /* of the file, and of a layer */
    LAYER_COUNT = 3,
    WEIGHTS = 2 * HEADER_SIZE, /* these four are the first layer's */
    BIASES = WEIGHTS + 5 * WH_CHUNK_WEIGHTS,
    GAINS = BIASES + 16 * 4,
    SCALES = GAINS + 16 * 4,
};

static const wh_layer SOUND[LAYER_COUNT] = {
    {.kernel = 5, .stride = 2, .inputs = 2, .outputs = 16, .added = WH_NO_TENSOR, .relu = true},
    {.kernel = 3, .stride = 2, .inputs = 16, .outputs = 32, .source = 1, .added = WH_NO_TENSOR},
    {.kernel = 1, .stride = 1, .inputs = 16, .outputs = 32, .source = 1, .added = 2},
};

static whorl_bytes sound_file(void)
{
    return network_file(2, 1, SOUND, LAYER_COUNT, &(wh_random){1});
}

/* Frees the file. */
static void assert_refused(whorl_bytes file, whorl_status status, const char *cause)
{
    wh_network network;
    whorl_error error;
    assert_int_equal(wh_network_read(file.data, file.size, &network, &error), status);
    if (!strstr(error.message, cause))
        fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
    whorl_bytes_free(&file);
}

static void a_sound_file_gives_its_shapes(void **state)
{
    (void)state;
    whorl_bytes file = sound_file();
    wh_network network;
    assert_ok(wh_network_read(file.data, file.size, &network, NULL));
    assert_int_equal(network.layer_count, LAYER_COUNT);
    assert_int_equal(network.granule, 4);
    assert_int_equal(network.tensors[3].shrink, 2);
    assert_int_equal(network.tensors[3].channels, 32);
    assert_true(network.layers[0].relu && !network.layers[1].relu);
    assert_true(network.tensors[1].zero == 0 && network.tensors[2].zero == WH_MIDDLE_LEVEL);
    assert_true(network.tensors[0].reach == 2 && network.tensors[1].reach == 1);
    assert_ptr_equal(network.layers[1].weights, file.data + SCALES + 16 * 4 + HEADER_SIZE);
    whorl_bytes_free(&file);
}

static void every_cut_is_refused(void **state)
{
    (void)state;
    whorl_bytes file = sound_file();
    for (size_t size = 0; size < file.size; size += size < 100 ? 1 : 37) {
        wh_network network;
        assert_int_equal(wh_network_read(file.data, size, &network, NULL),
                         size < 4 ? WHORL_ERR_FORMAT : WHORL_ERR_DAMAGED);
    }
    whorl_bytes_free(&file);
}

static void wrong_bytes_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const struct {
        size_t offset;
        uint8_t value;
        whorl_status status;
        const char *cause;
    } faults[] = {
        {0, 'X', WHORL_ERR_FORMAT, "not a Whorl network"},
        {4, 1, WHORL_ERR_VERSION, "version 1"},
        {8, 0, WHORL_ERR_LIMIT, "inputs"},
        {12, WH_MAX_LAYERS + 1, WHORL_ERR_LIMIT, "layers"},
        {12, LAYER_COUNT - 1, WHORL_ERR_DAMAGED, "bytes follow"},
        {16, 0, WHORL_ERR_LIMIT, "outputs"},
        {16, 2, WHORL_ERR_DAMAGED, "adds the input or an output"},
        {HEADER_SIZE + 12, 2, WHORL_ERR_DAMAGED, "activation"},
        {BIASES + 3, 0x7F, WHORL_ERR_DAMAGED, "a bias"},
        {GAINS + 2, 1, WHORL_ERR_DAMAGED, "a gain"},
        {SCALES + 3, 0x7F, WHORL_ERR_DAMAGED, "a scale"},
        {SCALES + 3, 0xB0, WHORL_ERR_DAMAGED, "a scale"},
    };
    for (size_t i = 0; i < WH_COUNT(faults); i++) {
        whorl_bytes file = sound_file();
        file.data[faults[i].offset] = faults[i].value;
        assert_refused(file, faults[i].status, faults[i].cause);
    }
}

static void weights_that_could_overflow_are_refused(void **state)
{
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        whorl_bytes file = sound_file();
        int8_t *weights = memset(file.data + WEIGHTS, 0, WH_CHUNK_WEIGHTS);
        weights[0] = weights[1] = weights[2] = (int8_t)(sign * INT8_MAX);
        weights[2 * WH_QUAD_WEIGHTS] = (int8_t)(sign * (WH_MAX_HALF_CHUNK - 2 * INT8_MAX));
        weights[WH_QUAD_WEIGHTS] = (int8_t)-sign;
        wh_network network;
        assert_ok(wh_network_read(file.data, file.size, &network, NULL));
        weights[WH_QUAD_WEIGHTS] = (int8_t)sign;
        assert_refused(file, WHORL_ERR_DAMAGED, "16-bit");
    }
}

static void wrong_layers_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const struct {
        int kernel, stride, inputs, outputs, source, added;
        const char *cause;
    } faults[] = {
        {2, 1, 16, 32, 1, 2, "layer 2 of the network: its kernel"},
        {1, 3, 16, 32, 1, 2, "stride"},
        {1, 1, 16, 24, 1, WH_NO_TENSOR, "multiple of 16"},
        {1, 1, 16, 32, 3, 2, "source"},
        {1, 1, 32, 32, 1, 2, "source"},
        {1, 1, 16, 32, 1, 3, "not yet made"},
        {1, 1, 16, 32, 1, 0, "adds the input"},
        {1, 1, 16, 32, 1, 1, "another shape"},
        {1, 1, 2, 32, 0, 2, "another shape"},
    };
    for (size_t i = 0; i < WH_COUNT(faults); i++) {
        const wh_layer layers[LAYER_COUNT] = {
            SOUND[0],
            SOUND[1],
            {faults[i].kernel, faults[i].stride, faults[i].inputs, faults[i].outputs,
             .source = faults[i].source, .added = faults[i].added},
        };
        assert_refused(network_file(2, 1, layers, LAYER_COUNT, &(wh_random){1}), WHORL_ERR_DAMAGED,
                       faults[i].cause);
    }
    assert_refused(network_file(2, 2, SOUND, 2, &(wh_random){1}), WHORL_ERR_DAMAGED,
                   "its source is an output");
}

/* The library itself takes them on trust. */
static void the_built_in_networks_are_sound(void **state)
{
    (void)state;
    wh_network trusted[2], checked;
    assert_ok(wh_ridge_network(&trusted[0], NULL));
    assert_ok(wh_embedding_network(&trusted[1], NULL));
    for (int i = 0; i < 2; i++)
        assert_ok(wh_network_read(trusted[i].bytes, trusted[i].size, &checked, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_file_gives_its_shapes),
        cmocka_unit_test(every_cut_is_refused),
        cmocka_unit_test(wrong_bytes_are_refused_with_the_cause),
        cmocka_unit_test(weights_that_could_overflow_are_refused),
        cmocka_unit_test(wrong_layers_are_refused_with_the_cause),
        cmocka_unit_test(the_built_in_networks_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
