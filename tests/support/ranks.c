#include "support/ranks.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

typedef struct meeting {
    pthread_barrier_t barrier;
    const void *offers[MAX_RANKS];
    rank_task *task;
    void *user;
} meeting;

typedef struct rank {
    meeting *all;
    whorl_cluster cluster;
    pthread_t thread;
    whorl_status status;
} rank;

static bool sum(void *user, uint64_t *values, size_t count)
{
    const rank *self = user;
    uint64_t *own = memcpy(malloc(count * sizeof *own), values, count * sizeof *own);
    self->all->offers[self->cluster.member] = own;
    pthread_barrier_wait(&self->all->barrier);
    memset(values, 0, count * sizeof *values);
    for (int other = 0; other < self->cluster.size; other++)
        for (size_t i = 0; i < count; i++)
            values[i] += ((const uint64_t *)self->all->offers[other])[i];
    pthread_barrier_wait(&self->all->barrier);
    free(own);
    return true;
}

static bool gather(void *user, const void *own, const uint64_t *sizes, void *all)
{
    const rank *self = user;
    self->all->offers[self->cluster.member] = own;
    pthread_barrier_wait(&self->all->barrier);
    uint8_t *next = all;
    for (int other = 0; other < self->cluster.size; next += sizes[other++])
        if (sizes[other] > 0)
            memcpy(next, self->all->offers[other], sizes[other]);
    pthread_barrier_wait(&self->all->barrier);
    return true;
}

static void *take_part(void *argument)
{
    rank *self = argument;
    self->status = self->all->task(&self->cluster, self->all->user);
    return NULL;
}

whorl_status run_ranks(int size, rank_task *task, void *user)
{
    meeting all = {.task = task, .user = user};
    rank ranks[MAX_RANKS];
    pthread_barrier_init(&all.barrier, NULL, (unsigned)size);
    for (int i = 0; i < size; i++) {
        ranks[i] =
            (rank){.all = &all,
                   .cluster = {
                       .member = i, .size = size, .sum = sum, .gather = gather, .user = &ranks[i]}};
        assert_int_equal(pthread_create(&ranks[i].thread, NULL, take_part, &ranks[i]), 0);
    }
    whorl_status status = WHORL_OK;
    for (int i = 0; i < size; i++) {
        pthread_join(ranks[i].thread, NULL);
        if (status == WHORL_OK)
            status = ranks[i].status;
    }
    pthread_barrier_destroy(&all.barrier);
    return status;
}
