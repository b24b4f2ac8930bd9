/* Ctrl+C, Ctrl+Break and the closing of the console stand in for SIGINT and SIGTERM. */
#include "os/program/signals.h"

#include <stdatomic.h>
#include <windows.h>

static atomic_bool interrupted;

/* It runs on a thread of its own. After the other events the program is ended as soon as this
 * returns, or in a few seconds if it does not. */
static BOOL WINAPI note_interrupt(DWORD event)
{
    if (event == CTRL_LOGOFF_EVENT) /* only services get it, and for any user's */
        return TRUE;
    const bool again = atomic_exchange(&interrupted, true);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return !again;
}

void wh_catch_interrupts(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool wh_was_interrupted(void)
{
    return interrupted;
}

void wh_block_interrupts(void)
{
}

void wh_unblock_interrupts(void)
{
}

void wh_ignore_broken_pipes(void)
{
}
