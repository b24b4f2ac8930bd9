/* A gallery made ready for the searches that a command line asks for, with their log. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/input/probe_batch.h"

typedef struct search_session {
    const arguments *args;
    whorl_gallery *gallery;
    whorl_search_log log;
    whorl_index *index;
    whorl_searcher *searcher;
} search_session;

/* Opens the first operand, following --device, --gpus and --gpu-memory. An empty gallery is an
 * error. Call session_close even after a failure. */
whorl_status session_open(search_session *session, const arguments *args, whorl_error *error);
void session_close(search_session *session);

/* The same for a rank other than the root, which logs nothing. */
whorl_status session_join(search_session *session, const arguments *args,
                          const whorl_cluster *cluster, whorl_error *error);

/* `candidates` is NULL if the probe was refused. */
typedef whorl_status list_handler(void *user, const probe *searched,
                                  const whorl_candidates *candidates, whorl_error *error);

/* Searches for each print of the files, and hands over the lists in order. */
whorl_status session_search(search_session *session, const whorl_file_list *files,
                            list_handler *handle, void *user, output *out, whorl_error *error);

whorl_status session_search_together(search_session *session,
                                     const whorl_probe_input *const *probes, size_t count,
                                     whorl_fused_list **people, whorl_error *error);

/* After the searches: JSON's "logged" and, if one of them was not, "log_error". */
void session_tell_log(const search_session *session, output *out);

#endif
