/* The sketches of a whole index, resident on the card. */
#include <mutex>
#include <new>

#include "search/backend.h"
#include "search/screen.cuh"

namespace
{

constexpr size_t MEGABYTE = 1 << 20;
constexpr size_t ALIGNMENT = 256;
constexpr int THREADS = 256;

struct cuda_state {
    uint8_t *memory; /* one allocation, which the rest point into */
    uint64_t *first;
    uint32_t *places;
    wh_sketch *sketches;
    wh_panel *panels;
    uint16_t *scores;
    size_t print_count, minutia_count;
    cudaStream_t stream;
    mutable std::mutex turn; /* one search fills the card, so searches may as well queue */
};

/* Points the arrays into `memory`, and returns how much of it they take. */
size_t lay_out(cuda_state *card)
{
    size_t size = 0;
    const auto place = [&](auto *&array, size_t count) {
        array =
            reinterpret_cast<decltype(+array)>(reinterpret_cast<uintptr_t>(card->memory) + size);
        size += (count * sizeof *array + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    };
    place(card->first, card->print_count + 1);
    place(card->places, card->minutia_count);
    place(card->sketches, card->minutia_count);
    place(card->panels, WH_MAX_PANELS);
    place(card->scores, card->print_count);
    return size;
}

whorl_status allocate(cuda_state *card, size_t memory_limit, whorl_error *error)
{
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    WH_CUDA_TRY(cudaMemGetInfo(&free_bytes, &total_bytes));
    const bool capped = memory_limit && memory_limit < free_bytes;
    const size_t available = capped ? memory_limit : free_bytes;
    const size_t needed = lay_out(card);
    if (needed > available)
        return wh_fail(
            error, WHORL_ERR_DEVICE, "the gallery needs %zu MB on the card, and only %zu MB are %s",
            (needed + MEGABYTE - 1) / MEGABYTE, available / MEGABYTE, capped ? "allowed" : "free");
    WH_CUDA_TRY(cudaMalloc(&card->memory, needed));
    lay_out(card);
    return wh_cuda_status(cudaStreamCreateWithFlags(&card->stream, cudaStreamNonBlocking), error);
}

__global__ void add_offset(uint64_t *values, size_t count, uint64_t offset)
{
    const size_t i = size_t(blockIdx.x) * THREADS + threadIdx.x;
    if (i < count)
        values[i] += offset;
}

template <typename T> cudaError_t copy(T *to, const T *from, size_t count, cudaStream_t stream)
{
    return cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream);
}

whorl_status upload(cuda_state *card, const wh_sketches *parts, size_t part_count,
                    whorl_error *error)
{
    size_t prints = 0;
    size_t minutiae = 0;
    for (const wh_sketches *part = parts; part < parts + part_count; part++) {
        const size_t count = part->first[part->print_count];
        WH_CUDA_TRY(copy(card->places + minutiae, part->places, count, card->stream));
        WH_CUDA_TRY(copy(card->sketches + minutiae, part->sketches, count, card->stream));
        WH_CUDA_TRY(copy(card->first + prints, part->first, part->print_count + 1, card->stream));
        add_offset<<<part->print_count / THREADS + 1, THREADS, 0, card->stream>>>(
            card->first + prints, part->print_count + 1, minutiae);
        WH_CUDA_TRY(cudaGetLastError());
        prints += part->print_count;
        minutiae += count;
    }
    return wh_cuda_status(cudaStreamSynchronize(card->stream), error);
}

whorl_status screen_on_card(const void *state, const wh_panel *panels, int panel_count,
                            int /* threads */, uint16_t *scores, whorl_error *error)
{
    const auto *card = static_cast<const cuda_state *>(state);
    const wh_sketches prints = {card->print_count, card->first, card->places, card->sketches};
    const std::lock_guard<std::mutex> lock(card->turn);
    WH_CUDA_TRY(copy(card->panels, panels, panel_count, card->stream));
    WH_CUDA_TRY(cudaMemsetAsync(card->scores, 0, card->print_count * sizeof *scores, card->stream));
    for (int i = 0; i < panel_count; i++)
        WH_TRY(wh_screen_prints_cuda(card->panels + i, prints, card->scores, card->stream, error));
    WH_CUDA_TRY(copy(scores, card->scores, card->print_count, card->stream));
    return wh_cuda_status(cudaStreamSynchronize(card->stream), error);
}

void close_card(void *state)
{
    auto *card = static_cast<cuda_state *>(state);
    if (card->stream)
        cudaStreamDestroy(card->stream);
    cudaFree(card->memory);
    delete card;
}

} // namespace

whorl_status wh_backend_open_cuda(const wh_sketches *parts, size_t part_count, size_t memory,
                                  wh_backend *backend, whorl_error *error)
{
    WH_TRY(wh_cuda_find(backend->name, error));
    auto *card = new (std::nothrow) cuda_state();
    if (!card)
        return wh_fail_memory(error);
    for (size_t i = 0; i < part_count; i++) {
        card->print_count += parts[i].print_count;
        card->minutia_count += parts[i].first[parts[i].print_count];
    }
    whorl_status status = allocate(card, memory, error);
    if (status == WHORL_OK)
        status = upload(card, parts, part_count, error);
    if (status != WHORL_OK) {
        close_card(card);
        return status;
    }
    backend->state = card;
    backend->screen = screen_on_card;
    backend->close = close_card;
    return WHORL_OK;
}
