#include "os/program/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t interrupted;
static sigset_t usual_mask;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

void wh_catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool wh_was_interrupted(void)
{
    return interrupted;
}

void wh_block_interrupts(void)
{
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stopping, &usual_mask);
}

void wh_unblock_interrupts(void)
{
    pthread_sigmask(SIG_SETMASK, &usual_mask, NULL);
}

void wh_ignore_broken_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}
