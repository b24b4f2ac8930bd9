/* Passing over an index's chunks on the card. */
#include "screen/cuda/index.cuh"
#include "screen/cuda/kernel.cuh"

namespace
{

template <typename T>
cudaError_t send(const T *to, const T *from, size_t count, const wh_gpu_lane &lane)
{
    return cudaMemcpyAsync(const_cast<T *>(to), from, count * sizeof(T), cudaMemcpyHostToDevice,
                           lane.stream);
}

/* Sleeps rather than spins, since the host's cores may be busy with another probe. */
whorl_status wait_for(const wh_gpu_lane &lane, whorl_error *error)
{
    WH_CUDA_TRY(cudaEventRecord(lane.idle, lane.stream));
    return wh_cuda_status(cudaEventSynchronize(lane.idle), error);
}

/* Even after a failure, nothing may stay queued that uses the caller's memory. */
whorl_status drain(const wh_gpu_index &card, whorl_status status, whorl_error *error)
{
    for (const wh_gpu_lane &lane : card.lanes) {
        if (status == WHORL_OK)
            status = wait_for(lane, error);
        if (status != WHORL_OK)
            wh_cuda_status(cudaStreamSynchronize(lane.stream), nullptr);
    }
    return status;
}

whorl_status send_chunk(const wh_gpu_index &card, const wh_chunk &chunk, uint8_t *block,
                        const wh_gpu_lane &lane, int threads, whorl_error *error)
{
    WH_TRY(wait_for(lane, error)); /* its stage may still be on the way */
    wh_chunk_pack_table(&chunk, lane.stage);
    if (!wh_gpu_index_is_pinned(card, chunk)) {
        wh_chunk_pack_minutiae(&chunk, threads, lane.stage);
        return wh_cuda_status(send(block, lane.stage, wh_chunk_lay_out(&chunk).size, lane), error);
    }
    const wh_sketches to = wh_chunk_prints(&chunk, block);
    WH_CUDA_TRY(
        send(to.first, wh_chunk_prints(&chunk, lane.stage).first, chunk.print_count + 1, lane));
    for (size_t i = 0; i < chunk.piece_count; i++) {
        const wh_sketches &from = chunk.pieces[i].prints;
        const size_t offset = chunk.pieces[i].minutia_offset;
        const size_t start = from.first[0];
        const size_t count = from.first[from.print_count] - start;
        WH_CUDA_TRY(send(to.sketches + offset, from.sketches + start, count, lane));
        WH_CUDA_TRY(send(to.places + offset, from.places + start, count, lane));
    }
    return WHORL_OK;
}

whorl_status send_residents(const wh_gpu_index &card, whorl_error *error)
{
    uint8_t *block = card.resident;
    for (size_t i = 0; i < card.resident_count; i++) {
        const wh_chunk &chunk = card.plan.chunks[i];
        WH_TRY(send_chunk(card, chunk, block, card.lanes[i % WH_GPU_LANES], 0, error));
        block += wh_chunk_lay_out(&chunk).size;
    }
    return WHORL_OK;
}

/* Sends the panels of as many screenings as the card has room for, which is at least one. */
whorl_status send_panels(const wh_gpu_index &card, const wh_screening *screenings, size_t count,
                         size_t *sent, whorl_error *error)
{
    int used = 0;
    for (*sent = 0; *sent < count; ++*sent) {
        const wh_screening &next = screenings[*sent];
        if (used + next.panel_count > card.panel_capacity)
            break;
        WH_CUDA_TRY(send(card.panels + used, next.panels, next.panel_count, card.lanes[0]));
        used += next.panel_count;
    }
    return wait_for(card.lanes[0], error); /* the other lane reads them too */
}

whorl_status screen_chunk(const wh_gpu_index &card, const wh_chunk &chunk, const uint8_t *block,
                          const wh_gpu_lane &lane, const wh_screening *screenings, size_t count,
                          whorl_error *error)
{
    const wh_sketches prints = wh_chunk_prints(&chunk, block);
    const size_t size = chunk.print_count * sizeof *lane.scores;
    const wh_panel *panel = card.panels;
    for (const wh_screening *each = screenings; each < screenings + count; each++) {
        WH_CUDA_TRY(cudaMemsetAsync(lane.scores, 0, size, lane.stream));
        for (int i = 0; i < each->panel_count; i++)
            WH_TRY(wh_screen_prints_cuda(panel++, prints, lane.scores, lane.stream, error));
        WH_CUDA_TRY(cudaMemcpyAsync(each->scores + chunk.first_print, lane.scores, size,
                                    cudaMemcpyDeviceToHost, lane.stream));
    }
    return WHORL_OK;
}

whorl_status queue_pass(const wh_gpu_index &card, const wh_screening *screenings, size_t count,
                        int threads, whorl_error *error)
{
    const uint8_t *next_resident = card.resident;
    for (size_t i = 0; i < card.plan.count; i++) {
        const wh_chunk &chunk = card.plan.chunks[i];
        const wh_gpu_lane &lane = card.lanes[i % WH_GPU_LANES];
        const uint8_t *block = lane.buffer;
        if (i < card.resident_count) {
            block = next_resident;
            next_resident += wh_chunk_lay_out(&chunk).size;
        } else {
            WH_TRY(send_chunk(card, chunk, lane.buffer, lane, threads, error));
        }
        WH_TRY(screen_chunk(card, chunk, block, lane, screenings, count, error));
    }
    return WHORL_OK;
}

} // namespace

whorl_status wh_gpu_index_upload(const wh_gpu_index &card, whorl_error *error)
{
    return drain(card, send_residents(card, error), error);
}

whorl_status wh_gpu_index_screen(const void *state, const wh_screening *screenings, size_t count,
                                 int threads, whorl_error *error)
{
    const wh_gpu_index &card = *static_cast<const wh_gpu_index *>(state);
    const std::lock_guard<std::mutex> lock(card.turn);
    for (size_t done = 0, sent = 0; done < count; done += sent) {
        whorl_status status = send_panels(card, screenings + done, count - done, &sent, error);
        if (status == WHORL_OK)
            status = queue_pass(card, screenings + done, sent, threads, error);
        WH_TRY(drain(card, status, error));
    }
    return WHORL_OK;
}
