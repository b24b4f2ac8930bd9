#include "mpi/affinity.h"

#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/failure.h"
#include "mpi/transport.h"
#include "os/program/process.h"

#define VISIBLE_GPUS "CUDA_VISIBLE_DEVICES"

/* Open MPI's comes first, since mpirun within a Slurm job passes on Slurm's. */
static const char *const LOCAL_RANK_VARIABLES[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                                   "SLURM_LOCALID"};

static size_t local_rank(void)
{
    for (size_t i = 0; i < COUNT_OF(LOCAL_RANK_VARIABLES); i++) {
        const char *text = getenv(LOCAL_RANK_VARIABLES[i]);
        if (text)
            return strtoul(text, NULL, 10);
    }
    return 0;
}

static size_t count_visible(const char *list)
{
    if (!list)
        return wh_installed_gpus();
    size_t count = 1;
    for (const char *at = list; *at; at++)
        count += *at == ',';
    return count;
}

static void show_only(const char *list, size_t number)
{
    char gpu[128];
    if (list) {
        for (size_t skipped = 0; skipped < number; skipped++)
            list += strcspn(list, ",") + 1;
        snprintf(gpu, sizeof gpu, "%.*s", (int)strcspn(list, ","), list);
    } else {
        snprintf(gpu, sizeof gpu, "%zu", number);
    }
    wh_set_variable(VISIBLE_GPUS, gpu);
}

void choose_gpu(whorl_gpus *named)
{
    const char *list = getenv(VISIBLE_GPUS);
    const size_t count = count_visible(list);
    if (named->count) {
        const uint8_t number = named->numbers[local_rank() % named->count];
        /* One that is not there keeps its number, for the error. */
        *named = (whorl_gpus){1, {number < count ? 0 : number}};
        if (number < count)
            show_only(list, number);
    } else if (count) {
        show_only(list, local_rank() % count);
    }
}

/* A launcher may bind each rank to a core, to a socket or not at all. Ranks with the same cores
 * divide them. */
int count_own_threads(void)
{
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    int rank, size;
    MPI_Comm_rank(host, &rank);
    MPI_Comm_size(host, &size);
    const wh_core_set own = wh_own_cores();
    wh_core_set *all = transport_allocate((size_t)size, sizeof *all);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, host);
    MPI_Comm_free(&host);

    int sharers = 1, before = 0;
    for (int i = 0; i < size; i++) {
        const bool shares = i != rank && memcmp(&all[i], &own, sizeof own) == 0;
        sharers += shares;
        before += shares && i < rank;
    }
    free(all);
    const int cores = omp_get_max_threads();
    if (getenv("OMP_NUM_THREADS"))
        return cores;
    const int part = cores / sharers + (before < cores % sharers);
    return part > 0 ? part : 1;
}
