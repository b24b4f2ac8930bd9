/* MIME's header values and encodings (RFC 2045, 2047 and 2231), as far as forms use them. */
#ifndef SERVER_MIME_H
#define SERVER_MIME_H

#include "whorl/common.h"

/* A header's value or one of its parameters. Anything longer is cut short. */
typedef struct mime_text {
    char text[4096];
} mime_text;

/* What comes before the parameters, such as "multipart/form-data", in lower case. */
mime_text mime_value(const char *header);

/* False if there is no such parameter. It may be quoted, encoded or given in sections. */
bool mime_parameter(const char *header, const char *name, mime_text *value);

/* Undoes a Content-Transfer-Encoding in place. False if it is unknown, or the bytes break it. */
bool mime_decode(const char *encoding, whorl_bytes *content);

#endif
