/* The twin of wh_smqt: a histogram, and a table made from it. */
#include "enhance/batch.cuh"
#include "enhance/smqt_dual.h"

namespace wh_enhance
{
namespace
{

constexpr int PIXELS_PER_BLOCK = 32 * GREYS; /* enough to repay adding up the blocks' counts */

struct tables {
    unsigned counts[GREYS];
    uint8_t codes[GREYS];
};

__device__ tables &tables_of(const job &work)
{
    return *static_cast<tables *>(work.room);
}

/* The next three kernels have a thread for each grey. */
__global__ void clear_counts(job *jobs)
{
    tables_of(jobs[blockIdx.x]).counts[threadIdx.x] = 0;
}

__global__ void count_greys(job *jobs)
{
    __shared__ unsigned counts[GREYS];
    const job &work = jobs[blockIdx.y];
    counts[threadIdx.x] = 0;
    __syncthreads();
    const int area = work.width() * work.height();
    for (int i = blockIdx.x * GREYS + threadIdx.x; i < area; i += gridDim.x * GREYS)
        atomicAdd(&counts[work.pixels[i]], 1);
    __syncthreads();
    atomicAdd(&tables_of(work).counts[threadIdx.x], counts[threadIdx.x]);
}

/* Each grey follows the run that holds it through the eight splits. */
__global__ void make_codes(job *jobs)
{
    __shared__ uint64_t histogram[GREYS];
    tables &own = tables_of(jobs[blockIdx.x]);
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

__device__ void encode(job &work, int i)
{
    work.quantised[i] = tables_of(work).codes[work.pixels[i]];
}

} // namespace

size_t smqt_room()
{
    return sizeof(tables);
}

void smqt(const batch &all)
{
    clear_counts<<<all.count, GREYS, 0, all.stream>>>(all.jobs);
    count_greys<<<all.grid(all.mean_pixels, PIXELS_PER_BLOCK), GREYS, 0, all.stream>>>(all.jobs);
    make_codes<<<all.count, GREYS, 0, all.stream>>>(all.jobs);
    each_pixel<encode>(all);
}

} // namespace wh_enhance
