/* Whole files: read, replaced atomically, or mapped. Errors name the path. */
#ifndef WH_OS_FILE_H
#define WH_OS_FILE_H

#include <stdio.h>

#include "whorl/common.h"

/* "PATH: cannot VERB: cause", from errno. */
whorl_status wh_fail_system(whorl_error *error, const char *path, const char *verb);

/* Reads a file, or a pipe, of at most `limit` bytes. */
whorl_status wh_file_read(const char *path, size_t limit, whorl_bytes *bytes, whorl_error *error);

typedef enum wh_file_care {
    WH_FILE_ORDINARY, /* a user's output: private, unless the file that it replaces was not */
    WH_FILE_PRIVATE,  /* readable by its owner only */
    WH_FILE_EVIDENCE, /* private, and on the disk before the call returns */
} wh_file_care;

typedef struct wh_span {
    const void *data;
    size_t size;
} wh_span;

/* Writes the parts, in order, so that `path` is never seen half written. */
whorl_status wh_file_write(const char *path, const wh_span *parts, size_t part_count,
                           wh_file_care care, whorl_error *error);

typedef struct wh_mapping {
    const void *data;
    size_t size;
    void *file; /* where the system needs it kept open */
} wh_mapping;

/* The bytes stay as they are if the file is then replaced or deleted. */
whorl_status wh_file_map(const char *path, wh_mapping *mapping, whorl_error *error);
void wh_file_unmap(wh_mapping *mapping);

/* Reads bytes as if they were a file, until fclose. NULL for lack of memory. */
FILE *wh_stream_of(wh_span bytes);

#endif
