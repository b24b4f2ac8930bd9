/* --stages DIR: a picture of each intermediate result, numbered in order. */
#ifndef CLI_STAGES_H
#define CLI_STAGES_H

#include "common/flags.h"

typedef struct stage_writer {
    const char *folder;
    const char *input_path;
    bool overwrite;
    int count;
    whorl_error failure; /* the first; the hook itself has no way to report one */
} stage_writer;

/* A hook that does nothing without --stages. `writer` must outlive it. */
whorl_stage_hook stages_begin(stage_writer *writer, const arguments *args);
whorl_status stages_end(const stage_writer *writer, whorl_error *error);

#endif
