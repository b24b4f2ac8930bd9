/* The files that commands write, and keeping them off the files that they read. */
#ifndef COMMON_PATHS_H
#define COMMON_PATHS_H

#include "whorl/common.h"

/* The same for every name of one file, links included; empty if there is no such file. */
typedef struct file_identity {
    char text[40];
} file_identity;

file_identity identify_file(const char *path);
bool is_same_file(const char *a, const char *b);
bool is_standard_output(const char *path);

/* Of what precedes the last slash. */
size_t folder_length(const char *path);

/* Refuses an output that is the input under any name. Either may be NULL. */
whorl_status check_not_input(const char *output_path, const char *input_path, whorl_error *error);

/* Refuses an output, which may be NULL, that whorl_check_overwrite would keep. */
whorl_status check_overwrite(const char *output_path, bool allowed, whorl_error *error);

/* Makes the folder and any missing above it, for their owner only. One that is there is fine. */
whorl_status make_folders(const char *path, whorl_error *error);

#endif
