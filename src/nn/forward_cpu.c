/* A direct convolution. Each tensor has a border of zeros, so the levels under a row of the kernel
 * always lie together, and nothing is gathered. */
#include <omp.h>
#include <string.h>

#include "base/numeric.h"
#include "nn/forward.h"
#include "nn/kernels.h"
#include "nn/layout.h"
#include "os/heap.h"

enum {
    CACHE_LINE = 64,
    STRIP_BLOCKS = 12, /* that meet one span's weights while those are in the cache */
    STRIP_PIXELS = STRIP_BLOCKS * WH_BLOCK_PIXELS,
};

/* One image of a batch on its way through the network. */
typedef struct pass {
    const wh_network *network;
    wh_nn_kernels kernels;
    int threads;
    const wh_layout *layout;
    uint8_t *memory;
    wh_tensor outputs[WH_MAX_OUTPUTS];
} pass;

typedef struct levels {
    int width, height, channels, border;
    ptrdiff_t pitch;
    uint8_t *origin;
} levels;

typedef struct convolution {
    const wh_layer *layer;
    levels source, added, result;
    bool halving;            /* the added tensor has half the size */
    const wh_tensor *output; /* in place of the result, or NULL */
} convolution;

static levels levels_of(const pass *work, int number)
{
    if (number == WH_NO_TENSOR)
        return (levels){0};
    const wh_placement *place = &work->layout->tensors[number];
    const int channels = work->network->tensors[number].channels;
    const ptrdiff_t pitch = (ptrdiff_t)(place->width + 2 * place->border) * channels;
    return (levels){
        place->width, place->height,
        channels,     place->border,
        pitch,        work->memory + place->offset + place->border * (pitch + channels)};
}

static uint8_t *levels_at(const levels *tensor, int x, int y)
{
    return tensor->origin + y * tensor->pitch + (ptrdiff_t)x * tensor->channels;
}

static void fill_border(const levels *tensor, int zero)
{
    const int border = tensor->border;
    const size_t side = (size_t)border * (size_t)tensor->channels;
    const size_t end = (size_t)border * (size_t)tensor->pitch + side;
    memset(levels_at(tensor, -border, -border), zero, end);
    for (int y = 0; border && y < tensor->height - 1; y++)
        memset(levels_at(tensor, tensor->width, y), zero, 2 * side);
    memset(levels_at(tensor, tensor->width, tensor->height - 1), zero, end);
}

static void take_input(const pass *work, const wh_batch *input, int image)
{
    const levels tensor = levels_of(work, 0);
    const wh_placement *place = &work->layout->tensors[0];
    memset(work->memory + place->offset, WH_MIDDLE_LEVEL, place->size);
    const int length = input->width * input->channels;
    const int8_t *values = input->values + (size_t)image * wh_batch_image_size(input);
    for (int y = 0; y < input->height; y++, values += length) {
        uint8_t *row = levels_at(&tensor, 0, y);
#pragma omp simd
        for (int i = 0; i < length; i++)
            row[i] = wh_input_level(values[i]);
    }
}

/* Pixels are numbered row by row. The last is repeated to fill its block. */
static void find_blocks(const convolution *job, int first, int count, wh_block *blocks)
{
    const int width = job->result.width;
    const int stride = job->layer->stride;
    const int reach = job->layer->kernel / 2;
    const int halving = job->halving;
    int x = first % width;
    int y = first / width;
    for (int done = 0; done < count; blocks++) {
        for (int i = 0; i < WH_BLOCK_PIXELS; i++) {
            blocks->sources[i] = levels_at(&job->source, x * stride - reach, y * stride - reach);
            blocks->added[i] =
                job->added.origin ? levels_at(&job->added, x >> halving, y >> halving) : NULL;
            blocks->results[i] = job->output ? NULL : levels_at(&job->result, x, y);
            if (++done < count && ++x == width) {
                x = 0;
                y++;
            }
        }
    }
}

