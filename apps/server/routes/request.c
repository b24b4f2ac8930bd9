#include "server/routes/request.h"

#include <stdio.h>

#include "common/console.h"
#include "common/galleries.h"
#include "common/json.h"
#include "common/strbuf.h"
#include "os/clock.h"
#include "server/routes/fields.h"
#include "server/routes/routes.h"

enum {
    USUAL_PAGE = 50,
    MAX_PAGE = 1000,
    MAX_TOP = 1000,
    HALF_CLOSED_SECONDS = 1,
};

static const char *field_name(flag which)
{
    if (which == FLAG_ID_FROM)
        return "id_from";
    return flag_specs[which].name + strlen("--");
}

static arguments arguments_for(const request *call)
{
    const arguments *own = call->host->args;
    return (arguments){.name_of = field_name,
                       .operands = own->operands,
                       .operand_count = 1,
                       .device = own->device,
                       .gpus = own->gpus,
                       .gpu_memory = own->gpu_memory,
                       .extractor = call->host->extractor,
                       .threads = 1,
                       .actor = call->caller.name,
                       .audit_log = own->audit_log};
}

static whorl_status handle(request *call, whorl_error *error)
{
    call->args = arguments_for(call);
    TRY(fields_follow(&call->given, call->route, &call->args, error));
    if (call->route->needs_worker) {
        request_take_worker(call);
        TRY(request_stage(call, "working", error));
    }
    if (call->route->unblinds) {
        whorl_gallery *gallery;
        TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
        TRY(whorl_check_scores_allowed(gallery, error));
    }
    return call->route->handle(call, error);
}

static void close_gallery(request *call)
{
    whorl_audit_close(call->log);
    whorl_gallery_close(call->gallery);
    call->log = NULL;
    call->gallery = NULL;
}

void request_answer(request *call)
{
    call->received = wh_steady_seconds();
    whorl_error error = {0};
    call->work.owner = call->caller.name;
    call->work.stage = call->route->needs_worker ? "waiting" : "working";
    const bool followed = call->work.number && !call->route->open;
    if (followed)
        tasks_add(&call->host->tasks, &call->work);
    error.status = handle(call, &error);
    if (followed)
        tasks_remove(&call->host->tasks, &call->work);
    if (error.status != WHORL_OK)
        reply_failure(&call->answer, &error);
    if (call->answer.status == MHD_HTTP_INTERNAL_SERVER_ERROR)
        console_say("%s: %s", call->route->path, error.message);
    request_release_worker(call);
    cache_release(&call->host->cached, call->upload);
    whorl_accounts_close(call->accounts);
    close_gallery(call);
}

/* A client that has closed only its sending side looks the same, and still gets a quick answer. */
static bool is_abandoned(const request *call)
{
    return !call->route->finishes && wh_steady_seconds() > call->received + HALF_CLOSED_SECONDS &&
           limits_client_has_gone(call->peer);
}

static bool report_progress(void *user, uint64_t done, uint64_t total)
{
    request *call = user;
    return tasks_advance(&call->host->tasks, &call->work, NULL, done, total) && !is_abandoned(call);
}

whorl_progress request_progress(request *call, const char *stage)
{
    tasks_advance(&call->host->tasks, &call->work, stage, 0, 0);
    return (whorl_progress){report_progress, call};
}

whorl_status request_stage(request *call, const char *stage, whorl_error *error)
{
    request_progress(call, stage);
    return report_progress(call, 0, 0) ? WHORL_OK : fail(error, WHORL_ERR_CANCELLED, "cancelled");
}

void request_take_worker(request *call)
{
    if (!call->has_worker)
        call->args.threads = limits_begin_turn(&call->host->held);
    call->has_worker = true;
}

bool request_permit(request *call, const char *deed, whorl_right needed)
{
    if (whorl_role_has(call->caller.role, needed))
        return true;
    strbuf able = {""};
    for (whorl_staff_role role = 0; whorl_role_name(role); role++)
        if (whorl_role_has(role, needed))
            strbuf_add(&able, " or ", "%s", whorl_role_name(role));
    char message[WHORL_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s needs the role %s, and yours is %s", deed, able.text,
             whorl_role_name(call->caller.role));
    reply_refusal(&call->answer, MHD_HTTP_FORBIDDEN, "forbidden", message);
    return false;
}

whorl_status request_claim_name(request *call, const char *where, const char *name,
                                name_owner allowed, whorl_error *error)
{
    if (call->caller.named)
        return fail_usage(error, "this token is %s's, so leave out %s", call->caller.name, where);
    TRY(prefix_error(error, bearer_set_name(&call->caller, name, error), where));
    name_owner owner;
    TRY(tokens_find_owner(&call->host->accepted, call->caller.name, &owner, error));
    if (owner == OWNER_USER)
        return fail_usage(error, "%s is a user, and so must sign in", call->caller.name);
    if (owner > allowed)
        return fail_usage(error, "%s has a token, and so must use that", call->caller.name);
    return WHORL_OK;
}

