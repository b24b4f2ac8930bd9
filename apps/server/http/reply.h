/* An answer, and the headers that go with every one. */
#ifndef SERVER_REPLY_H
#define SERVER_REPLY_H

#include <jansson.h>
#include <microhttpd.h>

#include "server/http/limits.h"
#include "whorl/whorl.h"

/* It starts zeroed. No text of a user's ever goes into a header. */
typedef struct reply {
    unsigned status;
    const char *type;
    whorl_bytes body;
    bool borrowed;     /* the body is a constant; otherwise it is from malloc */
    const char *allow; /* the methods, for status 405 */
    int retry_after;   /* seconds, for status 429 */
    client *reader;    /* while it is being sent */
} reply;

/* These take over `value`, which is NULL if memory ran out, and `body`. */
whorl_status reply_json(reply *answer, json_t *value, whorl_error *error);
void reply_bytes(reply *answer, const char *type, whorl_bytes body);
whorl_status reply_png(reply *answer, const whorl_image *image, whorl_error *error);

/* These replace any answer so far. The second chooses the status that suits the error. */
void reply_refusal(reply *answer, unsigned status, const char *code, const char *message);
void reply_failure(reply *answer, const whorl_error *error);

/* The answer must last until the request has ended. */
enum MHD_Result reply_send(reply *answer, struct MHD_Connection *connection, client *reader);
void reply_free(reply *answer);

#endif
