/* The commands that manage who signs in to the server. */
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "cli/commands/command.h"
#include "common/galleries.h"
#include "os/program/process.h"

typedef struct session {
    whorl_gallery *gallery;
    whorl_accounts *accounts;
    whorl_audit *log;
    char typed[WHORL_MAX_PASSWORD + sizeof "\xEF\xBB\xBF\r\n" + 1];
    output *out;
    int64_t shown; /* the only user to list, or 0 */
} session;

static const column COLUMNS[] = {
    {.name = "name"},    {.name = "role"},         {.name = "disabled", .kind = COLUMN_BOOLEAN},
    {.name = "created"}, {.name = "last_sign_in"}, {.name = "locked_until"},
};

/* Never from a flag or the environment, where other programs could see it. */
static whorl_status read_password(session *run, const char **password, whorl_error *error)
{
    static const char MARK[] = "\xEF\xBB\xBF";
    *password = run->typed;
    if (wh_is_terminal(stdin))
        return EVP_read_pw_string(run->typed, WHORL_MAX_PASSWORD, "New password: ", true) == 0
                   ? WHORL_OK
                   : fail(error, WHORL_ERR_IO, "the password was not typed twice alike");
    if (!fgets(run->typed, sizeof run->typed, stdin))
        return fail_usage(error, "give the password as a line of standard input");
    const size_t length = strcspn(run->typed, "\r\n");
    if (!run->typed[length] && !feof(stdin))
        return fail_usage(error, "give the password in UTF-8, in up to %d bytes",
                          WHORL_MAX_PASSWORD);
    run->typed[length] = '\0';
    *password += strncmp(run->typed, MARK, strlen(MARK)) == 0 ? strlen(MARK) : 0;
    return WHORL_OK;
}

static bool show_user(void *user, const whorl_user *each)
{
    const session *run = user;
    const cell cells[COUNT_OF(COLUMNS)] = {
        {.text = each->name},         {.text = whorl_role_name(each->role)},
        {.boolean = each->disabled},  {.text = each->created},
        {.text = each->last_sign_in}, {.text = each->locked_until},
    };
    if (!run->shown || run->shown == each->number)
        output_row(run->out, cells);
    return true;
}

typedef whorl_status change(session *run, const arguments *args, whorl_error *error);

static whorl_status change_and_show(change *make, session *run, const arguments *args,
                                    whorl_error *error)
{
    TRY(gallery_open_as_actor(args, args->create ? WHORL_GALLERY_CREATE : WHORL_GALLERY_READ,
                              &run->gallery, error));
    TRY(whorl_accounts_open(args->operands[0], make != NULL, &run->accounts, error));
    if (make) {
        TRY(whorl_audit_open(run->gallery, NULL, WHORL_AUDIT_APPEND, &run->log, error));
        TRY(make(run, args, error));
    }
    output_columns(run->out, COLUMNS, COUNT_OF(COLUMNS));
    return whorl_users_list(run->accounts, show_user, run, error);
}

static whorl_status with_accounts(change *make, const arguments *args, output *out,
                                  whorl_error *error)
{
    session run = {.out = out};
    const whorl_status status = change_and_show(make, &run, args, error);
    OPENSSL_cleanse(run.typed, sizeof run.typed);
    whorl_accounts_close(run.accounts);
    whorl_audit_close(run.log);
    whorl_gallery_close(run.gallery);
    return status;
}

static whorl_status add(session *run, const arguments *args, whorl_error *error)
{
    whorl_user_settings settings = {.role = &args->role};
    TRY(read_password(run, &settings.password, error));
    return whorl_user_add(run->accounts, run->log, args->operands[1], &settings, &run->shown,
                          error);
}

static whorl_status set(session *run, const arguments *args, whorl_error *error)
{
    if (args->disable && args->enable)
        return fail_usage(error, "give --disable or --enable, not both");
    whorl_user_settings settings = {.role = args->given[FLAG_ROLE] ? &args->role : NULL,
                                    .disabled =
                                        args->disable || args->enable ? &args->disable : NULL,
                                    .unlock = args->enable};
    TRY(whorl_user_find(run->accounts, args->operands[1], &run->shown, error));
    if (args->new_password)
        TRY(read_password(run, &settings.password, error));
    return whorl_user_change(run->accounts, run->log, run->shown, &settings, error);
}

static whorl_status run_add(const arguments *args, output *out, whorl_error *error)
{
    return with_accounts(add, args, out, error);
}

static whorl_status run_set(const arguments *args, output *out, whorl_error *error)
{
    return with_accounts(set, args, out, error);
}

static whorl_status run_list(const arguments *args, output *out, whorl_error *error)
{
    return with_accounts(NULL, args, out, error);
}

const command user_add_command = {
    .name = "user add",
    .operands = "GALLERY NAME",
    .summary = "Let someone sign in to the server",
    .description = "Asks for a password, or reads it from standard input. NAME stands under the\n"
                   "user's conclusions, and cannot be changed. The first user should be a\n"
                   "'manager', who can then add the others through the server.\n",
    .examples = "whorl user add city.whorl 'Ola Berg' --role manager\n"
                "whorl user add city.whorl 'Ana Ruiz' --role examiner\n",
    .required = {FLAG_ROLE},
    .optional = {FLAG_CREATE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_add,
};

const command user_set_command = {
    .name = "user set",
    .operands = "GALLERY NAME",
    .summary = "Change a user's role or password, or disable them",
    .description =
        "It applies to a running server at once. Disabling, or a new password, ends the\n"
        "user's sessions.\n",
    .examples = "whorl user set city.whorl 'Ola Berg' --new-password\n"
                "whorl user set city.whorl 'Ana Ruiz' --disable\n",
    .optional = {FLAG_ROLE, FLAG_NEW_PASSWORD, FLAG_DISABLE, FLAG_ENABLE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_set,
};

const command user_list_command = {
    .name = "user list",
    .operands = "GALLERY",
    .summary = "List who may sign in to the server",
    .description = "'locked_until' is the end of the wait that follows too many wrong passwords.\n",
    .examples = "whorl user list city.whorl\n",
    .optional = {FLAG_FORMAT},
    .run = run_list,
};
