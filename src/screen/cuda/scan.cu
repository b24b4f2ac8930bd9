/* Passing over an index's chunks on the GPU. */
#include "screen/cuda/index.cuh"
#include "screen/cuda/kernel.cuh"

namespace
{

template <typename T>
cudaError_t send(const T *to, const T *from, size_t count, const wh_scan_slot &slot)
{
    return cudaMemcpyAsync(const_cast<T *>(to), from, count * sizeof(T), cudaMemcpyHostToDevice,
                           slot.stream.handle);
}

/* Even after a failure, nothing may stay queued that uses the caller's memory. */
whorl_status drain(const wh_gpu_index &index, whorl_status status, whorl_error *error)
{
    for (const wh_scan_slot &slot : index.slots) {
        if (status == WHORL_OK)
            status = wh_gpu_stream_sleep(&slot.stream, error);
        if (status != WHORL_OK)
            wh_cuda_status(cudaStreamSynchronize(slot.stream.handle), nullptr);
    }
    return status;
}

whorl_status send_chunk(const wh_gpu_index &index, const wh_chunk &chunk, uint8_t *block,
                        const wh_scan_slot &slot, int threads, whorl_error *error)
{
    WH_TRY(wh_gpu_stream_sleep(&slot.stream, error)); /* its stage may still be on the way */
    uint8_t *stage = slot.stream.pinned.bytes;
    wh_chunk_pack_table(&chunk, stage);
    if (!wh_gpu_index_is_pinned(index, chunk)) {
        wh_chunk_pack_minutiae(&chunk, threads, stage);
        return wh_cuda_status(send(block, stage, wh_chunk_lay_out(&chunk).size, slot), error);
    }
    const wh_sketches to = wh_chunk_prints(&chunk, block);
    WH_CUDA_TRY(send(to.first, wh_chunk_prints(&chunk, stage).first, chunk.print_count + 1, slot));
    for (size_t i = 0; i < chunk.piece_count; i++) {
        const wh_sketches &from = chunk.pieces[i].prints;
        const size_t offset = chunk.pieces[i].minutia_offset;
        const size_t start = from.first[0];
        const size_t count = from.first[from.print_count] - start;
        WH_CUDA_TRY(send(to.sketches + offset, from.sketches + start, count, slot));
        WH_CUDA_TRY(send(to.places + offset, from.places + start, count, slot));
    }
    return WHORL_OK;
}

whorl_status send_residents(const wh_gpu_index &index, whorl_error *error)
{
    uint8_t *block = index.resident;
    for (size_t i = 0; i < index.resident_count; i++) {
        const wh_chunk &chunk = index.plan.chunks[i];
        WH_TRY(send_chunk(index, chunk, block, index.slots[i % WH_SCAN_SLOTS], 0, error));
        block += wh_chunk_lay_out(&chunk).size;
    }
    return WHORL_OK;
}

/* Sends the panels of as many screenings as the GPU has room for, which is at least one. */
whorl_status send_panels(const wh_gpu_index &index, const wh_screening *screenings, size_t count,
                         size_t *sent, whorl_error *error)
{
    int used = 0;
    for (*sent = 0; *sent < count; ++*sent) {
        const wh_screening &next = screenings[*sent];
        if (used + next.panel_count > index.panel_capacity)
            break;
        WH_CUDA_TRY(send(index.panels + used, next.panels, next.panel_count, index.slots[0]));
        used += next.panel_count;
    }
    return wh_gpu_stream_sleep(&index.slots[0].stream, error); /* the other slot reads them too */
}

whorl_status screen_chunk(const wh_gpu_index &index, const wh_chunk &chunk, const uint8_t *block,
                          const wh_scan_slot &slot, const wh_screening *screenings, size_t count,
                          whorl_error *error)
{
    const wh_sketches prints = wh_chunk_prints(&chunk, block);
    const size_t size = chunk.print_count * sizeof *slot.scores;
    const wh_panel *panel = index.panels;
    for (const wh_screening *each = screenings; each < screenings + count; each++) {
        WH_CUDA_TRY(cudaMemsetAsync(slot.scores, 0, size, slot.stream.handle));
        for (int i = 0; i < each->panel_count; i++)
            WH_TRY(wh_screen_prints_cuda(panel++, prints, slot.scores, slot.stream.handle, error));
        WH_CUDA_TRY(cudaMemcpyAsync(each->scores + chunk.first_print, slot.scores, size,
                                    cudaMemcpyDeviceToHost, slot.stream.handle));
    }
    return WHORL_OK;
}

whorl_status queue_pass(const wh_gpu_index &index, const wh_screening *screenings, size_t count,
                        int threads, whorl_error *error)
{
    const uint8_t *next_resident = index.resident;
    for (size_t i = 0; i < index.plan.count; i++) {
        const wh_chunk &chunk = index.plan.chunks[i];
        const wh_scan_slot &slot = index.slots[i % WH_SCAN_SLOTS];
        const uint8_t *block = slot.buffer;
        if (i < index.resident_count) {
            block = next_resident;
            next_resident += wh_chunk_lay_out(&chunk).size;
        } else {
            WH_TRY(send_chunk(index, chunk, slot.buffer, slot, threads, error));
        }
        WH_TRY(screen_chunk(index, chunk, block, slot, screenings, count, error));
    }
    return WHORL_OK;
}

} // namespace

whorl_status wh_gpu_index_upload(const wh_gpu_index &index, whorl_error *error)
{
    return drain(index, send_residents(index, error), error);
}

whorl_status wh_gpu_index_screen(const void *state, const wh_screening *screenings, size_t count,
                                 int threads, whorl_error *error)
{
    const wh_gpu_index &index = *static_cast<const wh_gpu_index *>(state);
    const std::lock_guard<std::mutex> lock(index.turn);
    const wh_gpu_scope scope(index.gpu);
    for (size_t done = 0, sent = 0; done < count; done += sent) {
        whorl_status status = send_panels(index, screenings + done, count - done, &sent, error);
        if (status == WHORL_OK)
            status = queue_pass(index, screenings + done, sent, threads, error);
        WH_TRY(drain(index, status, error));
    }
    return WHORL_OK;
}
