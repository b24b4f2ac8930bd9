#include "os/child.h"

#include <unistd.h>

#include "os/clock.h"

enum {
    PIPE_SIZE = 65536
};

whorl_status wh_child_run(const char *const *arguments, double deadline, size_t most,
                          wh_writer *output, wh_child_outcome *outcome, whorl_error *error)
{
    wh_child child;
    WH_TRY(wh_child_start(arguments, &child, error));
    while (!wh_is_past(deadline) && output->size <= most && !output->failed) {
        if (!wh_child_await_output(&child))
            continue;
        uint8_t part[PIPE_SIZE];
        const ssize_t size = read(fileno(child.output), part, sizeof part);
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
