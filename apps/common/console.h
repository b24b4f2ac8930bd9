/* Standard error: messages and the progress bar. While there is a bar, for one thread at a time. */
#ifndef COMMON_CONSOLE_H
#define COMMON_CONSOLE_H

#include "common/failure.h"

/* One line, "whorl: ...", with control characters made harmless. */
PRINTF_LIKE(1) void console_say(const char *format, ...);

/* Says that this file's resolution had to be assumed, the first time only. */
void console_note_assumed_ppi(const char *path);

/* Draws a bar if standard error is a terminal and the work is not over in a blink. */
void console_show_progress(const char *label, uint64_t done, uint64_t total);

/* The same, for the library to call. `label` must outlive it. */
whorl_progress console_progress(const char *label);

/* That too, and it cancels the work once wh_catch_interrupts has caught a signal. */
whorl_progress interruptible_progress(const char *label);

/* Takes the bar away. Messages and results do that by themselves. */
void console_clear(void);

#endif
