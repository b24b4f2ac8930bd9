/* Times a network on one core or on the GPU, and measures that device's ceiling. It prints a line
 * of JSON for networks.py.
 *
 * Usage: bench-network cpu|gpu WEIGHTS IMAGES WIDTH HEIGHT */
#include <string.h>
#include <time.h>

#include "base/random.h"
#include "network_cuda.h"
#include "nn/infer.h"
#include "os/heap.h"
#include "os/processor.h"
#include "workload.h"

enum {
    RUNS = 7,
    ROUNDS = 1 << 20,
    CHAINS = 12,
    STREAMS = 5,
    HEAP_BLOCK = 16 << 20, /* as the command has it */
};

typedef struct timing {
    const char *kernels;
    double seconds;    /* of the core's time, or of the GPU's without transfers */
    double overlapped; /* the same when passes run on several streams, or 0 */
    double ceiling;    /* products a second, or 0 if it is not measured */
} timing;

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

#if WH_X86
/* Each returns how many products it made, in CHAINS registers that do not wait for one another. */
#define CHAINED(instruction) ".irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" instruction "\n.endr"
#define CHAIN_REGISTERS                                                                            \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11"

static double multiply_avx2(void)
{
    for (int round = 0; round < ROUNDS; round++)
        __asm__ volatile(CHAINED("vpmaddubsw %%ymm14, %%ymm15, %%ymm\\i")::: CHAIN_REGISTERS);
    __asm__ volatile("vzeroupper");
    return 32.0 * CHAINS * ROUNDS;
}

static double multiply_vnni(void)
{
    for (int round = 0; round < ROUNDS; round++)
        __asm__ volatile(CHAINED("vpdpbusd %%zmm14, %%zmm15, %%zmm\\i")::: CHAIN_REGISTERS);
    __asm__ volatile("vzeroupper");
    return 64.0 * CHAINS * ROUNDS;
}
#endif

static void measure_core(timing *result)
{
    const unsigned features = wh_processor_features();
    result->kernels = features & WH_CPU_DOTPROD ? "NEON" : "plain C";
#if WH_X86
    for (int run = 0; run < RUNS && features & WH_CPU_AVX2; run++) {
        result->kernels = features & WH_CPU_VNNI ? "AVX-512 VNNI" : "AVX2";
        const double start = cpu_seconds();
        const double products = features & WH_CPU_VNNI ? multiply_vnni() : multiply_avx2();
        result->ceiling = fmax(result->ceiling, products / (cpu_seconds() - start));
    }
#endif
}

static timing measure(const wh_network *network, const wh_batch *input, bool on_gpu)
{
    whorl_error error;
    timing result = {.seconds = INFINITY};
    wh_gpu_stream stream = {0};
    wh_tensor outputs[WH_MAX_OUTPUTS] = {0};
    for (int run = 0; run < RUNS; run++) {
        for (int i = 0; i < network->output_count; i++)
            outputs[i].channels = network->tensors[wh_output_tensor(network, i)].channels;
        const double start = cpu_seconds();
        must(wh_infer(network, input, on_gpu ? &stream : NULL, 1, NULL, outputs, &error), &error);
        result.seconds = fmin(result.seconds, cpu_seconds() - start);
        for (int i = 0; i < network->output_count; i++)
            wh_tensor_free(&outputs[i]);
    }
    wh_gpu_stream_close(&stream);
#ifdef WHORL_HAS_CUDA
    if (on_gpu) {
        result.kernels = "mma.sync";
        must(time_resident_pass(network, input, outputs, 1, &result.seconds, &error), &error);
        must(time_resident_pass(network, input, outputs, STREAMS, &result.overlapped, &error),
             &error);
        must(measure_tensor_cores(&result.ceiling, &error), &error);
        return result;
    }
#endif
    measure_core(&result);
    return result;
}

static double products_of(const wh_network *network, const wh_batch *input)
{
    double products = 0;
    for (int i = 0; i < network->layer_count; i++) {
        const wh_layer *layer = &network->layers[i];
        const double reach = (double)layer->kernel / network->tensors[i + 1].shrink;
        products += reach * reach * layer->inputs * layer->outputs;
    }
    return products * input->count * input->width * input->height;
}

static int positive(const char *text)
{
    return wh_max((int)strtol(text, NULL, 10), 1);
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fprintf(stderr, "usage: bench-network cpu|gpu WEIGHTS IMAGES WIDTH HEIGHT\n");
        return 2;
    }
    whorl_error error;
    whorl_bytes file;
    wh_network network;
    wh_heap_keep_blocks(HEAP_BLOCK);
    must(whorl_load_file(argv[2], &file, &error), &error);
    must(wh_network_read(file.data, file.size, &network, &error), &error);
    wh_batch input = {positive(argv[3]), positive(argv[4]), positive(argv[5]),
                      network.tensors[0].channels, NULL};
    const size_t size = (size_t)input.count * wh_batch_image_size(&input);
    int8_t *values = must_allocate(size, 1);
    wh_random random = {WORKLOAD_SEED};
    for (size_t i = 0; i < size; i++)
        values[i] = (int8_t)(wh_random_below(&random, WH_INPUT_LIMIT) - WH_INPUT_LIMIT / 2);
    input.values = values;

    const timing result = measure(&network, &input, strcmp(argv[1], "gpu") == 0);
    printf("{\"kernels\": \"%s\", \"products\": %g, \"seconds\": %g, "
           "\"overlapped\": %g, \"ceiling\": %g}\n",
           result.kernels, products_of(&network, &input), result.seconds, result.overlapped,
           result.ceiling);
    free(values);
    whorl_bytes_free(&file);
    return 0;
}
