/* The sequence check: a record's rolled prints against its plain ones. Those were printed together,
 * and so cannot be out of order. */
#ifndef WH_INGEST_SEQUENCE_H
#define WH_INGEST_SEQUENCE_H

#include "ingest/job.h"

/* Notes each rolled print that matches another finger's plain one. On a paper card it also loses
 * its position, and a plain print without one takes that of the rolled print that it matches. */
whorl_status wh_check_sequence(wh_job *job, whorl_error *error);

#endif
