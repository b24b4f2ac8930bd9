/* Passing over an index's chunks on the GPU. */
#include <algorithm>

#include "screen/cuda/index.cuh"

namespace
{

constexpr unsigned EVERY_ARRAY = (1U << WH_MINUTIA_ARRAYS) - 1;

whorl_status send(const wh_chunk_copy &copy, uint8_t *block, const wh_scan_slot &slot,
                  whorl_error *error)
{
    if (copy.size == 0)
        return WHORL_OK;
    return wh_cuda_status(cudaMemcpyAsync(block + copy.offset, copy.source, copy.size,
                                          cudaMemcpyHostToDevice, slot.stream.handle),
                          error);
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

/* `arrays` has a bit for each wh_minutia_array to send. */
whorl_status send_chunk(const wh_gpu_index &index, const wh_chunk &chunk, unsigned arrays,
                        uint8_t *block, const wh_scan_slot &slot, int threads, whorl_error *error)
{
    WH_TRY(wh_gpu_stream_sleep(&slot.stream, error)); /* its stage may still be on the way */
    uint8_t *stage = slot.stream.pinned.bytes;
    wh_chunk_pack_tables(&chunk, stage);
    WH_TRY(send({stage, 0, wh_chunk_lay_out(&chunk).places}, block, slot, error));
    for (const wh_minutia_array array : {WH_PLACE_ARRAY, WH_SKETCH_ARRAY, WH_CODE_ARRAY}) {
        if (!(arrays >> array & 1))
            continue;
        if (!wh_gpu_index_is_pinned(index, chunk))
            WH_TRY(send(wh_chunk_pack_array(&chunk, array, threads, stage), block, slot, error));
        else
            for (size_t i = 0; i < chunk.piece_count; i++)
                WH_TRY(send(wh_piece_copy(&chunk, &chunk.pieces[i], array), block, slot, error));
    }
    return WHORL_OK;
}

whorl_status send_residents(const wh_gpu_index &index, whorl_error *error)
{
    uint8_t *block = index.resident;
    for (size_t i = 0; i < index.resident_count; i++) {
        const wh_chunk &chunk = index.plan.chunks[i];
        WH_TRY(
            send_chunk(index, chunk, EVERY_ARRAY, block, index.slots[i % WH_SCAN_SLOTS], 0, error));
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
        if (used + next.panel_counts[WH_BY_SKETCHES] + next.panel_counts[WH_BY_CODES] >
            index.panel_capacity)
            break;
        for (int basis = 0; basis < WH_SCREEN_BASES; basis++)
            for (int i = 0; i < next.panel_counts[basis]; i++)
                WH_TRY(send({reinterpret_cast<const uint8_t *>(next.panels[basis] + i),
                             used++ * WH_GPU_PANEL_SIZE, WH_GPU_PANEL_SIZE},
                            index.panels, index.slots[0], error));
    }
    return wh_gpu_stream_wait(&index.slots[0].stream, error); /* the other slot reads them too */
}

/* How many of a chunk's prints a screening takes by this basis. */
size_t prints_of(const wh_screening &screening, int basis, const wh_chunk &chunk)
{
    const size_t by_codes = screening.uses_codes ? chunk.coded_count : 0;
    const size_t count = basis == WH_BY_CODES ? by_codes : chunk.print_count - by_codes;
    return screening.panel_counts[basis] ? count : 0;
}

unsigned arrays_read(const wh_screening *screenings, size_t count, const wh_chunk &chunk)
{
    unsigned arrays = 0;
    for (const wh_screening *each = screenings; each < screenings + count; each++)
        for (int basis = 0; basis < WH_SCREEN_BASES; basis++)
            if (prints_of(*each, basis, chunk))
                arrays |= 1U << basis | 1U << WH_PLACE_ARRAY;
    return arrays;
}

/* Consecutive chunks, which lie end to end on the GPU. */
struct chunk_run {
    const wh_chunk *first, *end;
    const uint8_t *blocks;
};

wh_screen_job job_for(const chunk_run &run, const wh_screening &screening, int basis,
                      uint16_t *scores)
{
    wh_screen_job job = {.first_level = basis * WH_BASIS_LEVELS};
    const uint8_t *block = run.blocks;
    for (const wh_chunk *chunk = run.first; chunk < run.end; chunk++) {
        if (const size_t taken = prints_of(screening, basis, *chunk)) {
            wh_sketches &prints = job.chunks[job.chunk_count] = wh_chunk_prints(chunk, block);
            prints.coded = taken < chunk->print_count ? prints.coded : nullptr;
            job.scores[job.chunk_count++] = scores + (chunk->first_print - run.first->first_print);
        }
        block += wh_chunk_lay_out(chunk).size;
    }
    return job;
}

whorl_status screen_run(const wh_gpu_index &index, const chunk_run &run, const wh_scan_slot &slot,
                        const wh_screening *screenings, size_t count, whorl_error *error)
{
    const cudaStream_t stream = slot.stream.handle;
    const size_t first_print = run.first->first_print;
    const size_t size =
        (run.end[-1].first_print + run.end[-1].print_count - first_print) * sizeof *slot.scores;
    const uint8_t *panel = index.panels;
    for (const wh_screening *each = screenings; each < screenings + count; each++) {
        WH_CUDA_TRY(cudaMemsetAsync(slot.scores, 0, size, stream));
        for (int basis = 0; basis < WH_SCREEN_BASES; basis++) {
            const wh_screen_launch &launch = index.launches[basis];
            wh_screen_job job = job_for(run, *each, basis, slot.scores);
            for (int i = 0; i < each->panel_counts[basis]; i++, panel += WH_GPU_PANEL_SIZE) {
                job.panel = reinterpret_cast<const wh_panel *>(panel);
                if (job.chunk_count)
                    launch.kernel<<<launch.blocks, launch.threads, launch.shared_bytes, stream>>>(
                        job);
                job.first_level = 0;
            }
        }
        WH_CUDA_TRY(cudaGetLastError());
        WH_CUDA_TRY(cudaMemcpyAsync(each->scores + first_print, slot.scores, size,
                                    cudaMemcpyDeviceToHost, stream));
    }
    return WHORL_OK;
}

whorl_status queue_pass(const wh_gpu_index &index, const wh_screening *screenings, size_t count,
                        int threads, whorl_error *error)
{
    const wh_chunk *streamed = index.plan.chunks + index.resident_count;
    size_t turn = 0;
    for (chunk_run run = {index.plan.chunks, nullptr, index.resident}; run.first < streamed;) {
        run.end = run.first + std::min<ptrdiff_t>(WH_CHUNKS_PER_LAUNCH, streamed - run.first);
        WH_TRY(
            screen_run(index, run, index.slots[turn++ % WH_SCAN_SLOTS], screenings, count, error));
        while (run.first < run.end)
            run.blocks += wh_chunk_lay_out(run.first++).size;
    }
    for (const wh_chunk *chunk = streamed; chunk < index.plan.chunks + index.plan.count; chunk++) {
        const wh_scan_slot &slot = index.slots[turn++ % WH_SCAN_SLOTS];
        WH_TRY(send_chunk(index, *chunk, arrays_read(screenings, count, *chunk), slot.buffer, slot,
                          threads, error));
        WH_TRY(screen_run(index, {chunk, chunk + 1, slot.buffer}, slot, screenings, count, error));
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
