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
#include "os/clock.h"
#include "os/file.h"

enum {
    READ_END,
    WRITE_END
};

enum {
    EXIT_NEVER_RAN = 127, /* by POSIX */
    PIPE_SIZE = 65536,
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
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    wh_child_outcome outcome = {.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0,
                                .never_ran =
                                    WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NEVER_RAN};
    if (read(child->complaints, outcome.complaint, sizeof outcome.complaint - 1) < 0)
        outcome.complaint[0] = '\0';
    close(child->complaints);
    *child = (wh_child){0};
    return outcome;
}

void wh_child_stop(wh_child *child)
{
    if (!child->id)
        return;
    kill(child->id, SIGKILL);
    wh_child_wait(child);
}

whorl_status wh_child_run(const char *const *arguments, double deadline, size_t most,
                          wh_writer *output, wh_child_outcome *outcome, whorl_error *error)
{
    wh_child child;
    WH_TRY(wh_child_start(arguments, &child, error));
    struct pollfd source = {.fd = fileno(child.output), .events = POLLIN};
    while (!wh_is_past(deadline) && output->size <= most && !output->failed) {
        if (poll(&source, 1, POLL_MILLISECONDS) <= 0)
            continue;
        uint8_t part[PIPE_SIZE];
        const ssize_t size = read(source.fd, part, sizeof part);
        if (size <= 0) {
            *outcome = wh_child_wait(&child);
            return WHORL_OK;
        }
        wh_write_bytes(output, part, (size_t)size);
    }
    wh_child_stop(&child);
    if (output->failed)
        return wh_fail_memory(error);
    return wh_fail(error, WHORL_ERR_LIMIT, "%s was stopped, as it %s", arguments[0],
                   output->size > most ? "wrote too much" : "took too long");
}
