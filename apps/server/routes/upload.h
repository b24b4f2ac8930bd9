/* The print that a request sends as its probe. */
#ifndef SERVER_UPLOAD_H
#define SERVER_UPLOAD_H

#include "server/routes/request.h"

/* Opens the field "file", following the probe's other fields, for `work`. */
typedef whorl_status upload_work(request *call, whorl_probe_input *probe, whorl_error *error);
whorl_status with_upload(upload_work *work, request *call, whorl_error *error);

whorl_status upload_extract(whorl_probe_input *probe, const request *call, whorl_error *error);

/* Gives up the worker before a wait, unless the probe's images take too much memory for that. */
void upload_release_worker(const whorl_probe_input *probe, request *call);

/* Those of whorl_probe_input_note, as a list of sentences. */
json_t *probe_notes(const whorl_probe_input *probe);

#endif
