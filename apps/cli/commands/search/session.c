#include "cli/commands/search/session.h"

#include "cli/input/mpi_ranks.h"
#include "common/console.h"
#include "common/galleries.h"
#include "common/json.h"
#include "common/options.h"

enum {
    MAX_SEARCHED_AT_ONCE = 64
};

static whorl_status open_gallery(search_session *session, const arguments *args, whorl_error *error)
{
    *session = (search_session){.args = args};
    return gallery_open_as_actor(args, WHORL_GALLERY_READ, &session->gallery, error);
}

static whorl_status open_shard(search_session *session, const whorl_cluster *cluster,
                               whorl_progress progress, whorl_error *error)
{
    const arguments *args = session->args;
    TRY(whorl_gallery_index_share(session->gallery, cluster, args->threads, &progress,
                                  &session->index, error));
    const whorl_searcher_options options = {.device = args->device,
                                            .gpu_memory = megabytes(args->gpu_memory),
                                            .cluster = cluster,
                                            .gpus = args->gpus};
    return whorl_searcher_create(session->index, &options, &session->searcher, error);
}

static void warn_if_logging_stopped(const whorl_search_log *log, bool was_logging)
{
    if (was_logging && !log->audit)
        console_say("%s; --audit-log FILE keeps a log elsewhere", log->failure.message);
}

whorl_status session_open(search_session *session, const arguments *args, whorl_error *error)
{
    TRY(open_gallery(session, args, error));
    TRY(whorl_search_log_open(session->gallery, args->audit_log, &session->log, error));
    warn_if_logging_stopped(&session->log, true);
    if (args->ranks)
        args->ranks->announce_opening(args->ranks);
    TRY(open_shard(session, args->ranks ? &args->ranks->cluster : NULL,
                   console_progress("Indexing"), error));
    if (whorl_searcher_print_count(session->searcher) == 0)
        return fail(error, WHORL_ERR_NOT_FOUND,
                    "%s: the gallery is empty; add prints with 'whorl enroll'", args->operands[0]);
    return WHORL_OK;
}

whorl_status session_join(search_session *session, const arguments *args,
                          const whorl_cluster *cluster, whorl_error *error)
{
    TRY(open_gallery(session, args, error));
    return open_shard(session, cluster, (whorl_progress){0}, error);
}

void session_close(search_session *session)
{
    whorl_searcher_free(session->searcher);
    whorl_index_free(session->index);
    whorl_audit_close(session->log.audit);
    whorl_gallery_close(session->gallery);
}

void session_tell_log(const search_session *session, output *out)
{
    const whorl_search_log *log = &session->log;
    if (!log->audit && log->failure.status == WHORL_OK)
        return; /* it was never opened */
    output_field(out, "logged", json_boolean(log->audit));
    if (!log->audit)
        output_field(out, "log_error", error_to_json(&log->failure));
}

typedef struct search_job {
    search_session *session;
    whorl_search_options options;
    list_handler *handle;
    void *user;
} search_job;

static whorl_status search_group(const search_job *job, probe *const *group, size_t count,
                                 whorl_error *error)
{
    search_session *session = job->session;
    const whorl_probe_input *usable[MAX_SEARCHED_AT_ONCE];
    whorl_candidates *lists[MAX_SEARCHED_AT_ONCE];
    size_t usable_count = 0;
    for (size_t i = 0; i < count; i++)
        if (group[i]->input.features)
            usable[usable_count++] = &group[i]->input;
    const bool was_logging = session->log.audit;
    if (usable_count && session->args->ranks)
        TRY(session->args->ranks->announce_search(usable, usable_count, false, error));
    if (usable_count)
        TRY(whorl_search_probes(session->searcher, usable, usable_count, &job->options,
                                &session->log, lists, error));
    warn_if_logging_stopped(&session->log, was_logging);

    whorl_status status = WHORL_OK;
    for (size_t i = 0, next = 0; i < count && status == WHORL_OK; i++) {
        probe_tell_notes(group[i]);
        status = job->handle(job->user, group[i], group[i]->input.features ? lists[next++] : NULL,
                             error);
        if (status == WHORL_OK)
            probe_tell_outcome(group[i]);
    }
    for (size_t i = 0; i < usable_count; i++)
        whorl_candidates_free(lists[i]);
    return status;
}

/* Exhaustive searches gain nothing from a group, and would hold back its results for long. */
static whorl_status search_batch(void *user, probe *const *batch, size_t count, whorl_error *error)
{
    const search_job *job = user;
    const size_t most = job->options.exhaustive ? 1 : MAX_SEARCHED_AT_ONCE;
    for (size_t first = 0; first < count; first += most)
        TRY(search_group(job, batch + first, count - first < most ? count - first : most, error));
    return WHORL_OK;
}

whorl_status session_search(search_session *session, const whorl_file_list *files,
                            list_handler *handle, void *user, output *out, whorl_error *error)
{
    const arguments *args = session->args;
    /* Among several files the bar counts those, not the prints that each has been through. */
    const whorl_progress progress =
        whorl_file_list_count(files) == 1 ? console_progress("Comparing") : (whorl_progress){0};
    search_job search = {session, search_options(args, progress), handle, user};
    const batch_job job = {search_batch, &search, "Searching", FOR_SEARCHING,
                           .keep_files = args->picture || args->report};
    return probes_run(files, job, args, out, error);
}

whorl_status session_search_together(search_session *session,
                                     const whorl_probe_input *const *probes, size_t count,
                                     whorl_fused_list **people, whorl_error *error)
{
    const arguments *args = session->args;
    if (args->ranks)
        TRY(args->ranks->announce_search(probes, count, true, error));
    const whorl_search_options options = search_options(args, console_progress("Comparing"));
    const bool was_logging = session->log.audit;
    TRY(whorl_search_probes_together(session->searcher, probes, count, &options, &session->log,
                                     people, error));
    warn_if_logging_stopped(&session->log, was_logging);
    return WHORL_OK;
}
