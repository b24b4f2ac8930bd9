#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "cli/parse.h"
#include "cli/program.h"
#include "mpi/affinity.h"
#include "mpi/roles.h"
#include "mpi/transport.h"

/* Ranks given different flags would make different cuts, and a wrong list. The hash is FNV-1a. */
static void check_same_request(int argc, char **argv)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (int i = 0; i < argc; i++) {
        const char *word = i == 0 ? whorl_version() : argv[i];
        for (size_t k = 0; k <= strlen(word); k++)
            hash = (hash ^ (uint8_t)word[k]) * 0x100000001b3;
    }
    uint64_t roots = hash;
    transport_broadcast(&roots, sizeof roots);
    if (hash != roots)
        transport_abandon(&(whorl_error){WHORL_ERR_ARGUMENT,
                                         "its command line or version is not that of rank 0"});
}

int main(int argc, char **argv)
{
    keep_freed_memory();

    /* If the words make no sense the root will say so, and send no message. */
    char **words = transport_allocate((size_t)argc, sizeof *words);
    memcpy(words, argv, (size_t)argc * sizeof *words);
    invocation call = {0};
    if (argc > 1)
        parse_command_line(words + 1, argc - 1, &call, &(whorl_error){0});

    choose_gpu(&call.args.gpus);
    int threading;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    check_same_request(argc, argv);

    rank_state state = {.args = call.args};
    const int own_threads = count_own_threads();
    state.args.threads = call.args.threads ? call.args.threads : own_threads;
    int all_threads;
    MPI_Allreduce(&state.args.threads, &all_threads, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

    const int status = transport_rank() == ROOT_RANK ? run_root(&state, all_threads, argc, argv)
                                                     : run_worker(&state);
    rank_state_close(&state);
    free(words);
    MPI_Finalize();
    return status;
}
