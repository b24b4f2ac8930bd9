/* Searching the gallery for a request's probe. */
#ifndef SERVER_UPLOAD_SEARCH_H
#define SERVER_UPLOAD_SEARCH_H

#include "server/routes/upload.h"

#define MAX_TOP 1000

typedef struct findings {
    whorl_candidates *candidates;
    whorl_template **prints; /* each candidate's */
    size_t searched;         /* the prints in the gallery */
    whorl_note why_none;
} findings;

/* Extracts, gives up the worker, searches as the request's fields say, and logs that under the
 * caller's name. Call findings_free even after a failure. */
whorl_status upload_search(upload *sent, request *call, findings *found, whorl_error *error);
void findings_free(findings *found);

#endif
