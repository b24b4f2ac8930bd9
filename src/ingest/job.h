/* One file on its way into a gallery. Different jobs may be worked on at once. */
#ifndef WH_INGEST_JOB_H
#define WH_INGEST_JOB_H

#include "gallery/submit.h"
#include "ingest/entry.h"

typedef struct wh_job {
    size_t number; /* of its entry */
    wh_entry entry;
    whorl_bytes content;
    whorl_record_print *prints;
    size_t print_count;
    const char *notes[WHORL_MAX_NOTES];
    size_t note_count;
    bool ppi_assumed;
    bool stray;
    whorl_resolution resolution;
    wh_submission submission;
    whorl_error failure; /* its status is WHORL_OK until the job fails */
} wh_job;

static inline bool wh_job_ok(const wh_job *job)
{
    return job->failure.status == WHORL_OK;
}

static inline bool wh_job_needs_prints(const wh_job *job)
{
    return wh_job_ok(job) && wh_submission_needs_prints(&job->submission);
}

/* Reads the file, and takes its id and digest: all that the gallery needs to judge it. */
void wh_job_read(wh_job *job);

/* Makes a template of each of its prints that can be enrolled, and notes the others. The job fails
 * if there is none. */
void wh_job_extract(wh_job *job, whorl_extractor *extractor);

/* Has the record remember a resolution that overruled its file's, so that it is read alike later.
 */
void wh_job_keep_resolution(wh_job *job);

WH_PRINTF(2) void wh_job_note(wh_job *job, const char *format, ...);

/* Makes a refusal by the gallery the job's failure, and tells the caller what became of it. */
void wh_job_report(wh_job *job, const whorl_manifest *manifest);
void wh_job_release(wh_job *job);

#endif
