/* This process's surroundings and limits. */
#ifndef WH_OS_PROGRAM_PROCESS_H
#define WH_OS_PROGRAM_PROCESS_H

#include <stdio.h>

#include "os/folder.h"

/* The first call of main. On Windows it puts the arguments, the console and the standard streams
 * in UTF-8, with no change to line ends. False for lack of memory. */
bool wh_program_start(int *count, char ***arguments);

/* Where the shell does not, replaces each path that has * or ? by those that it matches, if there
 * are any. The new list lasts as long as the program. False for lack of memory. */
bool wh_expand_wildcards(const char *const **paths, size_t *count);

bool wh_is_terminal(FILE *stream);

void wh_set_variable(const char *name, const char *value);

/* Raises the limit on open files as far as it may. */
void wh_allow_many_files(void);

/* Whether a program of this name lies in the folder of the one that is running. */
bool wh_has_program_beside(const char *name);

/* Up to 256 bytes that are fit for a secret. After a failure errno says why. */
bool wh_secret_bytes(void *bytes, size_t size);

/* The cores that it may run on. Equal sets have equal bytes. */
typedef struct wh_core_set {
    uint64_t bits[16];
} wh_core_set;

wh_core_set wh_own_cores(void);

/* Without asking CUDA, which would start it and fix which GPUs are visible. */
size_t wh_installed_gpus(void);

#endif
