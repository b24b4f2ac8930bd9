/* The twin of wh_smqt: a histogram, and a table made from it. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/adaptive/smqt_common.h"

namespace wh_enhance
{
namespace
{

constexpr int PIXELS_PER_BLOCK = 32 * GREYS; /* enough to repay adding up the blocks' counts */

struct tables {
    unsigned counts[GREYS];
    uint8_t codes[GREYS];
};

__device__ tables &tables_of(const image_state &work)
{
    return *static_cast<tables *>(work.scratch);
}

/* The next three kernels have a thread for each grey. */
__global__ void clear_counts(image_state *states)
{
    tables_of(states[blockIdx.x]).counts[threadIdx.x] = 0;
}

__global__ void count_greys(image_state *states)
{
    __shared__ unsigned counts[GREYS];
    const image_state &work = states[blockIdx.y];
    counts[threadIdx.x] = 0;
    __syncthreads();
    const int area = work.width() * work.height();
    for (int i = blockIdx.x * GREYS + threadIdx.x; i < area; i += gridDim.x * GREYS)
        atomicAdd(&counts[work.pixels[i]], 1);
    __syncthreads();
    atomicAdd(&tables_of(work).counts[threadIdx.x], counts[threadIdx.x]);
}

/* Each grey follows the run that holds it through the eight splits. */
__global__ void make_codes(image_state *states)
{
    __shared__ uint64_t histogram[GREYS];
    tables &own = tables_of(states[blockIdx.x]);
    const int grey = threadIdx.x;
    histogram[grey] = own.counts[grey];
    __syncthreads();
    int code = 0;
    for (int bit = GREYS / 2, first = 0, end = GREYS; bit > 0; bit /= 2) {
        const int mean = mean_grey(histogram, first, end);
        if (grey > mean) {
            code |= bit;
            first = mean + 1;
        } else {
            end = min(end, mean + 1);
        }
    }
    own.codes[grey] = uint8_t(code);
}

__device__ void encode(image_state &work, int i)
{
    work.quantised[i] = tables_of(work).codes[work.pixels[i]];
}

} // namespace

size_t smqt_scratch_size()
{
    return sizeof(tables);
}

void smqt(const batch &all)
{
    clear_counts<<<all.count, GREYS, 0, all.stream>>>(all.states);
    count_greys<<<all.grid(all.mean_pixels, PIXELS_PER_BLOCK), GREYS, 0, all.stream>>>(all.states);
    make_codes<<<all.count, GREYS, 0, all.stream>>>(all.states);
    each_pixel<encode>(all);
}

} // namespace wh_enhance
