#include "cli/commands/command.h"
#include "common/serve.h"
#include "common/tokens_file.h"

static whorl_status serve(const arguments *args, output *out, whorl_error *error)
{
    (void)out;
    return server_run(args, error);
}

const command serve_command = {
    .name = "serve",
    .operands = "GALLERY",
    .summary = "Serve the examiner's page and the HTTP API",
    .description =
        "Keeps the gallery loaded, and serves a page at / and an API under /api/v1/.\n"
        "Every request for data needs a user who has signed in, or a token: WHORL_TOKEN,\n"
        "one from the --tokens file or, if there is no other way in, one that is shown at\n"
        "the start. SIGTERM or Ctrl-C finishes the requests in hand and then stops.\n",
    .examples = "whorl serve city.whorl\n"
                "whorl serve city.whorl --port 9000 --tokens staff.tokens\n"
                "whorl serve city.whorl --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem\n",
    .optional = {FLAG_HOST, FLAG_PORT, FLAG_CREATE, FLAG_TOKENS, FLAG_TLS_CERT, FLAG_TLS_KEY,
                 FLAG_NO_TLS, FLAG_MODEL, FLAG_MAX_BODY, FLAG_MAX_CONNECTIONS, FLAG_MAX_QUEUE,
                 FLAG_IDLE_TIMEOUT, DEVICE_FLAGS, FLAG_GPU_MEMORY, FLAG_THREADS, AUDIT_FLAGS},
    .run = serve,
};

static whorl_status make_token(const arguments *args, output *out, whorl_error *error)
{
    (void)out;
    token_text made;
    TRY(tokens_file_add(args->tokens, args->operands[0], args->role, &made, error));
    puts(made.hex);
    return WHORL_OK;
}

const command token_command = {
    .name = "token",
    .operands = "NAME",
    .summary = "Make a named token for the server",
    .description =
        "Shows a new token, this once, and adds its hash to the file, which is created if\n"
        "need be. The audit log gives NAME for whatever is done with it. The usual role,\n"
        "'search', is an examiner's; 'enroll' adds enrolling, and 'admin' removing.\n"
        "Deleting the line revokes the token, at once. People sign in: see 'user add'.\n",
    .examples = "whorl token case-system --tokens staff.tokens\n"
                "whorl token booking-desk --tokens staff.tokens --role booking\n",
    .required = {FLAG_TOKENS},
    .optional = {FLAG_ROLE},
    .run = make_token,
};
