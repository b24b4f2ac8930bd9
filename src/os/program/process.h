/* This process's surroundings and limits. */
#ifndef WH_OS_PROGRAM_PROCESS_H
#define WH_OS_PROGRAM_PROCESS_H

#include <stdio.h>

#include "os/folder.h"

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
