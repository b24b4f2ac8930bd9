/* From files to templates: read and extracted on all cores, and handed over in order. */
#ifndef CLI_PROBES_H
#define CLI_PROBES_H

#include "output.h"

/* Valid during the visit only. */
typedef struct probe {
    const whorl_file *file;
    const char *name;               /* follows --id and --id-from */
    size_t number;                  /* of the print within its file, from 1 */
    const whorl_template *features; /* NULL if it was refused, which has been reported */
    const whorl_image *image;       /* NULL unless there is one and --picture needs it */
    /* The templates that are loaded and still to be visited, from this one on. */
    const whorl_template *const *waiting;
    size_t waiting_count;
} probe;

/* A failure ends the whole run. */
typedef struct probe_visitor {
    whorl_status (*visit)(void *user, const probe *each, whorl_error *error);
    void *user;
} probe_visitor;

/* The files that the operands from `first` on stand for. Fails if there is none. */
whorl_status probes_list(const arguments *args, size_t first, whorl_file_list **files,
                         whorl_error *error);

/* Visits each print of each file, following the exhibit's flags, --ppi, --latent and --threads.
 * Shows progress under `label`, and tells `out` each one's outcome. */
whorl_status probes_visit(const whorl_file_list *files, const char *label, probe_visitor visitor,
                          const arguments *args, output *out, whorl_error *error);

/* What --orientation, --rotation and --mirrored yes ask for. */
whorl_probe_options probe_options(const arguments *args);

/* Makes a template ready for comparing, following those and --mirrored maybe. Call query_release
 * even after a failure. */
whorl_status query_prepare(const whorl_template *features, const arguments *args,
                           whorl_query *query, whorl_error *error);
void query_release(whorl_query *query);

#endif
