/* The API's routes. Each has a row in routes.c, and an entry in openapi.json. */
#ifndef SERVER_ROUTES_H
#define SERVER_ROUTES_H

#include "server/routes/request.h"

#define API_ROOT "/api/v1/"

enum {
    MAX_ROUTE_FLAGS = 32,
    MAX_ROUTE_FIELDS = 12,
};

/* Sets the request's answer, or fails. It runs on the connection's own thread. */
typedef whorl_status handler(request *call, whorl_error *error);

typedef struct route {
    const char *method;
    const char *path; /* below API_ROOT; a name in braces stands for a number */
    handler *handle;
    whorl_right right;
    bool open;         /* it needs no token */
    bool needs_worker; /* it decodes or computes, and so waits its turn in the queue */
    bool many_files;
    bool finishes; /* even if its caller has gone, since it stores what was sent */
    bool unblinds; /* with scores or casework, so whoever holds a blind review is refused */

    /* The fields that it takes. Those of `flags` mean what they do on the command line. */
    const char *files[MAX_ROUTE_FIELDS], *texts[MAX_ROUTE_FIELDS];
    flag flags[MAX_ROUTE_FLAGS];
} route;

extern const route routes[];
extern const size_t route_count;

/* NULL if there is none; `*allowed` then gives the methods of that path, or NULL. */
const route *route_find(const char *method, const char *url, int64_t *number, const char **allowed);

handler get_health, get_openapi, get_metrics;
handler get_session, post_sign_in, post_sign_out, post_password;
handler get_users, post_users, post_user, get_examiners, get_tokens, post_tokens, post_token_revoke;
handler get_audit, post_audit_verify;
handler get_task, post_task_cancel;
handler post_upload, get_upload_picture, get_print_picture;
handler get_gallery, get_people, get_print, get_print_image;
handler post_inspect, post_convert, post_enhance, post_extract;
handler post_search, post_verify;
handler post_intake, post_enroll, get_remove, post_remove;
handler post_liveness;
handler get_decisions, post_decision, post_verification, post_settlement;
handler post_mark_lookup;
handler get_latents, get_latent, get_latent_file, post_latent;
handler post_report;

#endif
