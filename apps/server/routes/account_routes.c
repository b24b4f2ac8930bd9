/* The routes that manage users and tokens. */
#include "common/json.h"
#include "common/text.h"
#include "server/routes/routes.h"

/* A list being made: of everyone, or only of `number`. */
typedef struct listing {
    json_t *items; /* NULL once memory has run out */
    int64_t number;
} listing;

static bool add_user(void *user, const whorl_user *each)
{
    listing *list = user;
    if (!list->number || list->number == each->number)
        list->items = append_or_free(
            list->items,
            json_pack("{sI so ss? sb sb ss ss? ss?}", "user", (json_int_t)each->number, "name",
                      text_to_json(each->name), "role", whorl_role_name(each->role), "disabled",
                      each->disabled, "must_change_password", each->must_change_password, "created",
                      each->created, "last_sign_in", each->last_sign_in, "locked_until",
                      each->locked_until));
    return true;
}

static bool add_token(void *user, const whorl_token *each)
{
    listing *list = user;
    if (!list->number || list->number == each->number)
        list->items = append_or_free(
            list->items, json_pack("{so so ss? ss? ss? ss? ss?}", "token",
                                   each->number ? json_integer(each->number) : json_null(), "name",
                                   text_to_json(each->name), "role", whorl_role_name(each->role),
                                   "created", each->created, "expires", each->expires, "last_used",
                                   each->last_used, "revoked", each->revoked));
    return true;
}

/* The list under `name` or, without one, its only item with `more`. It takes over both. */
static whorl_status answer(request *call, whorl_status listed, listing *list, const char *name,
                           json_t *more, whorl_error *error)
{
    json_t *whole =
        name ? json_pack("{sO}", name, list->items) : json_incref(json_array_get(list->items, 0));
    json_decref(list->items);
    whole = more ? merge_or_free(whole, more) : whole;
    if (listed == WHORL_OK)
        return reply_json(&call->answer, whole, error);
    json_decref(whole);
    return listed;
}

static whorl_status answer_users(request *call, whorl_accounts *accounts, int64_t number,
                                 whorl_error *error)
{
    listing list = {json_array(), number};
    return answer(call, whorl_users_list(accounts, add_user, &list, error), &list,
                  number ? NULL : "users", NULL, error);
}

whorl_status get_users(request *call, whorl_error *error)
{
    whorl_accounts *accounts;
    TRY(request_accounts(call, &accounts, NULL, error));
    return answer_users(call, accounts, 0, error);
}

static bool add_examiner(void *user, const whorl_user *each)
{
    listing *list = user;
    if (!each->disabled && whorl_role_has(each->role, WHORL_RIGHT_EXAMINE))
        list->items = append_or_free(list->items, text_to_json(each->name));
    return true;
}

whorl_status get_examiners(request *call, whorl_error *error)
{
    whorl_accounts *accounts;
    listing list = {json_array(), 0};
    whorl_status status = request_accounts(call, &accounts, NULL, error);
    if (status == WHORL_OK)
        status = whorl_users_list(accounts, add_examiner, &list, error);
    return answer(call, status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status, &list, "examiners", NULL,
                  error);
}

/* A password that a manager has chosen is good only for choosing another. */
static whorl_user_settings settings_of(const request *call)
{
    return (whorl_user_settings){.role = call->args.given[FLAG_ROLE] ? &call->args.role : NULL,
                                 .password = form_text(&call->given, "password"),
                                 .temporary = true};
}

whorl_status post_users(request *call, whorl_error *error)
{
    const whorl_user_settings settings = settings_of(call);
    const char *name;
    whorl_accounts *accounts;
    whorl_audit *log;
    int64_t number;
    TRY(request_text(call, "name", &name, error));
    TRY(tokens_check_not_shared(&call->host->accepted, name, error));
    TRY(request_accounts(call, &accounts, &log, error));
    TRY(whorl_user_add(accounts, log, name, &settings, &number, error));
    return answer_users(call, accounts, number, error);
}

whorl_status post_user(request *call, whorl_error *error)
{
    whorl_user_settings settings = settings_of(call);
    whorl_accounts *accounts;
    whorl_audit *log;
    bool disabled = false;
    TRY(request_switch(call, "unlock", &settings.unlock, error));
    TRY(request_switch(call, "disabled", &disabled, error));
    settings.disabled = form_text(&call->given, "disabled") ? &disabled : NULL;
    TRY(request_accounts(call, &accounts, &log, error));
    TRY(whorl_user_change(accounts, log, call->number, &settings, error));
    return answer_users(call, accounts, call->number, error);
}

static void add_configured(void *user, const bearer *holder)
{
    add_token(user, &(whorl_token){.name = holder->name, .role = holder->role});
}

whorl_status get_tokens(request *call, whorl_error *error)
{
    whorl_accounts *accounts;
    TRY(request_accounts(call, &accounts, NULL, error));
    listing list = {json_array(), 0};
    tokens_visit(&call->host->accepted, add_configured, &list);
    return answer(call, whorl_tokens_list(accounts, add_token, &list, error), &list, "tokens", NULL,
                  error);
}

whorl_status post_tokens(request *call, whorl_error *error)
{
    const char *name, *role;
    int64_t days = 0, number;
    whorl_accounts *accounts;
    whorl_audit *log;
    whorl_secret secret;
    TRY(request_text(call, "name", &name, error));
    TRY(tokens_check_not_shared(&call->host->accepted, name, error));
    TRY(request_text(call, "role", &role, error));
    TRY(request_number(call, "days", WHORL_MAX_TOKEN_DAYS, &days, error));
    TRY(request_accounts(call, &accounts, &log, error));
    TRY(whorl_token_issue(accounts, log, name, call->args.role, (int)days, &number, &secret,
                          error));
    listing list = {json_array(), number};
    return answer(call, whorl_tokens_list(accounts, add_token, &list, error), &list, NULL,
                  json_pack("{ss}", "secret", secret.text), error);
}

whorl_status post_token_revoke(request *call, whorl_error *error)
{
    whorl_accounts *accounts;
    whorl_audit *log;
    TRY(request_accounts(call, &accounts, &log, error));
    TRY(whorl_token_revoke(accounts, log, call->number, error));
    listing list = {json_array(), call->number};
    return answer(call, whorl_tokens_list(accounts, add_token, &list, error), &list, NULL, NULL,
                  error);
}
