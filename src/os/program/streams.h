/* Streams that ISO C cannot open. NULL or false is a failure, and errno says why. */
#ifndef WH_OS_PROGRAM_STREAMS_H
#define WH_OS_PROGRAM_STREAMS_H

#include <stdio.h>

#include "os/folder.h"

/* Opens a file for writing, from its start or its end. A new one is for its owner only. */
FILE *wh_open_private(const char *path, bool append);

/* A new private file in the temporary folder, under a random name. The caller removes it. */
FILE *wh_open_temporary(char path[WH_PATH_SIZE]);

/* What is written is in `*text` once wh_close_memory has been given the same arguments. The caller
 * frees it. */
FILE *wh_open_memory(char **text, size_t *size);
bool wh_close_memory(FILE *stream, char **text, size_t *size);

bool wh_flush_to_disk(FILE *stream);

#endif
