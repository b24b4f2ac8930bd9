/* Having other processes extract a batch's files. */
#ifndef WH_INGEST_REMOTE_TASKS_H
#define WH_INGEST_REMOTE_TASKS_H

#include "ingest/job.h"

/* Leaves each job that has not failed and needs prints as wh_job_extract would. */
whorl_status wh_extract_remotely(const whorl_delegate *delegate, wh_job *jobs, size_t count,
                                 whorl_error *error);

#endif
