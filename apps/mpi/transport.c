#include "mpi/transport.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>

#include "cli/output/output.h"
#include "common/console.h"
#include "os/clock.h"

static const double EAGER_SECONDS = 0.002;
static const double NAP_SECONDS = 200e-6;

int transport_rank(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int transport_size(void)
{
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

void transport_abandon(const whorl_error *cause)
{
    char host[MPI_MAX_PROCESSOR_NAME];
    int length;
    MPI_Get_processor_name(host, &length);
    console_say("rank %d on %s: %s", transport_rank(), host, cause->message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    abort();
}

void *transport_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        transport_abandon(&(whorl_error){WHORL_ERR_MEMORY, "out of memory"});
    return memory;
}

static int as_count(size_t size)
{
    if (size > INT_MAX)
        transport_abandon(&(whorl_error){WHORL_ERR_LIMIT, "a message between ranks exceeds 2 GB"});
    return (int)size;
}

static bool sum(void *user, uint64_t *values, size_t count)
{
    (void)user;
    return MPI_Allreduce(MPI_IN_PLACE, values, as_count(count), MPI_UINT64_T, MPI_SUM,
                         MPI_COMM_WORLD) == MPI_SUCCESS;
}

static bool gather(void *user, const void *own, const uint64_t *sizes, void *all)
{
    (void)user;
    const int ranks = transport_size();
    int *counts = transport_allocate(2 * (size_t)ranks, sizeof *counts);
    int *offsets = counts + ranks;
    for (int i = 0; i < ranks; i++) {
        counts[i] = as_count(sizes[i]);
        offsets[i + 1] = as_count((size_t)offsets[i] + sizes[i]);
    }
    const int outcome = MPI_Allgatherv(own, counts[transport_rank()], MPI_BYTE, all, counts,
                                       offsets, MPI_BYTE, MPI_COMM_WORLD);
    free(counts);
    return outcome == MPI_SUCCESS;
}

whorl_cluster transport_cluster(void)
{
    return (whorl_cluster){
        .member = transport_rank(), .size = transport_size(), .sum = sum, .gather = gather};
}

/* MPI's own waiting spins. */
static void nap_if_late(double since)
{
    if (MPI_Wtime() - since > EAGER_SECONDS)
        wh_sleep(NAP_SECONDS);
}

void transport_broadcast(void *data, size_t size)
{
    MPI_Request request;
    MPI_Ibcast(data, as_count(size), MPI_BYTE, ROOT_RANK, MPI_COMM_WORLD, &request);
    const double since = MPI_Wtime();
    int done;
    while (MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), !done)
        nap_if_late(since);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void transport_send(int rank, const whorl_bytes *message)
{
    MPI_Send(message->data, as_count(message->size), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

whorl_bytes transport_receive(int rank)
{
    MPI_Status status;
    const double since = MPI_Wtime();
    int arrived, size;
    while (MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &arrived, &status), !arrived)
        nap_if_late(since);
    MPI_Get_count(&status, MPI_BYTE, &size);
    const whorl_bytes message = {transport_allocate((size_t)size, 1), (size_t)size};
    MPI_Recv(message.data, size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
}
