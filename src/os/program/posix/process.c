/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for sched_getaffinity.
 */
#define _GNU_SOURCE
#include "os/program/process.h"

#include <glob.h>
#include <libgen.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-non-const-parameter): Windows changes them. */
bool wh_program_start(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    return true;
}

bool wh_expand_wildcards(const char *const **paths, size_t *count)
{
    (void)paths, (void)count;
    return true;
}
/* NOLINTEND(readability-non-const-parameter) */

bool wh_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

void wh_set_variable(const char *name, const char *value)
{
    setenv(name, value, 1);
}

void wh_allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

bool wh_has_program_beside(const char *name)
{
    char own[WH_PATH_SIZE], other[WH_PATH_SIZE];
    return realpath("/proc/self/exe", own) &&
           snprintf(other, sizeof other, "%s/%s", dirname(own), name) < WH_PATH_SIZE &&
           access(other, X_OK) == 0;
}

bool wh_secret_bytes(void *bytes, size_t size)
{
    return getentropy(bytes, size) == 0;
}

wh_core_set wh_own_cores(void)
{
    wh_core_set own = {{0}};
    sched_getaffinity(0, sizeof own, (cpu_set_t *)&own);
    return own;
}

size_t wh_installed_gpus(void)
{
    glob_t gpus;
    if (glob("/dev/nvidia[0-9]*", 0, NULL, &gpus) != 0)
        return 0;
    const size_t count = gpus.gl_pathc;
    globfree(&gpus);
    return count;
}
