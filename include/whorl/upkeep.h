/* Looking after a gallery. Each of these works while other programs use it. */
#ifndef WHORL_UPKEEP_H
#define WHORL_UPKEEP_H

#include "whorl/extract.h"
#include "whorl/gallery.h"

WHORL_BEGIN

/* Something is wrong with one thing, and the work goes on. It is valid during the call. */
typedef struct whorl_fault {
    /* "database", "person", "record", "case", "latent", "decision", "source", "stray", "index" or
     * "log" */
    const char *kind;
    const char *subject; /* an id or a path */
    whorl_error cause;   /* its message names the subject too */
} whorl_fault;

typedef struct whorl_upkeep_options {
    int threads; /* 0 uses every core */
    whorl_progress progress;
    void (*report)(void *user, const whorl_fault *fault); /* if set; on the calling thread */
    void *user;
    WHORL_SPARE;
} whorl_upkeep_options;

/* What was checked, copied or renewed. */
typedef struct whorl_upkeep_totals {
    uint64_t people, records, prints, source_files;
    uint64_t faults;
    WHORL_SPARE;
} whorl_upkeep_totals;

/* Verifies the database, every checksum, source file, part of the index and entry of the log, and
 * looks for stray files. It mends nothing. Damage is counted in `totals` and does not fail the
 * call. */
whorl_status whorl_gallery_check(whorl_gallery *gallery, const whorl_upkeep_options *options,
                                 whorl_upkeep_totals *totals, whorl_error *error);

/* Copies the gallery as it is at one moment, without its index, to a new folder. The folder appears
 * only when it is complete and on the disk. A source file, database or log that is damaged, or a
 * log that has lost entries, is a fault. */
whorl_status whorl_gallery_backup(whorl_gallery *gallery, const char *folder,
                                  const whorl_upkeep_options *options, whorl_upkeep_totals *totals,
                                  whorl_error *error);

/* Writes the source files, templates and metadata, a manifest that enrols them again, and an
 * archive of each case for whorl_case_import, to a new folder, which appears likewise. Each person
 * is exported as they are at one moment. */
whorl_status whorl_gallery_export(whorl_gallery *gallery, const char *folder,
                                  const whorl_upkeep_options *options, whorl_upkeep_totals *totals,
                                  whorl_error *error);

/* Extracts again, from its kept image, each print that an older extractor made, or that lacks
 * embeddings which `how` would give. Prints keep their numbers, and one that cannot be renewed
 * keeps its template and is a fault. What is done stays done after a failure or a cancellation.
 * Each record is extracted on one thread. `how` may be NULL. */
whorl_status whorl_gallery_reextract(whorl_gallery *gallery, const whorl_extract_options *how,
                                     const whorl_upkeep_options *options,
                                     whorl_upkeep_totals *totals, whorl_error *error);

WHORL_END

#endif
