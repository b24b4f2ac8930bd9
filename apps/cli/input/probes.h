/* From files to templates: read and extracted on all cores, and handed over in order. */
#ifndef CLI_PROBES_H
#define CLI_PROBES_H

#include <limits.h>

#include "cli/input/followed.h"

typedef struct waiting_probe {
    const whorl_template *features;
    const whorl_steering *steering;
    const whorl_sha256 *sha256;
    size_t number;
} waiting_probe;

/* Valid during the visit only. */
typedef struct probe {
    const whorl_file *file;
    const char *name;               /* follows --id and --id-from */
    char label[PATH_MAX];           /* the name and, if its file has several prints, "#NUMBER" */
    size_t number;                  /* of the print within its file, from 1 */
    const whorl_template *features; /* NULL if it was refused, which has been reported */
    const whorl_image *image;       /* NULL unless there is one and --picture needs it */
    const exhibit *examined;        /* NULL unless --picture or --report needs it */
    const whorl_steering *steering;
    const whorl_sha256 *sha256; /* of the file */
    /* The templates that are loaded and still to be visited, from this one on. */
    const waiting_probe *waiting;
    size_t waiting_count;
} probe;

/* A failure ends the whole run. */
typedef struct probe_visitor {
    whorl_status (*visit)(void *user, const probe *each, whorl_error *error);
    void *user;
    markup_use use;
} probe_visitor;

/* The files that the operands from `first` on stand for. Fails if there is none. */
whorl_status probes_list(const arguments *args, size_t first, whorl_file_list **files,
                         whorl_error *error);

/* The text of the field that --id-from names, or nothing if it names none. */
whorl_status read_id_field(const whorl_input *input, const arguments *args, strbuf *text,
                           whorl_error *error);

/* Follows --id and --id-from. `field` is from read_id_field. */
const char *probe_name(const whorl_file *file, const strbuf *field, const arguments *args);

/* Visits each print of each file, following the exhibit's flags, --ppi, --latent and --threads.
 * Shows progress under `label`, and tells `out` each one's outcome. */
whorl_status probes_visit(const whorl_file_list *files, const char *label, probe_visitor visitor,
                          const arguments *args, output *out, whorl_error *error);

#endif
