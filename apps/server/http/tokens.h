/* Whom a running server lets in: the holders of its own tokens, and of the gallery's accounts. */
#ifndef SERVER_TOKENS_H
#define SERVER_TOKENS_H

#include "common/tokens_file.h"
#include "os/folder.h"
#include "os/thread.h"

typedef struct tokens {
    bearer shared;   /* of WHORL_TOKEN or `made`; without either its hash is empty */
    token_text made; /* empty unless there is no other token, and no user */
    const char *path, *gallery;
    wh_mutex lock; /* guards these two */
    bearer_list listed;
    wh_file_version as_read;
} tokens;

/* Follows WHORL_TOKEN, --tokens and --actor. `exposed` refuses a token short enough to guess.
 * `accepted` starts zeroed but for its lock. Call tokens_close even after a failure. */
whorl_status tokens_open(tokens *accepted, const arguments *args, bool exposed, whorl_error *error);
void tokens_close(tokens *accepted);

/* Whose token or session an Authorization header gives; WHORL_ERR_NOT_FOUND if nobody's, and
 * WHORL_ERR_CONFLICT if it would act under another's name. The file is read again if it has
 * changed. Any thread may call these. */
whorl_status tokens_identify(tokens *accepted, const char *authorization, bearer *holder,
                             whorl_error *error);
whorl_status bearer_of_account(whorl_accounts *accounts, const char *secret, bearer *holder,
                               whorl_error *error);

typedef enum name_owner {
    OWNER_NONE,
    OWNER_LISTED_TOKEN, /* of the file */
    OWNER_ISSUED_TOKEN,
    OWNER_USER,
} name_owner;

/* Who can prove that a name is theirs; of several, the last in that order. */
whorl_status tokens_find_owner(tokens *accepted, const char *name, name_owner *owner,
                               whorl_error *error);

/* WHORL_ERR_CONFLICT if a user or an issued token of this name would lock the shared token out. */
whorl_status tokens_check_not_shared(const tokens *accepted, const char *name, whorl_error *error);

/* The shared token, and those of the file. */
void tokens_visit(tokens *accepted, void (*visit)(void *user, const bearer *holder), void *user);

#endif
