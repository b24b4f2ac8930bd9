/* SIGINT, SIGTERM and SIGPIPE. */
#ifndef WH_OS_PROGRAM_SIGNALS_H
#define WH_OS_PROGRAM_SIGNALS_H

#include <stdbool.h>

/* From now on, the first SIGINT or SIGTERM only asks the program to stop. A second ends it. */
void wh_catch_interrupts(void);
bool wh_was_interrupted(void);

/* For the main thread. Threads that it starts between these two never get an interrupt. */
void wh_block_interrupts(void);
void wh_unblock_interrupts(void);

/* Writing to a closed connection then fails, and does not end the program. */
void wh_ignore_broken_pipes(void);

#endif
