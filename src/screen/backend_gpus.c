/* Several GPUs as one backend. Each screens a run of the prints, with about as many minutiae. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "os/thread.h"
#include "screen/backend.h"

typedef struct member {
    wh_backend backend;
    size_t first_print;
} member;

typedef struct gpus_state {
    int count;
    member members[WHORL_MAX_GPUS];
} gpus_state;

/* One member's part of a pass. */
typedef struct pass {
    const member *on;
    wh_screening *screenings;
    size_t count;
    int threads;
    whorl_error outcome;
} pass;

static void *run_pass(void *argument)
{
    pass *own = argument;
    const wh_backend *backend = &own->on->backend;
    own->outcome.status =
        backend->screen(backend->state, own->screenings, own->count, own->threads, &own->outcome);
    return NULL;
}

static whorl_status screen_on_gpus(const void *state, const wh_screening *screenings, size_t count,
                                   int threads, whorl_error *error)
{
    const gpus_state *gpus = state;
    wh_screening *shifted = calloc((size_t)gpus->count * count + 1, sizeof *shifted);
    if (!shifted)
        return wh_fail_memory(error);
    pass passes[WHORL_MAX_GPUS];
    wh_thread helpers[WHORL_MAX_GPUS];
    bool started[WHORL_MAX_GPUS];
    for (int i = 0; i < gpus->count; i++) {
        passes[i] = (pass){&gpus->members[i], shifted + (size_t)i * count, count,
                           .threads = wh_max(wh_thread_count(threads) / gpus->count, 1)};
        for (size_t k = 0; k < count; k++) {
            passes[i].screenings[k] = screenings[k];
            passes[i].screenings[k].scores += gpus->members[i].first_print;
        }
        started[i] = i + 1 < gpus->count && wh_thread_start(&helpers[i], run_pass, &passes[i]);
        if (!started[i])
            run_pass(&passes[i]);
    }
    whorl_status status = WHORL_OK;
    for (int i = 0; i < gpus->count; i++) {
        if (started[i])
            wh_thread_join(helpers[i]);
        status = status == WHORL_OK ? wh_error_propagate(&passes[i].outcome, error) : status;
    }
    free(shifted);
    return status;
}

static void close_gpus(void *state)
{
    gpus_state *gpus = state;
    for (int i = 0; i < gpus->count; i++)
        gpus->members[i].backend.close(gpus->members[i].backend.state);
    free(gpus);
}

/* The prints that no GPU has taken yet. */
typedef struct untaken {
    const wh_sketches *part, *end;
    size_t print; /* in that part */
    size_t prints_taken;
    uint64_t minutiae;
} untaken;

/* Takes a share of them as parts, and returns how many. */
static size_t take_share(untaken *left, int sharers, wh_sketches *taken)
{
    const uint64_t for_others = left->minutiae - left->minutiae / (uint64_t)sharers;
    size_t count = 0;
    while (left->part < left->end && left->minutiae > for_others) {
        const wh_sketches *part = left->part;
        const size_t from = left->print;
        for (; left->print < part->print_count && left->minutiae > for_others; left->print++)
            left->minutiae -= part->first[left->print + 1] - part->first[left->print];
        taken[count++] = wh_sketches_slice(*part, from, left->print - from);
        left->prints_taken += left->print - from;
        if (left->print == part->print_count) {
            left->part++;
            left->print = 0;
        }
    }
    return count;
}

static void describe(gpus_state *gpus, wh_backend *backend)
{
    *backend = (wh_backend){.state = gpus,
                            .screen = screen_on_gpus,
                            .close = close_gpus,
                            .allocate = gpus->members[0].backend.allocate,
                            .release = gpus->members[0].backend.release};
    for (int i = 0; i < gpus->count; i++) {
        const wh_backend *own = &gpus->members[i].backend;
        const size_t used = strlen(backend->name);
        if (snprintf(backend->name + used, sizeof backend->name - used, "%s%s", i ? ", " : "",
                     own->name) < 0)
            backend->name[used] = '\0';
        backend->device_bytes += own->device_bytes;
        backend->streamed_bytes += own->streamed_bytes;
        backend->staged_bytes += own->staged_bytes;
    }
}

whorl_status wh_backend_open_gpus(const wh_gpu_list *gpus, const wh_sketches *parts,
                                  size_t part_count, const size_t *memory, wh_backend *backend,
                                  whorl_error *error)
{
    untaken left = {.part = parts, .end = parts + part_count};
    for (const wh_sketches *part = parts; part < left.end; part++)
        left.minutiae += part->first[part->print_count] - part->first[0];
    gpus_state *opened = calloc(1, sizeof *opened);
    wh_sketches *share = calloc(part_count + 1, sizeof *share);
    whorl_status status = opened && share ? WHORL_OK : wh_fail_memory(error);
    for (int i = 0; i < gpus->count && status == WHORL_OK; i++) {
        opened->members[i].first_print = left.prints_taken;
        const size_t count = take_share(&left, gpus->count - i, share);
        status = wh_backend_open_cuda(gpus->items[i], share, count, memory[i],
                                      &opened->members[i].backend, error);
        opened->count += status == WHORL_OK;
    }
    free(share);
    if (status == WHORL_OK)
        describe(opened, backend);
    else if (opened)
        close_gpus(opened);
    return status;
}
