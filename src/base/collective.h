/* Collective operations. A NULL cluster is one process alone. */
#ifndef WH_BASE_COLLECTIVE_H
#define WH_BASE_COLLECTIVE_H

#include "base/writer.h"
#include "whorl/cluster.h"

whorl_status wh_cluster_check(const whorl_cluster *cluster, whorl_error *error);

whorl_status wh_allreduce_sum(const whorl_cluster *cluster, uint64_t *values, size_t count,
                              whorl_error *error);
whorl_status wh_allreduce_count(const whorl_cluster *cluster, size_t *count, whorl_error *error);

/* What every rank has written, in their order, for the caller to free. `own` is emptied. */
whorl_status wh_allgather(const whorl_cluster *cluster, wh_writer *own, whorl_bytes *all,
                          whorl_error *error);

whorl_status wh_fail_garbled(whorl_error *error);

#endif
