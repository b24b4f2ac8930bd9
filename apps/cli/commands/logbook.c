#include "cli/commands/logbook.h"

#include <stdlib.h>

#include "common/console.h"
#include "common/json.h"

const char *logbook_path(const arguments *args)
{
    const char *path = args->audit_log ? args->audit_log : getenv("WHORL_AUDIT_LOG");
    return path && *path ? path : NULL;
}

void logbook_warn_of_gap(const char *gallery_path)
{
    whorl_gallery *gallery;
    bool found;
    if (whorl_gallery_open(gallery_path, WHORL_GALLERY_READ, &gallery, NULL) == WHORL_OK &&
        whorl_audit_find_gap(gallery, &found, NULL) == WHORL_OK && found)
        console_say("%s: the audit log was lost, cut short or replaced; see 'whorl gallery check'",
                    gallery_path);
    whorl_gallery_close(gallery);
}

static whorl_status settle(logbook *book, whorl_status status, const whorl_error *error)
{
    if (status == WHORL_OK || book->required)
        return status;
    describe(&book->failure, status, "this search is not logged: %s", error->message);
    console_say("%s; --audit-log FILE keeps a log elsewhere", book->failure.message);
    logbook_close(book);
    return WHORL_OK;
}

whorl_status logbook_open(logbook *book, whorl_gallery *gallery, const arguments *args,
                          whorl_error *error)
{
    const char *path = logbook_path(args);
    *book = (logbook){.required = path != NULL};
    return settle(book, whorl_audit_open(gallery, path, WHORL_AUDIT_APPEND, &book->log, error),
                  error);
}

void logbook_close(logbook *book)
{
    whorl_audit_close(book->log);
    book->log = NULL;
}

void logbook_tell(const logbook *book, output *out)
{
    if (!book->log && book->failure.status == WHORL_OK)
        return; /* it was never opened */
    output_field(out, "logged", json_boolean(book->log));
    if (!book->log)
        output_field(out, "log_error", error_to_json(&book->failure));
}

whorl_status logbook_searches(logbook *book, const waiting_probe *searched, size_t count,
                              const whorl_search_options *options, whorl_candidates *const *lists,
                              whorl_error *error)
{
    if (!book->log || count == 0)
        return WHORL_OK;
    whorl_audit_probe *probes = calloc(count, sizeof *probes);
    if (!probes)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        probes[i] = (whorl_audit_probe){.file = searched[i].sha256,
                                        .number = searched[i].number,
                                        .features = searched[i].features,
                                        .steering = searched[i].steering};
    const whorl_status status =
        whorl_audit_searches(book->log, probes, count, options, lists, error);
    free(probes);
    return settle(book, status, error);
}

void logged_party_add(logged_party *party, const probe *each, const whorl_template *features,
                      int position)
{
    const size_t i = party->count++;
    party->files[i] = *each->sha256;
    party->steerings[i] = *each->steering;
    party->probes[i] = (whorl_audit_probe){.file = &party->files[i],
                                           .number = each->number,
                                           .features = features,
                                           .steering = &party->steerings[i],
                                           .position = position};
}

whorl_status logbook_together(logbook *book, const logged_party *party,
                              const whorl_search_options *options, const whorl_fused_list *people,
                              whorl_error *error)
{
    if (!book->log)
        return WHORL_OK;
    return settle(
        book, whorl_audit_together(book->log, party->probes, party->count, options, people, error),
        error);
}
