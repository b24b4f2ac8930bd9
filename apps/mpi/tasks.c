#include "mpi/tasks.h"

#include <stdlib.h>

#include "mpi/transport.h"

enum {
    /* The network takes twice as long over these on the CPU as the GPU takes to start. */
    FILES_PER_THREAD_FOR_GPU = 8
};

void rank_state_close(rank_state *state)
{
    whorl_extractor_free(state->args.extractor);
}

static void start_gpu_if_wanted(rank_state *state, size_t count)
{
    arguments *args = &state->args;
    const bool needed = args->device == WHORL_DEVICE_CUDA || args->gpus.count;
    const bool pays = args->device == WHORL_DEVICE_AUTO && !args->fast &&
                      count >= (size_t)args->threads * FILES_PER_THREAD_FOR_GPU;
    if (state->gpu_tried || !(needed || pays))
        return;
    state->gpu_tried = true;
    whorl_error error;
    if (needed && whorl_gpus_check(&args->gpus, &error) != WHORL_OK)
        transport_abandon(&error);
    if (whorl_extractor_create_on(&args->gpus, &args->extractor, &error) != WHORL_OK && needed)
        transport_abandon(&error);
}

/* Does every `step`th of the first `count` tasks. */
static void work(rank_state *state, const whorl_bytes *tasks, whorl_bytes *results, size_t count,
                 size_t step)
{
    start_gpu_if_wanted(state, (count + step - 1) / step);
    const arguments *args = &state->args;
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) num_threads(args->threads)
    for (size_t i = 0; i < count; i += step) {
        whorl_error cause;
        if (whorl_ingest_task(&tasks[i], args->extractor, &results[i], &cause) != WHORL_OK) {
#pragma omp critical
            failure = cause;
        }
    }
    if (failure.status != WHORL_OK)
        transport_abandon(&failure);
}

void tasks_deal(rank_state *state, const whorl_bytes *tasks, whorl_bytes *results, size_t count)
{
    const size_t ranks = (size_t)transport_size();
    for (size_t rank = 1; rank < ranks; rank++)
        for (size_t i = rank; i < count; i += ranks)
            transport_send((int)rank, &tasks[i]);
    work(state, tasks, results, count, ranks);
    for (size_t rank = 1; rank < ranks; rank++)
        for (size_t i = rank; i < count; i += ranks)
            results[i] = transport_receive((int)rank);
}

void tasks_serve(rank_state *state, size_t count)
{
    const size_t ranks = (size_t)transport_size();
    const size_t own = (count + ranks - 1 - (size_t)transport_rank()) / ranks;
    whorl_bytes *tasks = transport_allocate(2 * own, sizeof *tasks);
    whorl_bytes *results = tasks + own;
    for (size_t i = 0; i < own; i++)
        tasks[i] = transport_receive(ROOT_RANK);
    work(state, tasks, results, own, 1);
    for (size_t i = 0; i < own; i++) {
        transport_send(ROOT_RANK, &results[i]);
        whorl_bytes_free(&tasks[i]);
        whorl_bytes_free(&results[i]);
    }
    free(tasks);
}
