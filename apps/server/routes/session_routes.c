/* The routes by which a caller signs in and out, and learns who they are. */
#include <stdio.h>

#include "common/json.h"
#include "common/text.h"
#include "server/routes/routes.h"

enum {
    MOST_WAITING_PASSWORDS = 16
};

static json_t *session_to_json(const request *call)
{
    const bearer *caller = &call->caller;
    json_t *rights = json_array();
    for (whorl_right right = WHORL_RIGHT_NONE + 1; whorl_right_name(right); right++)
        if (whorl_role_has(caller->role, right))
            rights = append_or_free(rights, json_string(whorl_right_name(right)));
    return json_pack("{so ss so sb ss sb ss? ss sb s{sI}}", "name", text_to_json(caller->name),
                     "role", whorl_role_name(caller->role), "rights", rights, "named",
                     caller->named, "kind", caller->session ? "user" : "token",
                     "must_change_password", caller->must_change_password, "expires",
                     caller->expires[0] ? caller->expires : NULL, "version", whorl_version(),
                     "liveness", call->host->model != NULL, "limits", "body_bytes",
                     (json_int_t)call->host->max_body);
}

whorl_status get_session(request *call, whorl_error *error)
{
    return reply_json(&call->answer, session_to_json(call), error);
}

static void refuse_attempt(request *call, const whorl_attempt *attempt, unsigned status,
                           const char *message)
{
    char wait[WHORL_MESSAGE_SIZE];
    snprintf(wait, sizeof wait, "too many wrong passwords; try again in %d seconds",
             attempt->wait_seconds);
    if (attempt->wait_seconds)
        reply_refusal(&call->answer, MHD_HTTP_TOO_MANY_REQUESTS, "too_many_attempts", wait);
    else
        reply_refusal(&call->answer, status, "wrong_password", message);
    call->answer.retry_after = attempt->wait_seconds;
}

static whorl_status sign_in(request *call, const char *name, const char *password,
                            whorl_error *error)
{
    whorl_accounts *accounts;
    whorl_audit *log;
    whorl_attempt attempt = {0};
    whorl_secret secret;
    const whorl_status opened = request_accounts(call, &accounts, &log, error);
    if (opened != WHORL_ERR_NOT_FOUND) {
        TRY(opened);
        TRY(whorl_sign_in(accounts, log, name, password, &attempt, &secret, error));
    }
    if (!attempt.accepted) {
        refuse_attempt(call, &attempt, MHD_HTTP_UNAUTHORIZED, "the name or the password is wrong");
        return WHORL_OK;
    }
    TRY(bearer_of_account(accounts, secret.text, &call->caller, error));
    return reply_json(
        &call->answer,
        merge_or_free(session_to_json(call), json_pack("{ss}", "secret", secret.text)), error);
}

/* Anyone can ask, so passwords are checked one at a time and take no worker from a search. */
whorl_status post_sign_in(request *call, whorl_error *error)
{
    const char *name, *password;
    TRY(request_text(call, "name", &name, error));
    TRY(request_text(call, "password", &password, error));
    TRY(bearer_set_name(&call->caller, "sign-in", error));
    server *host = call->host;
    whorl_status status = WHORL_OK;
    if (++host->signing_in > MOST_WAITING_PASSWORDS) {
        reply_refusal(&call->answer, MHD_HTTP_SERVICE_UNAVAILABLE, "busy",
                      "too many are signing in; try again shortly");
    } else {
        wh_mutex_lock(&host->sign_in_lock);
        status = sign_in(call, name, password, error);
        wh_mutex_unlock(&host->sign_in_lock);
    }
    host->signing_in--;
    return status;
}

static whorl_status open_own_account(request *call, whorl_accounts **accounts, whorl_audit **log,
                                     whorl_error *error)
{
    if (!call->caller.session)
        return fail_usage(error, "this is for a user who has signed in, not for a token");
    return request_accounts(call, accounts, log, error);
}

whorl_status post_sign_out(request *call, whorl_error *error)
{
    whorl_accounts *accounts;
    whorl_audit *log;
    TRY(open_own_account(call, &accounts, &log, error));
    TRY(whorl_sign_out(accounts, log, call->caller.session, error));
    return reply_json(&call->answer, json_object(), error);
}

whorl_status post_password(request *call, whorl_error *error)
{
    const char *password, *new_password;
    whorl_accounts *accounts;
    whorl_audit *log;
    whorl_attempt attempt;
    TRY(open_own_account(call, &accounts, &log, error));
    TRY(request_text(call, "password", &password, error));
    TRY(request_text(call, "new_password", &new_password, error));
    TRY(whorl_password_change(accounts, log, call->caller.session, password, new_password, &attempt,
                              error));
    if (!attempt.accepted) {
        refuse_attempt(call, &attempt, MHD_HTTP_FORBIDDEN, "the present password is wrong");
        return WHORL_OK;
    }
    call->caller.must_change_password = false;
    return get_session(call, error);
}
