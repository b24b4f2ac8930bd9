/* A request's fields, whether they come in its query, as a form, as JSON or as a bare file. */
#ifndef SERVER_FORM_H
#define SERVER_FORM_H

#include <microhttpd.h>

#include "whorl/whorl.h"

typedef struct field {
    char *name;
    char *file_name;     /* without any folder; NULL if none was given */
    whorl_bytes content; /* followed by a zero */
    size_t capacity;
} field;

/* It starts zeroed. */
typedef struct form {
    field *fields;
    size_t count;

    struct MHD_Connection *connection;
    struct MHD_PostProcessor *parts; /* while a form is being read */
    field bare;                      /* a body that is not multipart */
    bool takes_file;
    whorl_error failure;
} form;

/* A failure of the first two is kept for form_end. With `takes_file`, a body that is not multipart
 * becomes the field "file". */
void form_begin(form *given, struct MHD_Connection *connection, bool takes_file);
void form_feed(form *given, const char *data, size_t size);
whorl_status form_end(form *given, whorl_error *error);
void form_free(form *given);

/* The first field of this name, or NULL. */
const field *form_find(const form *given, const char *name);

/* NULL if it is absent or empty. */
const char *form_text(const form *given, const char *name);

/* The same without a byte-order mark, for text that may come from a saved file. */
const char *form_document(const form *given, const char *name);

#endif
