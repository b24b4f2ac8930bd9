/* A request's fields, whether they come in its query, as a form, as JSON or as a bare file. */
#ifndef SERVER_FORM_H
#define SERVER_FORM_H

#include "whorl/whorl.h"

typedef struct field {
    char *name;
    char *file_name;     /* without any folder; NULL if none was given */
    whorl_bytes content; /* followed by a zero */
    bool borrowed;       /* it lies in the body */
} field;

/* It starts zeroed. */
typedef struct form {
    field *fields;
    size_t count;
    whorl_bytes body;
    size_t capacity;
} form;

/* Keeps the next piece of the body. */
whorl_status form_feed(form *given, const char *data, size_t size, whorl_error *error);

/* Adds a field of the query. */
whorl_status form_add(form *given, const char *name, const char *text, size_t size,
                      whorl_error *error);

/* Adds the fields of the whole body, whose Content-Type may be NULL. `files` names those that are
 * files, up to a NULL; if there are any, a body that is not multipart is the field "file". */
whorl_status form_read(form *given, const char *type, const char *const *files, whorl_error *error);
void form_free(form *given);

/* The first field of this name, or NULL. */
const field *form_find(const form *given, const char *name);

/* NULL if it is absent or empty. */
const char *form_text(const form *given, const char *name);

/* The same without a byte-order mark, for text that may come from a saved file. */
const char *form_document(const form *given, const char *name);

#endif
