/* Enrolling files into a gallery. */
#ifndef WHORL_INGEST_H
#define WHORL_INGEST_H

#include "whorl/common.h"
#include "whorl/enhance.h"
#include "whorl/extract.h"
#include "whorl/formats.h"
#include "whorl/gallery.h"
#include "whorl/manifest.h"
#include "whorl/resolution.h"

WHORL_BEGIN

/* The most files that one run takes under a single id. */
#define WHORL_MAX_FILES_PER_ID 1000

typedef enum whorl_id_from {
    WHORL_ID_FROM_NAME = 0, /* whorl_file.name */
    WHORL_ID_FROM_PATH,     /* whorl_file.relative */
} whorl_id_from;

/* What became of one file. It is reported only once it is on the disk. */
typedef struct whorl_ingested {
    const char *path;
    size_t line; /* of the manifest, or 0 */
    const char *id;
    whorl_outcome outcome;
    const whorl_error *error; /* why it was skipped, or NULL */
    bool stray; /* it is skipped as paperwork found in a folder, such as a README: no fault */
    const char *const *notes; /* what was passed over in it, or is in doubt: a sentence each */
    size_t note_count;
    size_t print_count;          /* in its record */
    bool ppi_assumed;            /* as in whorl_print, for any of them */
    bool auto_ppi;               /* it was read with that option */
    int quality;                 /* of its poorest print; -1 if it was skipped or there already */
    whorl_resolution resolution; /* of its most notable print; see whorl_resolution_note */
} whorl_ingested;

/* Other processes, of the same build, that take over the extracting. They need neither the files
 * nor the gallery. */
typedef struct whorl_delegate {
    /* Fills `results`, in memory from malloc, with what whorl_ingest_task makes of each task. */
    whorl_status (*run)(void *user, const whorl_bytes *tasks, whorl_bytes *results, size_t count,
                        whorl_error *error);
    void *user;
    int threads; /* of all of them, so that a batch keeps them busy */
    WHORL_SPARE;
} whorl_delegate;

/* Extracts one file or print, on the calling thread. Its own fault is a result, not a failure.
 * `extractor` may be NULL. */
whorl_status whorl_ingest_task(const whorl_bytes *task, whorl_extractor *extractor,
                               whorl_bytes *result, whorl_error *error);

/* whorl_extract_print for each of the prints, by the delegate where that pays. Each gets a
 * template, which the caller frees after a failure too, or else NULL and its entry of `faults`. The
 * options' `stages` are not used. */
whorl_status whorl_delegate_extract(const whorl_delegate *delegate, const whorl_print *prints,
                                    size_t count, const whorl_extract_options *options,
                                    whorl_template **features, whorl_error *faults,
                                    whorl_error *error);

typedef struct whorl_ingest_options {
    const char *id;         /* if set, every file is a record of this one person */
    whorl_id_from id_from;  /* unless `id` or `id_field` is set */
    const char *id_field;   /* if set, the id is this Type-2 field of each file, such as "2.018" */
    const char *collection; /* these three as in whorl_record */
    const whorl_metadata *metadata;
    size_t metadata_count;
    const int *position; /* if set, these two override what the files say */
    const int *impression;
    whorl_read_options read;
    bool auto_ppi; /* read each file at the resolution that its first print's ridges suggest */
    whorl_add_options add;
    const char *actor; /* as for whorl_gallery_set_actor */
    /* If set, the files that are skipped are listed at this path, as a manifest to retry. It
     * replaces an earlier such list, but no other file. */
    const char *skipped;
    whorl_front_end front_end; /* these three as in whorl_extract_options */
    whorl_device device;
    whorl_extractor *extractor; /* without one, the run makes its own if that will pay */
    int threads;                /* 0 uses every core */
    whorl_delegate delegate;
    whorl_progress progress; /* counts files */
    /* If set, hears of each file in the list's order, on the calling thread. */
    void (*report)(void *user, const whorl_ingested *file);
    void *user;
    /* If set, is called on that thread with true before decoding or extracting, and with false
     * before a write, which may wait long for a backup: for a program that rations its cores. */
    void (*needs_cores)(void *user, bool needed);
    uint64_t spare[7];
} whorl_ingest_options;

/* Enrols each file as one record in the gallery at `path`, which is created when there is a first
 * record to store. A file that is there already is not extracted again, and one that is skipped
 * does not fail the call. What was reported stays stored after a failure or a cancellation. */
whorl_status whorl_ingest(const char *path, const whorl_file_list *files,
                          const whorl_ingest_options *options, whorl_error *error);

/* The same for a manifest's rows, to which the options give defaults. A row that cannot be read is
 * skipped, and rows with one id do not conflict with one another. */
whorl_status whorl_ingest_manifest(const char *path, const whorl_manifest *manifest,
                                   const whorl_ingest_options *options, whorl_error *error);

/* A file in memory. Its name stands for its path. */
typedef struct whorl_named_bytes {
    const char *name;
    const void *data;
    size_t size;
} whorl_named_bytes;

/* The same for files in memory, for which the options cannot ask for a list of those skipped. */
whorl_status whorl_ingest_bytes(const char *path, const whorl_named_bytes *files, size_t count,
                                const whorl_ingest_options *options, whorl_error *error);

/* Scaled up from a sample of the files. */
typedef struct whorl_estimate {
    uint64_t files, sampled;
    uint64_t already_there, unusable; /* files */
    uint64_t prints;                  /* new ones */
    uint64_t source_bytes, database_bytes, index_bytes;
    double seconds; /* to read and extract on this machine, without waiting for the disk to write */
    WHORL_SPARE;
} whorl_estimate;

/* What enrolling `files` or, if that is NULL, `manifest` would take. It writes nothing. */
whorl_status whorl_ingest_estimate(const char *path, const whorl_file_list *files,
                                   const whorl_manifest *manifest,
                                   const whorl_ingest_options *options, whorl_estimate *estimate,
                                   whorl_error *error);

WHORL_END

#endif
