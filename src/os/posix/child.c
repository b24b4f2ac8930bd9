/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for pipe2. */
#define _GNU_SOURCE
#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "os/file.h"

enum {
    READ_END,
    WRITE_END
};

enum {
    EXIT_NEVER_RAN = 127, /* by POSIX */
    POLL_MILLISECONDS = 1000,
};

/* Returns an errno value. */
static int spawn(const char *const *arguments, int output, int complaints, pid_t *id)
{
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault)
        return fault;
    fault = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!fault)
        fault = posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    if (!fault)
        fault = posix_spawnp(id, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static void close_if_open(int file)
{
    if (file >= 0)
        close(file);
}

whorl_status wh_child_start(const char *const *arguments, wh_child *child, whorl_error *error)
{
    *child = (wh_child){0};
    int output[2] = {-1, -1};
    int complaints[2] = {-1, -1};
    /* Complaints are read only at the end. Those that overflow their pipe are dropped, where a
     * blocking pipe would stall both programs. */
    const bool piped =
        pipe2(output, O_CLOEXEC) == 0 && pipe2(complaints, O_CLOEXEC | O_NONBLOCK) == 0;
    FILE *stream = piped ? fdopen(output[READ_END], "rb") : NULL;
    pid_t id = 0;
    const int fault =
        stream ? spawn(arguments, output[WRITE_END], complaints[WRITE_END], &id) : errno;
    close_if_open(output[WRITE_END]);
    close_if_open(complaints[WRITE_END]);
    if (stream && !fault) {
        *child = (wh_child){id, stream, complaints[READ_END]};
        return WHORL_OK;
    }
    if (stream)
        fclose(stream);
    else
        close_if_open(output[READ_END]);
    close_if_open(complaints[READ_END]);
    errno = fault;
    return wh_fail_system(error, arguments[0], "run");
}

wh_child_outcome wh_child_wait(wh_child *child)
{
    fclose(child->output);
    /* Stays a success in a program that ignores SIGCHLD, and so cannot learn the status. */
    int status = 0;
    while (waitpid((pid_t)child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    wh_child_outcome outcome = {.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0,
                                .never_ran =
                                    WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NEVER_RAN};
    if (read((int)child->complaints, outcome.complaint, sizeof outcome.complaint - 1) < 0)
        outcome.complaint[0] = '\0';
    close((int)child->complaints);
    *child = (wh_child){0};
    return outcome;
}

void wh_child_stop(wh_child *child)
{
    if (!child->id)
        return;
    kill((pid_t)child->id, SIGKILL);
    wh_child_wait(child);
}

bool wh_child_await_output(const wh_child *child)
{
    struct pollfd source = {.fd = fileno(child->output), .events = POLLIN};
    return poll(&source, 1, POLL_MILLISECONDS) > 0;
}
