/* A convolution as a matrix product on the tensor cores. A block makes a run of the batch's pixels
 * by a few groups of channels. The chunks under those pixels, and their weights, pass through
 * shared memory in stages, of which the next are on their way while one is multiplied. */
#ifndef WH_NN_CUDA_CONVOLVE_CUH
#define WH_NN_CUDA_CONVOLVE_CUH

#include "nn/cuda/instructions.cuh"
#include "nn/network.h"

constexpr int WARP = 32;
constexpr int WARPS = 4;
constexpr int THREADS = WARPS * WARP;
constexpr int STRIP = 16; /* the pixels of one product */
constexpr int STAGE_CHUNKS = 4;
constexpr int CHUNK_VECTORS = WH_CHUNK_WEIGHTS / sizeof(uint4); /* of one group's weights */
constexpr int STAGE_VECTORS = STAGE_CHUNKS * CHUNK_VECTORS;
constexpr int COLUMN_BITS = 16; /* where those of `inside` start */
static_assert(WH_CHUNK == sizeof(uint4) && WH_CHANNEL_GROUP == sizeof(uint4), "each is a vector");

/* The layer along x or y. */
struct axis {
    int kernel, stride;
    int source, result,
        output; /* lengths of an image; the output's may be less than the result's */
};

/* Divides the number of a chunk by a number of chunks, both of which are small. */
struct divisor {
    int value, reciprocal;

    static divisor of(int value)
    {
        return {value, wh_divide_up(1 << 16, value)};
    }

    __device__ int into(int dividend) const
    {
        return dividend * reciprocal >> 16;
    }
};

struct convolution {
    wh_layer layer; /* with its arrays on the GPU */
    axis x, y;
    int pixels, groups, chunks;
    divisor pixel_chunks, row_chunks;
    const uint4 *source;
    uint32_t zeros;        /* four levels of what lies beyond the source's edge */
    const uint32_t *added; /* or null */
    int halving;           /* 1 if that has half the size */
    uint4 *result;
    float *output; /* in place of the result, or null */
    int output_channels;
};

struct pixel_place {
    const uint4 *source; /* under the kernel's top left */
    uint32_t inside;     /* a bit for each row and each column of the kernel that is on the image */
    int added, output;   /* numbers of pixels; -1 if there is no output */
};

