/* Passwords: which will do, and their stored form. */
#ifndef WH_ACCOUNTS_PASSWORD_H
#define WH_ACCOUNTS_PASSWORD_H

#include "base/error.h"

/* It holds its own cost and salt, so the cost can rise without locking anyone out. */
typedef struct wh_password_hash {
    char text[160];
} wh_password_hash;

/* Refuses one that is short, repetitive, or its user's name. */
whorl_status wh_password_check(const char *password, const char *name, whorl_error *error);

whorl_status wh_password_hash_of(const char *password, wh_password_hash *hash, whorl_error *error);

/* An empty hash matches nothing, and takes as long as any other. */
whorl_status wh_password_matches(const char *password, const wh_password_hash *hash, bool *matches,
                                 whorl_error *error);

#endif