void request_release_worker(request *call)
{
    if (call->has_worker)
        limits_end_turn(&call->host->held);
    call->has_worker = false;
}

whorl_status request_gallery(request *call, whorl_gallery_mode mode, whorl_gallery **gallery,
                             whorl_error *error)
{
    if (!call->gallery || mode > call->gallery_mode) {
        close_gallery(call);
        call->gallery_mode = mode;
        /* It opened at the start, so this is no fault of the request's. */
        if (gallery_open_as_actor(&call->args, mode, &call->gallery, error) != WHORL_OK)
            return fail(error, WHORL_ERR_IO, "%s", error->message);
        if (whorl_role_has(call->caller.role, WHORL_RIGHT_EXAMINE))
            TRY(whorl_gallery_withhold(call->gallery, error));
    }
    *gallery = call->gallery;
    return WHORL_OK;
}

static whorl_status open_log(request *call, const char *path, whorl_audit **log, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    if (!call->log &&
        whorl_audit_open(gallery, path, WHORL_AUDIT_APPEND, &call->log, error) != WHORL_OK)
        return fail(error, WHORL_ERR_IO, "%s", error->message);
    *log = call->log;
    return WHORL_OK;
}

whorl_status request_log(request *call, whorl_audit **log, whorl_error *error)
{
    return open_log(call, NULL, log, error);
}

whorl_status request_search_log(request *call, whorl_audit **log, whorl_error *error)
{
    return open_log(call, whorl_search_log_path(call->args.audit_log), log, error);
}

whorl_status request_accounts(request *call, whorl_accounts **accounts, whorl_audit **log,
                              whorl_error *error)
{
    if (!call->accounts)
        TRY(whorl_accounts_open(call->host->path, false, &call->accounts, error));
    *accounts = call->accounts;
    return log ? request_log(call, log, error) : WHORL_OK;
}

whorl_status request_run_latents(request *call, whorl_progress progress, whorl_latent_run *run,
                                 whorl_error *error)
{
    const whorl_run_options options = run_options(&call->args, progress);
    whorl_gallery *gallery;
    whorl_status status = request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error);
    request_release_worker(call);
    wh_mutex_lock(&call->host->latents_lock);
    if (status == WHORL_OK)
        status = whorl_latents_search(gallery, &options, run, error);
    wh_mutex_unlock(&call->host->latents_lock);
    return status;
}

json_t *request_search_latents(request *call)
{
    whorl_latent_run run;
    whorl_error error;
    if (request_run_latents(call, (whorl_progress){0}, &run, &error) != WHORL_OK)
        return json_pack("{so}", "error", error_to_json(&error));
    return latent_run_to_json(&run);
}

whorl_status request_text(const request *call, const char *name, const char **text,
                          whorl_error *error)
{
    *text = form_text(&call->given, name);
    return *text ? WHORL_OK : fail_usage(error, "the field '%s' is needed", name);
}

whorl_status request_file(const request *call, const char *name, const field **file,
                          whorl_error *error)
{
    *file = form_find(&call->given, name);
    return *file ? WHORL_OK
                 : fail_usage(error, "a file is needed, as in curl -F %s=@print.png", name);
}

whorl_status request_number(const request *call, const char *name, int64_t most, int64_t *value,
                            whorl_error *error)
{
    const char *text = form_text(&call->given, name);
    return text ? request_parse_number(name, text, most, value, error) : WHORL_OK;
}

whorl_status request_parse_number(const char *name, const char *text, int64_t most, int64_t *value,
                                  whorl_error *error)
{
    const flag_spec spec = {
        name, "N", VALUE_UINT64, offsetof(arguments, count), .min = 1, .max = (double)most};
    arguments parsed;
    TRY(flag_store(&spec, text, &parsed, error));
    *value = (int64_t)parsed.count;
    return WHORL_OK;
}

whorl_status request_switch(const request *call, const char *name, bool *value, whorl_error *error)
{
    const char *text = form_text(&call->given, name);
    return text ? field_switch(name, text, value, error) : WHORL_OK;
}

whorl_status request_check_top(const request *call, whorl_error *error)
{
    return call->args.top > MAX_TOP
               ? fail_usage(error, "top takes a whole number from 1 to %d", MAX_TOP)
               : WHORL_OK;
}

whorl_status request_page_size(const request *call, size_t *size, whorl_error *error)
{
    int64_t limit = USUAL_PAGE;
    TRY(request_number(call, "limit", MAX_PAGE, &limit, error));
    *size = (size_t)limit;
    return WHORL_OK;
}
