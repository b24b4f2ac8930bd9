#include "common/interrupts.h"

#include <signal.h>

#include "common/console.h"

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

void catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool was_interrupted(void)
{
    return interrupted;
}

static bool show_progress(void *label, uint64_t done, uint64_t total)
{
    console_show_progress(label, done, total);
    return !interrupted;
}

whorl_progress interruptible_progress(const char *label)
{
    return (whorl_progress){show_progress, (void *)label};
}
