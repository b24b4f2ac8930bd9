/* One file on its way into a gallery. Different jobs may be worked on at once. */
#ifndef WH_INGEST_JOB_H
#define WH_INGEST_JOB_H

#include "gallery/submit.h"
#include "whorl/ingest.h"

typedef struct wh_job {
    const whorl_file *file;
    whorl_bytes content;
    whorl_record_print *prints;
    size_t print_count;
    bool ppi_assumed;
    whorl_resolution resolution;
    wh_submission submission;
    whorl_error failure; /* its status is WHORL_OK while the job is alive */
} wh_job;

static inline bool wh_job_alive(const wh_job *job)
{
    return job->failure.status == WHORL_OK;
}

/* Gives the file its id, reads it and takes its digest: all that the gallery needs to judge it. */
void wh_job_read(wh_job *job, const whorl_ingest_options *options);

/* Makes a template of each of its prints. One that fails, fails the job. */
void wh_job_extract(wh_job *job, const whorl_ingest_options *options);

void wh_job_report(wh_job *job, const whorl_ingest_options *options);
void wh_job_release(wh_job *job);

#endif
