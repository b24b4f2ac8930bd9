/* The print that a request sends as its probe, read as a command reads a file. */
#ifndef SERVER_UPLOAD_H
#define SERVER_UPLOAD_H

#include "cli/input/source.h"
#include "server/routes/request.h"

typedef struct upload {
    const field *file;
    whorl_sha256 sha256;
    size_t number; /* of the print within the file, from 1 */
    source in;     /* the print with its markup, its steering and, once extracted, its template */
    whorl_print drawn;
} upload;

/* Opens the field "file", following the probe's other fields, for `work`. */
typedef whorl_status upload_work(request *call, upload *sent, whorl_error *error);
whorl_status with_upload(upload_work *work, request *call, whorl_error *error);

whorl_status upload_extract(upload *sent, const request *call, whorl_error *error);

/* Decodes a file as `args` say. */
whorl_status read_field(const field *file, const arguments *args, whorl_input **input,
                        whorl_error *error);
whorl_status read_field_as(const field *file, whorl_read_options reading, whorl_input **input,
                           whorl_error *error);

/* What is odd about the file, its markup or its resolution: a list of sentences. */
json_t *source_notes(const source *in);

#endif
