/* Stopping long work cleanly on a signal. */
#ifndef COMMON_INTERRUPTS_H
#define COMMON_INTERRUPTS_H

#include "whorl/common.h"

/* After this, the first SIGINT or SIGTERM cancels the work and a second one ends the program. */
void catch_interrupts(void);
bool was_interrupted(void);
whorl_progress interruptible_progress(const char *label);

#endif
