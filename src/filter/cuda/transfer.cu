/* To the card and back. The driver copies ordinary memory with one thread, so bands of rows go
 * through two pinned buffers instead: threads fill one while the other travels. */
#include "filter/cuda/convolve.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "gpu/cuda.h"
#include "image/raster.h"

struct wh_ferry {
    cudaStream_t stream;
    cudaEvent_t copied[2];
    uint8_t *pinned; /* two bands */
    uint8_t *card;
    size_t card_size;
};

namespace
{

constexpr size_t BAND_SIZE = 4 << 20;
constexpr size_t ROW_ALIGNMENT = 32;

whorl_raster laid_out(whorl_raster raster)
{
    raster.stride = (wh_row_bytes(&raster) + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    return raster;
}

size_t size_of(const whorl_raster &raster)
{
    return raster.stride * raster.height;
}

/* The same rows in the three places that they pass through. */
struct band {
    whorl_raster host, pinned;
    void *card;
    cudaEvent_t copied;
};

int band_count(const whorl_raster &card)
{
    return (card.height - 1) / int(BAND_SIZE / card.stride) + 1;
}

band band_of(const wh_ferry &ferry, const whorl_raster &host, const whorl_raster &card, int number)
{
    const int rows = int(BAND_SIZE / card.stride);
    const int top = number * rows;
    band part = {host, card, wh_raster_row(&card, top), ferry.copied[number % 2]};
    part.host.samples = wh_raster_row(&host, top);
    part.pinned.samples = ferry.pinned + number % 2 * BAND_SIZE;
    part.host.height = part.pinned.height = wh_min(rows, host.height - top);
    return part;
}

whorl_status send(const wh_ferry &ferry, const whorl_raster &host, const whorl_raster &card,
                  int threads, whorl_error *error)
{
    for (int number = 0; number < band_count(card); number++) {
        const band part = band_of(ferry, host, card, number);
        WH_CUDA_TRY(cudaEventSynchronize(part.copied));
        wh_copy_rows(&part.host, &part.pinned, threads);
        WH_CUDA_TRY(cudaMemcpyAsync(part.card, part.pinned.samples, size_of(part.pinned),
                                    cudaMemcpyHostToDevice, ferry.stream));
        WH_CUDA_TRY(cudaEventRecord(part.copied, ferry.stream));
    }
    return WHORL_OK;
}

whorl_status fetch(const wh_ferry &ferry, const whorl_raster &host, const whorl_raster &card,
                   int threads, whorl_error *error)
{
    for (int number = 0; number <= band_count(card); number++) {
        if (number < band_count(card)) {
            const band next = band_of(ferry, host, card, number);
            WH_CUDA_TRY(cudaMemcpyAsync(next.pinned.samples, next.card, size_of(next.pinned),
                                        cudaMemcpyDeviceToHost, ferry.stream));
            WH_CUDA_TRY(cudaEventRecord(next.copied, ferry.stream));
        }
        if (number > 0) {
            const band last = band_of(ferry, host, card, number - 1);
            WH_CUDA_TRY(cudaEventSynchronize(last.copied));
            wh_copy_rows(&last.pinned, &last.host, threads);
        }
    }
    return WHORL_OK;
}

/* Each step is skipped once done, so that a call after a failure takes up where that one ended. */
whorl_status make_ready(wh_ferry &ferry, size_t card_size, whorl_error *error)
{
    if (!ferry.stream)
        WH_CUDA_TRY(cudaStreamCreateWithFlags(&ferry.stream, cudaStreamNonBlocking));
    for (cudaEvent_t &event : ferry.copied)
        if (!event)
            WH_CUDA_TRY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    if (!ferry.pinned)
        WH_CUDA_TRY(cudaMallocHost(&ferry.pinned, 2 * BAND_SIZE));
    if (ferry.card_size < card_size) {
        cudaFree(ferry.card);
        ferry.card = nullptr;
        ferry.card_size = 0;
        WH_CUDA_TRY(cudaMalloc(&ferry.card, card_size));
        ferry.card_size = card_size;
    }
    return WHORL_OK;
}

} // namespace

whorl_status wh_convolve_ferried(const wh_convolution *job, int threads, wh_ferry **ferry,
                                 whorl_error *error)
{
    if (!*ferry)
        *ferry = static_cast<wh_ferry *>(calloc(1, sizeof **ferry));
    if (!*ferry)
        return wh_fail_memory(error);
    whorl_raster source = laid_out(*job->source);
    whorl_raster target = laid_out(*job->target);
    WH_TRY(make_ready(**ferry, size_of(source) + size_of(target), error));
    source.samples = (*ferry)->card;
    target.samples = (*ferry)->card + size_of(source);

    const wh_convolution resident = {&source, &target, job->taps, job->border};
    WH_TRY(send(**ferry, *job->source, source, threads, error));
    WH_TRY(wh_convolve_resident(&resident, (*ferry)->stream, error));
    return fetch(**ferry, *job->target, target, threads, error);
}

void wh_ferry_free(wh_ferry *ferry)
{
    if (!ferry)
        return;
    cudaFree(ferry->card);
    cudaFreeHost(ferry->pinned);
    for (cudaEvent_t event : ferry->copied)
        if (event)
            cudaEventDestroy(event);
    if (ferry->stream)
        cudaStreamDestroy(ferry->stream);
    free(ferry);
}
