/* From files to templates: read and extracted on all cores, a batch at a time. */
#ifndef CLI_PROBE_BATCH_H
#define CLI_PROBE_BATCH_H

#include "cli/input/notes.h"
#include "os/folder.h"

/* One print of a file, or a file that could not be read. */
typedef struct probe {
    const whorl_file *file;
    const char *name;         /* follows --id and --id-from */
    char label[WH_PATH_SIZE]; /* the name and, if its file has several prints, "#NUMBER" */
    whorl_probe_input input;  /* without features if it was refused */
    whorl_error failure;
    struct loaded_file *loaded;
} probe;

typedef struct batch_job {
    /* The probes come in order, and last for the call. It must put what it shows of each between
     * probe_tell_notes and probe_tell_outcome. A failure ends the whole run. */
    whorl_status (*work)(void *user, probe *const *batch, size_t count, whorl_error *error);
    void *user;
    const char *label; /* of the progress bar */
    markup_use use;
    bool keep_files; /* otherwise a probe has no image or markup left, since images are large */
    bool one_batch;
} batch_job;

/* The files that the operands from `first` on stand for. Fails if there is none. */
whorl_status probes_list(const arguments *args, size_t first, whorl_file_list **files,
                         whorl_error *error);

/* Does the job for each print of each file, or for the one that --print chooses. */
whorl_status probes_run(const whorl_file_list *files, batch_job job, const arguments *args,
                        output *out, whorl_error *error);

/* The outcome is its `failure`. */
void probe_tell_notes(const probe *each);
void probe_tell_outcome(const probe *each);

/* Its file's bytes, if the job keeps files. */
const whorl_bytes *probe_content(const probe *each);

#endif
