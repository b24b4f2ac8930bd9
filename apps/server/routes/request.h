/* One request, as a route's handler sees it. */
#ifndef SERVER_REQUEST_H
#define SERVER_REQUEST_H

#include "common/failure.h"
#include "common/options.h"
#include "common/results.h"
#include "server/http/form.h"
#include "server/http/reply.h"
#include "server/server.h"

typedef struct request {
    server *host;
    client *peer;
    const struct route *route;
    int64_t number; /* what stands for the braces in the route's path */
    bearer caller;
    form given;
    /* The command line that would ask the same: the route's flags as the fields give them, the
     * caller as --actor, and this request's share of --threads. */
    arguments args;
    reply answer;

    double received; /* when its last byte was */
    bool has_worker;
    whorl_gallery *gallery;
    whorl_gallery_mode gallery_mode;
    whorl_audit *log;
    whorl_accounts *accounts;
    task work;
    cached *upload; /* or NULL */
} request;

/* Checks the fields against the route, waits for a worker if it needs one, and runs its handler.
 * Afterwards there is an answer. */
void request_answer(request *call);

/* False, with a refusal as the answer, if the caller's role lacks the right that the deed needs. */
bool request_permit(request *call, const char *deed, whorl_right needed);

/* Each examiner's work is their own, so whoever has the shared token says in `where` who they are.
 * That proves nothing, and therefore cannot be a name whose owner is beyond `allowed`. */
whorl_status request_claim_name(request *call, const char *where, const char *name,
                                name_owner allowed, whorl_error *error);

/* Begins a stage of the work, which a literal names. What reports through the first is cancelled,
 * and the second fails, once the caller has cancelled the task or gone. */
whorl_progress request_progress(request *call, const char *stage);
whorl_status request_stage(request *call, const char *stage, whorl_error *error);

/* Lets another request have the worker, before a wait; and waits for one again. */
void request_release_worker(request *call);
void request_take_worker(request *call);

/* The gallery, acting as the caller, until the handler returns. Asking to write after asking to
 * read replaces the handle. It withholds what a blind review needs from anyone who may verify. */
whorl_status request_gallery(request *call, whorl_gallery_mode mode, whorl_gallery **gallery,
                             whorl_error *error);

/* Its audit log, to append to, for as long as that handle lasts; or the log of searches, which
 * --audit-log may put elsewhere. A request uses only one of them. */
whorl_status request_log(request *call, whorl_audit **log, whorl_error *error);
whorl_status request_search_log(request *call, whorl_audit **log, whorl_error *error);

/* The accounts likewise, and unless `log` is NULL the gallery's log. WHORL_ERR_NOT_FOUND if there
 * are none. */
whorl_status request_accounts(request *call, whorl_accounts **accounts, whorl_audit **log,
                              whorl_error *error);

/* After a print or a latent has been added: the counts of searching the unsolved latents or, since
 * what was added is stored by now, the failure as {"error"}. */
json_t *request_search_latents(request *call);

/* The same where that search is all that was asked for. */
whorl_status request_run_latents(request *call, whorl_progress progress, whorl_latent_run *run,
                                 whorl_error *error);

/* A field that must be given. A file always has a name. */
whorl_status request_text(const request *call, const char *name, const char **text,
                          whorl_error *error);
whorl_status request_file(const request *call, const char *name, const field **file,
                          whorl_error *error);

static inline whorl_named_bytes field_as_file(const field *file)
{
    return (whorl_named_bytes){file->file_name, file->content.data, file->content.size};
}

/* A whole number from 1 to `most`. Without the field, `*value` is left alone. */
whorl_status request_number(const request *call, const char *name, int64_t most, int64_t *value,
                            whorl_error *error);

whorl_status request_parse_number(const char *name, const char *text, int64_t most, int64_t *value,
                                  whorl_error *error);

/* True or false, likewise. */
whorl_status request_switch(const request *call, const char *name, bool *value, whorl_error *error);

/* The server lists fewer candidates than the command may. */
whorl_status request_check_top(const request *call, whorl_error *error);

/* The field "limit" of a list that comes a page at a time. */
whorl_status request_page_size(const request *call, size_t *size, whorl_error *error);

#define MAX_STORED_NUMBER INT64_C(999999999999999)

#endif
