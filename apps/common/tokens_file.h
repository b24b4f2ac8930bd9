/* The file of named tokens: lines of a role, "sha256:" with the token's hash, and a name. */
#ifndef COMMON_TOKENS_FILE_H
#define COMMON_TOKENS_FILE_H

#include "common/flags.h"

enum {
    TOKEN_BYTES = 32
};

typedef struct token_text {
    char hex[2 * TOKEN_BYTES + 1];
} token_text;

whorl_status token_make(token_text *made, whorl_error *error);

/* Whoever holds a token, or the secret of a session. */
typedef struct bearer {
    char name[WHORL_MAX_NAME + 1];
    whorl_staff_role role;
    bool named; /* it is not the shared token, and so vouches for the name */
    whorl_sha256 hash;
    int64_t session; /* these three as in whorl_identity */
    bool must_change_password;
    char expires[sizeof((whorl_identity *)0)->expires];
} bearer;

typedef struct bearer_list {
    bearer *items; /* to be freed, after a failure too */
    size_t count;
} bearer_list;

/* Refuses a name that the audit log would not take. */
whorl_status bearer_set_name(bearer *holder, const char *name, whorl_error *error);

whorl_status tokens_file_read(const char *path, bearer_list *list, whorl_error *error);

/* Makes a token and appends its line, creating the file if need be. */
whorl_status tokens_file_add(const char *path, const char *name, whorl_staff_role role,
                             token_text *made, whorl_error *error);

#endif
