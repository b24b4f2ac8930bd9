/* What an enrolment would cost, from a sample of its files. */
#ifndef WH_INGEST_ESTIMATE_H
#define WH_INGEST_ESTIMATE_H

#include "ingest/entry.h"

whorl_status wh_estimate(const char *path, const wh_entries *entries, whorl_estimate *estimate,
                         whorl_error *error);

#endif
