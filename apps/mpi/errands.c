#include "errands.h"

#include <stdlib.h>

#include "post.h"

enum {
    /* The network takes twice as long over these on the CPU as the card takes to start. */
    FILES_PER_THREAD_FOR_CARD = 8
};

void workshop_close(workshop *shop)
{
    whorl_extractor_free(shop->args.extractor);
}

static void start_card_if_wanted(workshop *shop, size_t count)
{
    arguments *args = &shop->args;
    const bool needed = args->device == WHORL_DEVICE_CUDA;
    const bool pays = args->device == WHORL_DEVICE_AUTO && !args->fast &&
                      count >= (size_t)args->threads * FILES_PER_THREAD_FOR_CARD;
    if (shop->card_tried || !(needed || pays))
        return;
    shop->card_tried = true;
    whorl_error error;
    if (needed && whorl_device_check(args->device, &error) != WHORL_OK)
        post_abandon(&error);
    if (whorl_extractor_create(&args->extractor, &error) != WHORL_OK && needed)
        post_abandon(&error);
}

/* Does every `step`th of the first `count` tasks. */
static void work(workshop *shop, const whorl_bytes *tasks, whorl_bytes *results, size_t count,
                 size_t step)
{
    start_card_if_wanted(shop, (count + step - 1) / step);
    const arguments *args = &shop->args;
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
        post_abandon(&failure);
}

void errands_deal(workshop *shop, const whorl_bytes *tasks, whorl_bytes *results, size_t count)
{
    const size_t ranks = (size_t)post_size();
    for (size_t rank = 1; rank < ranks; rank++)
        for (size_t i = rank; i < count; i += ranks)
            post_send((int)rank, &tasks[i]);
    work(shop, tasks, results, count, ranks);
    for (size_t rank = 1; rank < ranks; rank++)
        for (size_t i = rank; i < count; i += ranks)
            results[i] = post_receive((int)rank);
}

void errands_serve(workshop *shop, size_t count)
{
    const size_t ranks = (size_t)post_size();
    const size_t own = (count + ranks - 1 - (size_t)post_rank()) / ranks;
    whorl_bytes *tasks = post_allocate(2 * own, sizeof *tasks);
    whorl_bytes *results = tasks + own;
    for (size_t i = 0; i < own; i++)
        tasks[i] = post_receive(LEADER);
    work(shop, tasks, results, own, 1);
    for (size_t i = 0; i < own; i++) {
        post_send(LEADER, &results[i]);
        whorl_bytes_free(&tasks[i]);
        whorl_bytes_free(&results[i]);
    }
    free(tasks);
}
