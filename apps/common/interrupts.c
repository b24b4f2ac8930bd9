#include "common/interrupts.h"

#include "common/console.h"
#include "os/program/signals.h"

static bool show_progress(void *label, uint64_t done, uint64_t total)
{
    console_show_progress(label, done, total);
    return !wh_was_interrupted();
}

whorl_progress interruptible_progress(const char *label)
{
    return (whorl_progress){show_progress, (void *)label};
}