/* Each warp makes STRIPS strips of pixels by GROUPS groups. */
template <int GROUPS, int STRIPS, int STAGES> struct tile {
    static constexpr int PIXELS = WARPS * STRIPS * STRIP;
    static constexpr int LOADS = PIXELS * STAGE_CHUNKS / THREADS;

    /* The order of the vectors, here and in `results`, keeps reads in different banks. */
    struct stage {
        uint4 levels[PIXELS][STAGE_CHUNKS];
        uint4 weights[GROUPS * STAGE_VECTORS];
    };

    struct shared_memory {
        union {
            stage stages[STAGES];
            uint4 results[PIXELS][GROUPS | 1];
        };
        pixel_place places[PIXELS];
    };

    const convolution &job;
    shared_memory &shared;
    const int thread = int(threadIdx.x), lane = thread % WARP;
    const int first_pixel = int(blockIdx.x) * PIXELS, first_group = int(blockIdx.y) * GROUPS;
    const int warp_pixel = thread / WARP * STRIPS * STRIP;
    const uint4 *sources[LOADS];
    uint32_t inside[LOADS];
    int sums[STRIPS][GROUPS][2][4] = {}; /* of a group's even channels, and of its odd ones */

    __device__ static uint32_t taps_inside(const axis &along, int first)
    {
        const int end = min(along.kernel, along.source - first);
        return (1U << end) - (1U << max(-first, 0));
    }

    /* A pixel past the last is a copy of it, and is not stored. */
    __device__ pixel_place place_of(int pixel) const
    {
        const int row = min(pixel, job.pixels - 1) / job.x.result; /* of the whole batch */
        const int x = min(pixel, job.pixels - 1) - row * job.x.result;
        const int image = row / job.y.result;
        const int y = row - image * job.y.result;
        const int left = x * job.x.stride - job.x.kernel / 2;
        const int top = y * job.y.stride - job.y.kernel / 2;
        const int corner = (image * job.y.source + top) * job.x.source + left;
        const bool kept = pixel < job.pixels && x < job.x.output && y < job.y.output;
        return {job.source + ptrdiff_t(corner) * job.pixel_chunks.value,
                taps_inside(job.y, top) | taps_inside(job.x, left) << COLUMN_BITS,
                (row >> job.halving) * (job.x.result >> job.halving) + (x >> job.halving),
                kept ? (image * job.y.output + y) * job.x.output + x : -1};
    }

    __device__ int loaded_pixel(int load) const
    {
        return (load * THREADS + thread) / STAGE_CHUNKS;
    }

    __device__ void find_places()
    {
        for (int pixel = thread; pixel < PIXELS; pixel += THREADS)
            shared.places[pixel] = place_of(first_pixel + pixel);
        __syncthreads();
#pragma unroll
        for (int load = 0; load < LOADS; load++) {
            sources[load] = shared.places[loaded_pixel(load)].source;
            inside[load] = shared.places[loaded_pixel(load)].inside;
        }
    }

    __device__ static uint4 *levels_at(stage &buffer, int pixel, int chunk)
    {
        return &buffer.levels[pixel][chunk ^ (pixel / 2 % STAGE_CHUNKS)];
    }

    /* A chunk past the last falls in no row of the kernel. */
    __device__ void load_levels(int first_chunk, stage &buffer) const
    {
        const int chunk = first_chunk + thread % STAGE_CHUNKS;
        const int row = job.row_chunks.into(chunk);
        const int along = chunk - row * job.row_chunks.value;
        const uint32_t tap = 1U << row | 1U << (COLUMN_BITS + job.pixel_chunks.into(along));
        const int offset = row * job.x.source * job.pixel_chunks.value + along;
#pragma unroll
        for (int load = 0; load < LOADS; load++) {
            uint4 *to = levels_at(buffer, loaded_pixel(load), thread % STAGE_CHUNKS);
            if ((inside[load] & tap) == tap)
                start_copy(to, sources[load] + offset);
            else
                *to = make_uint4(job.zeros, job.zeros, job.zeros, job.zeros);
        }
    }

    /* The last two quads of a chunk have the halves of their group exchanged. */
    __device__ void load_weights(int first_chunk, stage &buffer) const
    {
        const uint4 *weights = reinterpret_cast<const uint4 *>(job.layer.weights);
        const int vector = first_chunk * CHUNK_VECTORS + thread % STAGE_VECTORS;
#pragma unroll
        for (int first = 0; first < GROUPS * STAGE_VECTORS; first += THREADS) {
            const int at = first + thread;
            if (GROUPS * STAGE_VECTORS % THREADS && at >= GROUPS * STAGE_VECTORS)
                break;
            const int group = min(first_group + at / STAGE_VECTORS, job.groups - 1);
            uint4 *to = &buffer.weights[at ^ (at >> 2 & 2)];
            if (vector < job.chunks * CHUNK_VECTORS)
                start_copy(to, weights + (group * job.chunks * CHUNK_VECTORS + vector));
            else
                *to = make_uint4(0, 0, 0, 0);
        }
    }

    __device__ void load(int first_chunk, stage &buffer) const
    {
        if (first_chunk < job.chunks) {
            load_levels(first_chunk, buffer);
            load_weights(first_chunk, buffer);
        }
        end_copy_group();
    }

    /* Two chunks of the stage. One read gives a lane its quad for two neighbouring channels. */
    __device__ void multiply(stage &buffer, int chunk)
    {
        constexpr int QUAD_PAIRS = WH_CHANNEL_GROUP / 2, CHUNK_PAIRS = 2 * CHUNK_VECTORS;
        uint32_t levels[STRIPS][4];
#pragma unroll
        for (int strip = 0; strip < STRIPS; strip++)
            load_matrices(
                levels_at(buffer, warp_pixel + strip * STRIP + lane % STRIP, chunk + lane / STRIP),
                levels[strip]);
        const int quad = lane % 4;
        const uint2 *pairs = reinterpret_cast<const uint2 *>(buffer.weights) + chunk * CHUNK_PAIRS +
                             quad * QUAD_PAIRS + ((lane / 4) ^ (quad / 2 * 4));
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            const uint2 first = pairs[group * STAGE_CHUNKS * CHUNK_PAIRS];
            const uint2 second = pairs[(group * STAGE_CHUNKS + 1) * CHUNK_PAIRS];
#pragma unroll
            for (int strip = 0; strip < STRIPS; strip++) {
                multiply_add(levels[strip], first.x, second.x, sums[strip][group][0]);
                multiply_add(levels[strip], first.y, second.y, sums[strip][group][1]);
            }
        }
    }

    __device__ void sum()
    {
#pragma unroll
        for (int i = 0; i < STAGES - 1; i++)
            load(i * STAGE_CHUNKS, shared.stages[i]);
        int full = 0, spent = STAGES - 1;
        for (int chunk = 0; chunk < job.chunks; chunk += STAGE_CHUNKS) {
            wait_for_copy_groups<STAGES - 2>();
            __syncthreads();
            load(chunk + (STAGES - 1) * STAGE_CHUNKS, shared.stages[spent]);
            multiply(shared.stages[full], 0);
            if (chunk + 2 < job.chunks)
                multiply(shared.stages[full], 2);
            spent = full;
            full = full == STAGES - 1 ? 0 : full + 1;
        }
    }

    __device__ static uint32_t as_levels(const float (&values)[4])
    {
        uint32_t levels = 0;
#pragma unroll
        for (int i = 0; i < 4; i++)
            levels |= min(__float2uint_rn(values[i]), uint32_t(WH_TOP_LEVEL)) << 8 * i;
        return levels;
    }

    __device__ void write_output(int pixel, int channel, const float (&values)[4]) const
    {
        const int number = shared.places[pixel].output;
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (number >= 0 && channel + i < job.output_channels)
                job.output[size_t(number) * job.output_channels + channel + i] =
                    job.layer.relu ? fmaxf(values[i], 0) : values[i];
    }

    /* A lane has four neighbouring channels of each group, for two pixels of each strip. */
    template <bool OUTPUT> __device__ void scale_sums() const
    {
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            const int word = min(first_group + group, job.groups - 1) * 4 + lane % 4;
            const int4 bias = __ldg(reinterpret_cast<const int4 *>(job.layer.biases) + word);
            const int4 gain = __ldg(reinterpret_cast<const int4 *>(job.layer.gains) + word);
            const float4 scale = __ldg(reinterpret_cast<const float4 *>(job.layer.scales) + word);
#pragma unroll
            for (int i = 0; i < 2 * STRIPS; i++) {
                const int pixel = warp_pixel + i * STRIP / 2 + lane / 4;
                const size_t added_word =
                    size_t(shared.places[pixel].added) * job.groups * 4 + word;
                const uint32_t added = job.added ? __ldcg(job.added + added_word) : 0;
                const int *even = &sums[i / 2][group][0][i % 2 * 2];
                const int *odd = &sums[i / 2][group][1][i % 2 * 2];
                const float values[] = {
                    float(even[0] + bias.x + gain.x * int(added & 0xFF)) * scale.x,
                    float(odd[0] + bias.y + gain.y * int(added >> 8 & 0xFF)) * scale.y,
                    float(even[1] + bias.z + gain.z * int(added >> 16 & 0xFF)) * scale.z,
                    float(odd[1] + bias.w + gain.w * int(added >> 24)) * scale.w};
                if (OUTPUT)
                    write_output(pixel, ((first_group + group) * 4 + lane % 4) * 4, values);
                else
                    reinterpret_cast<uint32_t *>(&shared.results[pixel][group])[lane % 4] =
                        as_levels(values);
            }
        }
    }

    /* By way of shared memory, so that neighbouring threads write neighbouring vectors. */
    __device__ void write_result() const
    {
        __syncthreads();
        scale_sums<false>();
        __syncthreads();
#pragma unroll
        for (int first = 0; first < PIXELS * GROUPS; first += THREADS) {
            const int pixel = (first + thread) / GROUPS, group = (first + thread) % GROUPS;
            if (pixel < PIXELS && first_pixel + pixel < job.pixels &&
                first_group + group < job.groups)
                job.result[size_t(first_pixel + pixel) * job.groups + first_group + group] =
                    shared.results[pixel][group];
        }
    }
};

template <int GROUPS, int STRIPS, int STAGES>
__global__ void __launch_bounds__(THREADS) convolve(const __grid_constant__ convolution job)
{
    using shape = tile<GROUPS, STRIPS, STAGES>;
    __shared__ typename shape::shared_memory shared;
    shape work = {job, shared};
    work.find_places();
    wait_for_last_kernel();
    work.sum();
    let_next_kernel_start(); /* any sooner, its blocks would crowd onto the idle multiprocessors */
    if (job.output)
        work.template scale_sums<true>();
    else
        work.write_result();
}

#endif