static void write_output(const wh_channel_span *span, const wh_sums *sums, int count, int channels,
                         float *values)
{
    const float least = span->layer->relu ? 0 : -INFINITY;
    for (int group = 0; group < span->groups; group++) {
        const int first = span->first + group * WH_CHANNEL_GROUP;
        const float *scales = span->layer->scales + first;
        const int kept = wh_min(WH_CHANNEL_GROUP, channels - first);
        for (int pixel = 0; pixel < count; pixel++)
            for (int i = 0; i < kept; i++)
                values[pixel * channels + first + i] =
                    wh_maxf((float)sums->of[group][pixel][i] * scales[i], least);
    }
}

static void convolve_strip(const wh_nn_kernels *kernels, const convolution *job, int first,
                           int count)
{
    wh_block blocks[STRIP_BLOCKS];
    find_blocks(job, first, count, blocks);
    const int channels = job->result.channels;
    wh_channel_span span = {.layer = job->layer, .pitch = job->source.pitch};
    for (int left = wh_divide_up(channels, WH_CHANNEL_GROUP); left > 0; left -= span.groups) {
        span.groups = wh_divide_up(left, wh_divide_up(left, kernels->groups)); /* even shares */
        for (int done = 0; done < count; done += WH_BLOCK_PIXELS) {
            const wh_block *block = &blocks[done / WH_BLOCK_PIXELS];
            wh_sums sums;
            kernels->sum(&span, block, &sums);
            if (job->output)
                write_output(&span, &sums, wh_min(WH_BLOCK_PIXELS, count - done), channels,
                             job->output->values + (size_t)(first + done) * (size_t)channels);
            else
                kernels->requantise(&span, &sums, block);
        }
        span.first += span.groups * WH_CHANNEL_GROUP;
    }
}

static void run_layer(const pass *work, int number)
{
    const wh_layer *layer = &work->network->layers[number];
    convolution job = {.layer = layer,
                       .source = levels_of(work, layer->source),
                       .added = levels_of(work, layer->added),
                       .result = levels_of(work, number + 1)};
    job.halving = job.added.width < job.result.width;
    const int output = number + 1 - wh_output_tensor(work->network, 0);
    if (output >= 0) {
        job.output = &work->outputs[output];
        job.result = (levels){.width = job.output->width,
                              .height = job.output->height,
                              .channels = job.output->channels};
    } else {
        fill_border(&job.result, work->network->tensors[number + 1].zero);
    }
    const int pixels = job.result.width * job.result.height;
#pragma omp parallel for num_threads(work->threads) schedule(guided)
    for (int first = 0; first < pixels; first += STRIP_PIXELS)
        convolve_strip(&work->kernels, &job, first, wh_min(STRIP_PIXELS, pixels - first));
}

static void run_image(pass work, const wh_batch *input, int image, const wh_tensor *outputs)
{
    for (int i = 0; i < work.network->output_count; i++) {
        work.outputs[i] = outputs[i];
        work.outputs[i].height /= input->count;
        work.outputs[i].values = wh_tensor_at(&outputs[i], 0, image * work.outputs[i].height);
    }
    take_input(&work, input, image);
    for (int number = 0; number < work.network->layer_count; number++)
        run_layer(&work, number);
}

/* Threads share the pixels of a lone image. In a batch each takes whole images, whose tensors then
 * stay in its cache. */
whorl_status wh_forward_cpu(const wh_network *network, const wh_batch *input, unsigned cpu_features,
                            int threads, const wh_tensor *outputs, whorl_error *error)
{
    wh_layout layout;
    wh_lay_out(network, 1, input->width, input->height, true, &layout);
    const int workers = wh_min(threads, input->count);
    uint8_t *memory = wh_aligned_alloc(CACHE_LINE, (size_t)workers * layout.size);
    if (!memory)
        return wh_fail_memory(error);
    pass work = {.network = network,
                 .kernels = wh_nn_kernels_for(cpu_features),
                 .threads = input->count == 1 ? threads : 1,
                 .layout = &layout,
                 .memory = memory};
    if (input->count == 1) {
        run_image(work, input, 0, outputs);
    } else {
#pragma omp parallel for num_threads(workers) schedule(dynamic) firstprivate(work)
        for (int image = 0; image < input->count; image++) {
            work.memory = memory + (size_t)omp_get_thread_num() * layout.size;
            run_image(work, input, image, outputs);
        }
    }
    wh_aligned_free(memory);
    return WHORL_OK;
}
