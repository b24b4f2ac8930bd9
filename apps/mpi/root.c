#include <mpi.h>

#include "cli/output/output.h"
#include "cli/program.h"
#include "common/failure.h"
#include "mpi/protocol.h"
#include "mpi/roles.h"
#include "mpi/transport.h"
#include "os/program/stdout_buffer.h"

typedef struct root {
    mpi_ranks others; /* first, so that it leads back here */
    bool searching;
} root;

static void announce(message next)
{
    transport_broadcast(&next, sizeof next);
}

static void announce_opening(mpi_ranks *self)
{
    ((root *)self)->searching = true;
    announce((message){.kind = MESSAGE_OPEN});
}

static whorl_status announce_search(const whorl_probe_input *const *probes, size_t count,
                                    bool together, whorl_error *error)
{
    announce(
        (message){.kind = together ? MESSAGE_SEARCH_TOGETHER : MESSAGE_SEARCH, .count = count});
    for (size_t i = 0; i < count; i++) {
        whorl_bytes encoded;
        TRY(whorl_template_encode(probes[i]->features, &encoded, error));
        probe_header header = {probes[i]->steering, probes[i]->position, encoded.size};
        transport_broadcast(&header, sizeof header);
        transport_broadcast(encoded.data, encoded.size);
        whorl_bytes_free(&encoded);
    }
    return WHORL_OK;
}

static whorl_status run_tasks(void *state, const whorl_bytes *tasks, whorl_bytes *results,
                              size_t count, whorl_error *error)
{
    (void)error;
    announce((message){.kind = MESSAGE_TASKS, .count = count});
    tasks_deal(state, tasks, results, count);
    return WHORL_OK;
}

int run_root(rank_state *state, int all_threads, int argc, char **argv)
{
    root self = {.others = {transport_cluster(),
                            {.run = run_tasks, .user = state, .threads = all_threads},
                            state->args.threads,
                            state->args.gpus,
                            announce_opening,
                            announce_search}};
    whorl_error error;
    if (wh_stdout_buffer_hold(&error) != WHORL_OK)
        transport_abandon(&error);
    const int status = run_program(argc, argv, &self.others);
    if (wh_stdout_buffer_release(&error) != WHORL_OK)
        transport_abandon(&error);
    /* The others may be waiting in a search that this rank has left, and would hear no message. */
    if (self.searching && (status == EXIT_FAILED || status == EXIT_USAGE))
        MPI_Abort(MPI_COMM_WORLD, status);
    announce((message){.kind = MESSAGE_STOP});
    return status;
}
