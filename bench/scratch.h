/* A folder for a benchmark to write in. */
#ifndef BENCH_SCRATCH_H
#define BENCH_SCRATCH_H

#include <ftw.h>
#include <limits.h>
#include <string.h>

#include "workload.h"

#define SCRATCH_NAME "/tmp/whorl-bench-XXXXXX"

enum {
    OPEN_FOLDERS = 8
};

static inline void make_scratch(char path[sizeof SCRATCH_NAME])
{
    memcpy(path, SCRATCH_NAME, sizeof SCRATCH_NAME);
    must(mkdtemp(path) ? WHORL_OK : WHORL_ERR_IO,
         &(whorl_error){.message = "cannot write in /tmp"});
}

static inline int remove_entry(const char *path, const struct stat *about, int kind,
                               struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static inline void remove_folder(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

#endif
