#include "enhance/learned/cuda/ridge_net.h"

#include "base/bump.h"
#include "enhance/learned/ridge_input.h"
#include "enhance/learned/ridge_input_common.h"
#include "enhance/learned/ridge_planes_common.h"
#include "gpu/cuda.cuh"
#include "nn/cuda/forward.cuh"

namespace
{

constexpr int SIDE = 32; /* of a block's square of pixels */
constexpr int ROWS = 8;  /* of its threads */
constexpr int SEEN = SIDE + 2 * BOX_RADIUS;

/* Where everything lies, on the GPU. */
struct pass {
    int width, height;
    uint8_t *greys;
    int32_t *sums, *detail;
    int8_t *input;
    wh_tensor tensors[2];
    uint8_t *scratch;
    wh_ridge_net_output output; /* last, and all together */
};

/* The sums over a square that make the input, in their order. */
enum box {
    GREYS,
    GREYS_AGAIN,
    POWER,
    POWER_AGAIN,
};

template <box BOX> __device__ int summand(const pass &work, int pixel)
{
    if (BOX == GREYS)
        return work.greys[pixel];
    return BOX == POWER ? work.detail[pixel] * work.detail[pixel] : work.sums[pixel];
}

template <box BOX> __device__ void take_sum(const pass &work, int pixel, int sum)
{
    if (BOX == GREYS || BOX == POWER) {
        work.sums[pixel] = BOX == POWER ? sum >> POWER_SHIFT : sum;
    } else if (BOX == GREYS_AGAIN) {
        work.detail[pixel] = detail_of(work.greys[pixel], sum);
    } else {
        int8_t *input = work.input + pixel * WH_INPUT_CHANNELS;
        input[WH_INPUT_GREY] = int8_t(grey_input(work.greys[pixel]));
        input[WH_INPUT_DETAIL] = int8_t(detail_input(work.detail[pixel], sum));
    }
}

template <box BOX> __global__ void sum_boxes(const __grid_constant__ pass work)
{
    __shared__ int seen[SEEN][SEEN], across[SEEN][SIDE];
    const int left = int(blockIdx.x) * SIDE, top = int(blockIdx.y) * SIDE;
    const int column = int(threadIdx.x), first_row = int(threadIdx.y);
    for (int i = first_row * SIDE + column; i < SEEN * SEEN; i += ROWS * SIDE) {
        const int x = wh_clamp(left + i % SEEN - BOX_RADIUS, 0, work.width - 1);
        const int y = wh_clamp(top + i / SEEN - BOX_RADIUS, 0, work.height - 1);
        seen[i / SEEN][i % SEEN] = summand<BOX>(work, y * work.width + x);
    }
    __syncthreads();
    for (int row = first_row; row < SEEN; row += ROWS) {
        int sum = 0;
        for (int i = 0; i < BOX_SIDE; i++)
            sum += seen[row][column + i];
        across[row][column] = sum;
    }
    __syncthreads();
    for (int row = first_row; row < SIDE; row += ROWS) {
        int sum = 0;
        for (int i = 0; i < BOX_SIDE; i++)
            sum += across[row + i][column];
        if (left + column < work.width && top + row < work.height)
            take_sum<BOX>(work, (top + row) * work.width + left + column, sum);
    }
}

__global__ void fill_planes(const __grid_constant__ pass work)
{
    const int number = int(blockIdx.z);
    const wh_plane &plane = work.output.planes[number];
    const int x = int(blockIdx.x * SIDE + threadIdx.x), top = int(blockIdx.y) * SIDE;
    for (int y = top + int(threadIdx.y); x < plane.width && y < min(top + SIDE, plane.height);
         y += ROWS) {
        const float value = network_value(&work.tensors[0], &work.tensors[1], number, x, y);
        wh_plane_row(&plane, y)[x] = holds_chances(number) ? chance_of(value) : value;
    }
}

wh_batch input_of(const pass &work)
{
    return {1, work.width, work.height, WH_INPUT_CHANNELS, work.input};
}

wh_tensor place_tensor(const wh_plane &like, int channels, wh_bump *bump)
{
    return {like.width, like.height, channels,
            WH_BUMP_ALLOC(bump, float, wh_plane_area(&like) * channels)};
}

pass lay_out(const wh_network *network, const wh_ridge_net_output &output, wh_bump *bump)
{
    const wh_plane &response = output.planes[WH_RESPONSE];
    const size_t area = wh_plane_area(&response);
    pass work = {response.width, response.height};
    const wh_batch shape = input_of(work);
    work.scratch = WH_BUMP_ALLOC(bump, uint8_t, wh_forward_scratch(network, &shape));
    work.greys = WH_BUMP_ALLOC(bump, uint8_t, area);
    work.sums = WH_BUMP_ALLOC(bump, int32_t, area);
    work.detail = WH_BUMP_ALLOC(bump, int32_t, area);
    work.input = WH_BUMP_ALLOC(bump, int8_t, area * WH_INPUT_CHANNELS);
    work.tensors[0] = place_tensor(output.planes[WH_FLOW_COS], WH_COARSE_CHANNELS, bump);
    work.tensors[1] = place_tensor(output.planes[WH_HEAT], WH_FINE_CHANNELS, bump);
    wh_place_ridge_planes(work.width, work.height, bump, &work.output);
    return work;
}

whorl_status launch(const wh_network *network, wh_gpu_stream *stream, const pass &work,
                    whorl_error *error)
{
    const dim3 threads(SIDE, ROWS);
    dim3 blocks(wh_divide_up(work.width, SIDE), wh_divide_up(work.height, SIDE));
    sum_boxes<GREYS><<<blocks, threads, 0, stream->handle>>>(work);
    sum_boxes<GREYS_AGAIN><<<blocks, threads, 0, stream->handle>>>(work);
    sum_boxes<POWER><<<blocks, threads, 0, stream->handle>>>(work);
    sum_boxes<POWER_AGAIN><<<blocks, threads, 0, stream->handle>>>(work);
    const wh_batch input = input_of(work);
    WH_TRY(wh_forward_launch(network, stream, &input, work.tensors, work.scratch, error));
    blocks.z = WH_RIDGE_PLANES;
    fill_planes<<<blocks, threads, 0, stream->handle>>>(work);
    return WHORL_OK;
}

} // namespace

whorl_status wh_ridge_net_cuda(const wh_network *network, wh_gpu_stream *stream,
                               const whorl_image *image, const wh_ridge_net_output *output,
                               whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    wh_bump bump = {0};
    const uintptr_t planes_start =
        uintptr_t(lay_out(network, *output, &bump).output.planes->values);
    const size_t planes_size = bump.next - planes_start;
    WH_TRY(wh_gpu_stream_reserve(stream, bump.next, wh_image_area(image), error));
    bump = {uintptr_t(stream->device.bytes)};
    const pass work = lay_out(network, *output, &bump);

    uint8_t *greys = stream->pinned.bytes;
    memcpy(greys, image->pixels, wh_image_area(image));
    cudaMemcpyAsync(work.greys, greys, wh_image_area(image), cudaMemcpyDefault, stream->handle);
    WH_TRY(launch(network, stream, work, error));
    cudaMemcpyAsync(output->block->bytes, work.output.planes->values, planes_size,
                    cudaMemcpyDefault, stream->handle);
    return wh_gpu_stream_wait(stream, error);
}
