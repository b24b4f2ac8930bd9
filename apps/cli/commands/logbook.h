/* Where a command's searches are logged: in the gallery, or in the file that the user names. */
#ifndef CLI_LOGBOOK_H
#define CLI_LOGBOOK_H

#include "cli/input/probes.h"

/* --audit-log or WHORL_AUDIT_LOG; NULL for the gallery's own log. */
const char *logbook_path(const arguments *args);

/* Says if the gallery's log has lost entries. Any other trouble is left to the command itself. */
void logbook_warn_of_gap(const char *gallery_path);

/* Zeroed, it logs nothing. */
typedef struct logbook {
    whorl_audit *log;
    bool required;
    whorl_error failure; /* why it has stopped logging */
} logbook;

/* A log that the user named must work, or the search fails. If the gallery's own does not, these
 * say so once, and the searches go on. */
whorl_status logbook_open(logbook *book, whorl_gallery *gallery, const arguments *args,
                          whorl_error *error);
void logbook_close(logbook *book);

/* After the searches: JSON's "logged" and, if one of them was not, "log_error". */
void logbook_tell(const logbook *book, output *out);

whorl_status logbook_searches(logbook *book, const waiting_probe *searched, size_t count,
                              const whorl_search_options *options, whorl_candidates *const *lists,
                              whorl_error *error);

/* What is logged of probes that are searched together, kept beyond their visits. */
typedef struct logged_party {
    whorl_audit_probe probes[WHORL_MAX_TOGETHER];
    whorl_sha256 files[WHORL_MAX_TOGETHER];
    whorl_steering steerings[WHORL_MAX_TOGETHER];
    size_t count;
} logged_party;

/* `features` is borrowed. */
void logged_party_add(logged_party *party, const probe *each, const whorl_template *features,
                      int position);
whorl_status logbook_together(logbook *book, const logged_party *party,
                              const whorl_search_options *options, const whorl_fused_list *people,
                              whorl_error *error);

#endif
