#include <mpi.h>

#include "common/failure.h"
#include "orders.h"
#include "output/output.h"
#include "post.h"
#include "program.h"
#include "roles.h"
#include "spool.h"

typedef struct leader {
    crew others; /* first, so that it leads back here */
    bool searching;
} leader;

static void give(order given)
{
    post_broadcast(&given, sizeof given);
}

static void order_opening(crew *self)
{
    ((leader *)self)->searching = true;
    give((order){.kind = ORDER_OPEN});
}

static whorl_status order_search(crew *self, const wanted *probes, size_t count, bool together,
                                 whorl_error *error)
{
    (void)self;
    give((order){.kind = together ? ORDER_SEARCH_TOGETHER : ORDER_SEARCH, .count = count});
    for (size_t i = 0; i < count; i++) {
        whorl_bytes encoded;
        TRY(whorl_template_encode(probes[i].features, &encoded, error));
        probe_header header = {probes[i].steering, probes[i].position, encoded.size};
        post_broadcast(&header, sizeof header);
        post_broadcast(encoded.data, encoded.size);
        whorl_bytes_free(&encoded);
    }
    return WHORL_OK;
}

static whorl_status run_errands(void *shop, const whorl_bytes *tasks, whorl_bytes *results,
                                size_t count, whorl_error *error)
{
    (void)error;
    give((order){.kind = ORDER_ERRANDS, .count = count});
    errands_deal(shop, tasks, results, count);
    return WHORL_OK;
}

int lead(workshop *shop, int all_threads, int argc, char **argv)
{
    leader self = {.others = {post_cluster(),
                              {.run = run_errands, .user = shop, .threads = all_threads},
                              shop->args.threads,
                              order_opening,
                              order_search}};
    whorl_error error;
    if (spool_hold(&error) != WHORL_OK)
        post_abandon(&error);
    const int status = run_program(argc, argv, &self.others);
    if (spool_release(&error) != WHORL_OK)
        post_abandon(&error);
    /* The others may be waiting in a search that this rank has left, and would hear no order. */
    if (self.searching && (status == EXIT_FAILED || status == EXIT_USAGE))
        MPI_Abort(MPI_COMM_WORLD, status);
    give((order){.kind = ORDER_STOP});
    return status;
}
