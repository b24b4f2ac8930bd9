/* The database of accounts, shared by the files of this folder. */
#ifndef WH_ACCOUNTS_ACCOUNTS_H
#define WH_ACCOUNTS_ACCOUNTS_H

#include "gallery/audit/audit.h"
#include "whorl/accounts.h"

/* Such as WH_SQL_LATER("'+1 hour'"). */
#define WH_SQL_LATER(offset) "strftime('%Y-%m-%dT%H:%M:%SZ', 'now', " offset ")"

struct whorl_accounts {
    wh_database *database;
};

/* Copies a gallery's accounts, if it has any, into another's folder. Sessions are left out, since
 * signing out of the original could not end them in the copy. */
whorl_status wh_accounts_copy(const whorl_gallery *gallery, const whorl_gallery *copy,
                              whorl_error *error);

/* In the transaction that makes the change, as its last step. It takes over `details`. A NULL
 * `actor` is the log's own. */
whorl_status wh_accounts_log(const whorl_accounts *accounts, whorl_audit *log, const char *actor,
                             const char *kind, json_t *details, whorl_error *error);

/* Refuses what could not stand under a conclusion. */
whorl_status wh_check_account_name(const char *name, whorl_error *error);

/* The first column of the row whose second is this name, or 0. */
whorl_status wh_find_name(wh_database *database, sqlite3_stmt *rows, const char *name,
                          int64_t *number, whorl_error *error);
#define wh_user_names(database) wh_query_all(database, "SELECT number, name FROM users")

/* One that this version does not know has no rights. */
whorl_staff_role wh_column_role(sqlite3_stmt *rows, int column);

/* `prefix` tells people and secret scanners what it is. */
whorl_status wh_secret_make(const char *prefix, whorl_secret *secret, wh_digest *hash,
                            whorl_error *error);

#endif
