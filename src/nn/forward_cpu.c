/* A convolution as a matrix product: the patches under a few pixels, times panels of weights. */
#include <omp.h>
#include <string.h>

#include "base/numeric.h"
#include "nn/forward.h"
#include "nn/kernels.h"
#include "nn/layout.h"

enum {
    CACHE_LINE = 64,
    BLOCKS_PER_TURN = 16, /* that a thread takes at once */
};

typedef struct pass {
    const wh_network *network;
    wh_nn_kernels kernels;
    int threads;
    wh_layout layout;
    float *tensors;
    float *panels;  /* of the layer in hand */
    float *patches; /* `patch_room` for each thread */
    size_t patch_room;
} pass;

typedef struct convolution {
    const wh_layer *layer;
    wh_tensor source, added, result;
} convolution;

static size_t panel_size(const wh_layer *layer)
{
    return (size_t)(wh_layer_depth(layer) + 1) * WH_CHANNEL_GROUP;
}

/* The source's values under the kernel for result pixel (x, y), in the order of the weights. */
static void gather_patch(const convolution *job, int x, int y, float *patch)
{
    const wh_tensor *source = &job->source;
    const int kernel = job->layer->kernel;
    const int left = x * job->layer->stride - kernel / 2;
    const int top = y * job->layer->stride - kernel / 2;
    const int first_x = wh_max(left, 0);
    const int end_x = wh_min(left + kernel, source->width);
    const int first_y = wh_max(top, 0);
    const int end_y = wh_min(top + kernel, source->height);
    const size_t pixel_bytes = (size_t)source->channels * sizeof *patch;
    if (end_x - first_x < kernel || end_y - first_y < kernel)
        memset(patch, 0, (size_t)(kernel * kernel) * pixel_bytes);
    for (int row = first_y; row < end_y; row++)
        memcpy(patch + ((row - top) * kernel + first_x - left) * source->channels,
               wh_tensor_at(source, first_x, row), (size_t)(end_x - first_x) * pixel_bytes);
}

static void finish_group(const float *restrict sums, const float *restrict added, bool relu,
                         float *restrict result)
{
    const float least = relu ? 0 : -INFINITY;
    if (added) {
#pragma omp simd
        for (int i = 0; i < WH_CHANNEL_GROUP; i++)
            result[i] = wh_maxf(sums[i] + added[i], least);
    } else {
#pragma omp simd
        for (int i = 0; i < WH_CHANNEL_GROUP; i++)
            result[i] = wh_maxf(sums[i], least);
    }
}

/* Makes `count` pixels, numbered row by row from `first`. */
static void convolve_block(const pass *work, const convolution *job, int first, int count,
                           float *patches)
{
    const wh_layer *layer = job->layer;
    const int depth = wh_layer_depth(layer);
    const int halving = job->added.width < job->result.width;
    const float *added[WH_BLOCK_PIXELS];
    for (int i = 0; i < count; i++) {
        const int x = (first + i) % job->result.width;
        const int y = (first + i) / job->result.width;
        gather_patch(job, x, y, patches + i * depth);
        added[i] = job->added.values ? wh_tensor_at(&job->added, x >> halving, y >> halving) : NULL;
    }
    memset(patches + count * depth, 0, (size_t)((WH_BLOCK_PIXELS - count) * depth) * sizeof(float));

    const float *panel = work->panels;
    float *result = job->result.values + (size_t)first * (size_t)layer->outputs;
    for (int channel = 0; channel < layer->outputs; channel += WH_CHANNEL_GROUP) {
        float sums[WH_BLOCK_PIXELS][WH_CHANNEL_GROUP];
        work->kernels.multiply(patches, depth, panel, sums);
        for (int i = 0; i < count; i++)
            finish_group(sums[i], added[i] ? added[i] + channel : NULL, layer->relu,
                         result + i * layer->outputs + channel);
        panel += panel_size(layer);
    }
}

static wh_tensor tensor_of(const pass *work, int number)
{
    return wh_layout_tensor(work->network, &work->layout, number, work->tensors);
}

/* Called by every thread of the team. */
static void run_layer(const pass *work, int number, float *patches)
{
    const wh_layer *layer = &work->network->layers[number];
    const convolution job = {layer, tensor_of(work, layer->source), tensor_of(work, layer->added),
                             tensor_of(work, number + 1)};
    const uint8_t *halves = work->network->bytes + layer->weights;
#pragma omp for
    for (int group = 0; group < layer->outputs / WH_CHANNEL_GROUP; group++)
        work->kernels.unpack(halves + 2 * group * WH_CHANNEL_GROUP, 2 * (size_t)layer->outputs,
                             wh_layer_depth(layer) + 1,
                             work->panels + (size_t)group * panel_size(layer));

    const int pixels = job.result.width * job.result.height;
#pragma omp for schedule(dynamic, BLOCKS_PER_TURN)
    for (int first = 0; first < pixels; first += WH_BLOCK_PIXELS)
        convolve_block(work, &job, first, wh_min(WH_BLOCK_PIXELS, pixels - first), patches);
}

static void run_layers(const pass *work, const wh_tensor *input,
                       const wh_tensor outputs[WH_OUTPUTS])
{
    memcpy(tensor_of(work, 0).values, input->values, wh_tensor_size(input) * sizeof(float));
#pragma omp parallel num_threads(work->threads)
    {
        float *patches = work->patches + (size_t)omp_get_thread_num() * work->patch_room;
        for (int number = 0; number < work->network->layer_count; number++)
            run_layer(work, number, patches);
    }
    for (int i = 0; i < WH_OUTPUTS; i++)
        memcpy(outputs[i].values, tensor_of(work, wh_output_tensor(work->network, i)).values,
               wh_tensor_size(&outputs[i]) * sizeof(float));
}

static size_t whole_lines(size_t floats)
{
    const size_t per_line = CACHE_LINE / sizeof(float);
    return (floats + per_line - 1) / per_line * per_line;
}

whorl_status wh_forward_cpu(const wh_network *network, const wh_tensor *input,
                            unsigned cpu_features, int threads, const wh_tensor outputs[WH_OUTPUTS],
                            whorl_error *error)
{
    pass work = {
        .network = network, .kernels = wh_nn_kernels_for(cpu_features), .threads = threads};
    wh_lay_out(network, input->width, input->height, &work.layout);
    int depth = 0;
    int parameters = 0;
    for (const wh_layer *layer = network->layers; layer < network->layers + network->layer_count;
         layer++) {
        depth = wh_max(depth, wh_layer_depth(layer));
        parameters = wh_max(parameters, (wh_layer_depth(layer) + 1) * layer->outputs);
    }
    work.patch_room = whole_lines((size_t)depth * WH_BLOCK_PIXELS);
    work.tensors = aligned_alloc(CACHE_LINE, whole_lines(work.layout.size) * sizeof(float));
    work.panels = aligned_alloc(CACHE_LINE, whole_lines((size_t)parameters) * sizeof(float));
    work.patches = aligned_alloc(CACHE_LINE, (size_t)threads * work.patch_room * sizeof(float));
    const bool allocated = work.tensors && work.panels && work.patches;
    if (allocated)
        run_layers(&work, input, outputs);
    free(work.tensors);
    free(work.panels);
    free(work.patches);
    return allocated ? WHORL_OK : wh_fail_memory(error);
}
