#include "base/collective.h"

#include <stdlib.h>

static whorl_status fail_transport(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_IO, "contact with the rest of the cluster was lost");
}

whorl_status wh_fail_garbled(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED,
                   "a message within the cluster is garbled; do all run the same build?");
}

whorl_status wh_cluster_check(const whorl_cluster *cluster, whorl_error *error)
{
    if (cluster && (cluster->member < 0 || cluster->member >= cluster->size || !cluster->sum ||
                    !cluster->gather))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a cluster needs both operations, and a member's number below its size");
    return WHORL_OK;
}

whorl_status wh_allreduce_sum(const whorl_cluster *cluster, uint64_t *values, size_t count,
                              whorl_error *error)
{
    return !cluster || cluster->sum(cluster->user, values, count) ? WHORL_OK
                                                                  : fail_transport(error);
}

whorl_status wh_allreduce_count(const whorl_cluster *cluster, size_t *count, whorl_error *error)
{
    uint64_t total = *count;
    WH_TRY(wh_allreduce_sum(cluster, &total, 1, error));
    *count = (size_t)total;
    return WHORL_OK;
}

static whorl_status exchange(const whorl_cluster *cluster, const whorl_bytes *own, uint64_t *sizes,
                             whorl_bytes *all, whorl_error *error)
{
    sizes[cluster->member] = own->size;
    WH_TRY(wh_allreduce_sum(cluster, sizes, (size_t)cluster->size, error));
    for (int i = 0; i < cluster->size; i++)
        all->size += sizes[i];
    all->data = malloc(all->size + 1);
    if (!all->data)
        return wh_fail_memory(error);
    return cluster->gather(cluster->user, own->data, sizes, all->data) ? WHORL_OK
                                                                       : fail_transport(error);
}

whorl_status wh_allgather(const whorl_cluster *cluster, wh_writer *own, whorl_bytes *all,
                          whorl_error *error)
{
    *all = (whorl_bytes){0};
    if (!cluster)
        return wh_writer_finish(own, all, error);
    whorl_bytes written;
    WH_TRY(wh_writer_finish(own, &written, error));
    uint64_t *sizes = calloc((size_t)cluster->size, sizeof *sizes);
    const whorl_status status =
        sizes ? exchange(cluster, &written, sizes, all, error) : wh_fail_memory(error);
    free(sizes);
    whorl_bytes_free(&written);
    if (status != WHORL_OK)
        whorl_bytes_free(all);
    return status;
}
