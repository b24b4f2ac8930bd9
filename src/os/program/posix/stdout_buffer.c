/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for memfd_create. */
#define _GNU_SOURCE
#include "os/program/stdout_buffer.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

#define LAUNCHER_VARIABLE "PRTE_LAUNCHED"

enum {
    NAP_MILLISECONDS = 1
};

static struct {
    int held, launcher;
} buffer = {-1, -1};

static whorl_status fail_to(const char *action, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_IO, "cannot %s the results: %s", action, strerror(errno));
}

whorl_status wh_stdout_buffer_hold(whorl_error *error)
{
    if (!getenv(LAUNCHER_VARIABLE))
        return WHORL_OK;
    buffer.held = memfd_create("results", MFD_CLOEXEC);
    buffer.launcher = dup(STDOUT_FILENO);
    if (buffer.held < 0 || buffer.launcher < 0 || dup2(buffer.held, STDOUT_FILENO) < 0)
        return fail_to("hold", error);
    return WHORL_OK;
}

static void wait_until_messages_are_taken(void)
{
    struct stat stream;
    if (fstat(STDERR_FILENO, &stream) != 0 || !S_ISFIFO(stream.st_mode))
        return;
    /* With no events asked for, poll returns early only if the reader has gone. */
    struct pollfd messages = {.fd = STDERR_FILENO};
    int unread;
    while (ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0)
        if (poll(&messages, 1, NAP_MILLISECONDS) > 0)
            return;
}

whorl_status wh_stdout_buffer_release(whorl_error *error)
{
    if (buffer.held < 0)
        return WHORL_OK;
    if (fflush(stdout) != 0 || dup2(buffer.launcher, STDOUT_FILENO) < 0)
        return fail_to("hold", error);
    wait_until_messages_are_taken();

    char block[BUFSIZ];
    ssize_t size;
    for (off_t done = 0; (size = pread(buffer.held, block, sizeof block, done)) > 0; done += size)
        fwrite(block, 1, (size_t)size, stdout);
    return size == 0 && fflush(stdout) == 0 && !ferror(stdout) ? WHORL_OK : fail_to("write", error);
}
