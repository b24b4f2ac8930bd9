/* Naming the files that a search writes, one for each probe, so that none replaces another. */
#ifndef CLI_OUTPUT_NAMES_H
#define CLI_OUTPUT_NAMES_H

#include "cli/output/output.h"
#include "os/folder.h"

typedef struct output_names {
    const char *target, *extension;
    bool is_folder, overwrite;
    json_t *taken; /* as its keys, the identities of the inputs and of the files so far */
    size_t count;
    char path[WH_PATH_SIZE]; /* the latest */
} output_names;

/* `target`, which the flag gave, is a file with that extension, which suits one probe only, or else
 * a folder. Call output_names_close even after a failure. */
whorl_status output_names_open(output_names *names, flag which, const char *target,
                               const char *extension, const whorl_file_list *files,
                               whorl_error *error);
void output_names_close(output_names *names);

/* Keeps them from replacing this file, which may be NULL. Zeroed, they do nothing. */
whorl_status output_names_spare(output_names *names, const char *path, whorl_error *error);

/* Once all the inputs are spared: refuses a single file that is not to be replaced, before any
 * search. Those of a folder are refused by output_names_next_path. */
whorl_status output_names_protect(output_names *names, bool overwrite, whorl_error *error);

/* Sets `path` for the probe of this name. Once the file is written, output_names_keep protects it.
 */
whorl_status output_names_next_path(output_names *names, const char *name, whorl_error *error);
whorl_status output_names_keep(output_names *names, const char *path, whorl_error *error);

#endif
