/* Stopping long work cleanly on a signal. */
#ifndef COMMON_INTERRUPTS_H
#define COMMON_INTERRUPTS_H

#include "os/program/signals.h"
#include "whorl/common.h"

/* Shows progress, and cancels the work after wh_catch_interrupts has caught a signal. */
whorl_progress interruptible_progress(const char *label);

#endif
