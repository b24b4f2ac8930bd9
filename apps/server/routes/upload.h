/* The print that a request sends as its probe. */
#ifndef SERVER_UPLOAD_H
#define SERVER_UPLOAD_H

#include "common/strbuf.h"
#include "server/routes/request.h"

/* Where a caller's upload is cached. */
strbuf upload_key(const request *call, int64_t number);

/* One of the caller's uploads; and the field "file", or the upload that is named in its place. The
 * bytes last until the handler returns. */
whorl_status upload_find(request *call, int64_t number, whorl_named_bytes *file,
                         whorl_error *error);
whorl_status upload_file(request *call, whorl_named_bytes *file, whorl_error *error);

/* Opens that file, following the probe's other fields, for `work`. */
typedef whorl_status upload_work(request *call, whorl_probe_input *probe, whorl_error *error);
whorl_status with_upload(upload_work *work, request *call, whorl_error *error);

whorl_status upload_extract(whorl_probe_input *probe, request *call, whorl_error *error);

/* Gives up the worker before a wait, unless the probe's images take too much memory for that. */
void upload_release_worker(const whorl_probe_input *probe, request *call);

/* Those of whorl_probe_input_note, as a list of sentences. */
json_t *probe_notes(const whorl_probe_input *probe);

#endif
