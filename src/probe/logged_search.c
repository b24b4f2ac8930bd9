/* Searching for probes, and logging that. */
#include <stdlib.h>

#include "gallery/gallery.h"
#include "whorl/probe_input.h"

enum {
    MAX_TRIES = 8
};

const char *whorl_search_log_path(const char *path)
{
    path = path ? path : getenv("WHORL_AUDIT_LOG");
    return path && *path ? path : NULL;
}

/* What the log's outcome means for the search. */
static whorl_status tolerate(whorl_search_log *log, whorl_status status, const whorl_error *cause,
                             whorl_error *error)
{
    if (status == WHORL_OK)
        return WHORL_OK;
    if (log->named)
        return wh_fail(error, status, "%s", cause->message);
    wh_describe(&log->failure, status, "this search is not logged: %s", cause->message);
    whorl_audit_close(log->audit);
    log->audit = NULL;
    return WHORL_OK;
}

whorl_status whorl_search_log_open(whorl_gallery *gallery, const char *path, whorl_search_log *log,
                                   whorl_error *error)
{
    path = whorl_search_log_path(path);
    *log = (whorl_search_log){.named = path != NULL};
    whorl_error cause;
    return tolerate(log, whorl_audit_open(gallery, path, WHORL_AUDIT_APPEND, &log->audit, &cause),
                    &cause, error);
}

/* The outcome is either `lists` or `people`. */
static whorl_status log_searches(whorl_search_log *log, const whorl_probe_input *const *probes,
                                 size_t count, const whorl_search_options *options,
                                 whorl_candidates *const *lists, const whorl_fused_list *people,
                                 whorl_error *error)
{
    if (!log || !log->audit || count == 0)
        return WHORL_OK;
    whorl_audit_probe *entries = calloc(count, sizeof *entries);
    if (!entries)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        entries[i] = whorl_probe_input_audit(probes[i]);
    whorl_error cause;
    const whorl_status status =
        lists ? whorl_audit_searches(log->audit, entries, count, options, lists, &cause)
              : whorl_audit_together(log->audit, entries, count, options, people, &cause);
    free(entries);
    return tolerate(log, status, &cause, error);
}

static void free_queries(whorl_query *queries, size_t count)
{
    for (size_t i = 0; queries && i < count; i++)
        whorl_query_free(&queries[i]);
    free(queries);
}

/* Free them after a failure too. */
static whorl_status make_queries(const whorl_probe_input *const *probes, size_t count,
                                 whorl_query **queries, whorl_error *error)
{
    *queries = calloc(count + 1, sizeof **queries);
    if (!*queries)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        WH_TRY(whorl_probe_input_query(probes[i], &(*queries)[i], error));
    return WHORL_OK;
}

/* For `lists` or, if that is NULL, for `people`. */
static whorl_status search(const whorl_searcher *searcher, const whorl_probe_input *const *probes,
                           size_t count, const whorl_search_options *options,
                           whorl_candidates **lists, whorl_fused_list **people, whorl_error *error)
{
    whorl_query *queries;
    whorl_status status = make_queries(probes, count, &queries, error);
    if (status == WHORL_OK && !lists)
        status = whorl_search_together(searcher, queries, count, options, people, error);
    else if (status == WHORL_OK && count == 1)
        status = whorl_search_query(searcher, queries, options, lists, error);
    else if (status == WHORL_OK)
        status = whorl_search_batch(searcher, queries, count, options, lists, error);
    free_queries(queries, count);
    return status;
}

whorl_status whorl_search_probes(const whorl_searcher *searcher,
                                 const whorl_probe_input *const *probes, size_t count,
                                 const whorl_search_options *options, whorl_search_log *log,
                                 whorl_candidates **lists, whorl_error *error)
{
    for (size_t i = 0; i < count; i++)
        lists[i] = NULL;
    WH_TRY(search(searcher, probes, count, options, lists, NULL, error));
    const whorl_status status = log_searches(log, probes, count, options, lists, NULL, error);
    for (size_t i = 0; i < count && status != WHORL_OK; i++) {
        whorl_candidates_free(lists[i]);
        lists[i] = NULL;
    }
    return status;
}

whorl_status whorl_search_probes_together(const whorl_searcher *searcher,
                                          const whorl_probe_input *const *probes, size_t count,
                                          const whorl_search_options *options,
                                          whorl_search_log *log, whorl_fused_list **people,
                                          whorl_error *error)
{
    *people = NULL;
    WH_TRY(search(searcher, probes, count, options, NULL, people, error));
    const whorl_status status = log_searches(log, probes, count, options, NULL, *people, error);
    if (status != WHORL_OK) {
        whorl_fused_list_free(*people);
        *people = NULL;
    }
    return status;
}

void whorl_search_result_free(whorl_search_result *result)
{
    if (!result)
        return;
    for (size_t i = 0; result->prints && i < whorl_candidates_count(result->candidates); i++)
        whorl_template_free(result->prints[i]);
    free(result->prints);
    whorl_candidates_free(result->candidates);
    *result = (whorl_search_result){0};
}

static bool has_paired_minutiae(const whorl_template *print, const whorl_match *match)
{
    const size_t count = whorl_template_describe(print).minutia_count;
    for (size_t i = 0; i < match->pair_count; i++)
        if (match->pairs[i].print >= count)
            return false;
    return true;
}

whorl_status whorl_candidate_template(whorl_gallery *gallery, const whorl_candidate *candidate,
                                      whorl_template **features, whorl_error *error)
{
    const whorl_status status = whorl_gallery_template(gallery, candidate->key, features, error);
    if (status == WHORL_OK ? has_paired_minutiae(*features, &candidate->match)
                           : status != WHORL_ERR_NOT_FOUND)
        return status;
    whorl_template_free(*features);
    *features = NULL;
    return wh_fail(error, WHORL_ERR_CONFLICT,
                   "print %" PRId64 " was erased or changed during the search; search again",
                   candidate->key);
}

static whorl_status load_prints(whorl_gallery *gallery, whorl_search_result *result,
                                whorl_error *error)
{
    const size_t count = whorl_candidates_count(result->candidates);
    result->prints = calloc(count + 1, sizeof(whorl_template *));
    if (!result->prints)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        WH_TRY(whorl_candidate_template(gallery, whorl_candidates_at(result->candidates, i),
                                        &result->prints[i], error));
    return WHORL_OK;
}

static whorl_status search_resident(whorl_gallery *gallery, whorl_resident *resident,
                                    const whorl_query *query, const whorl_search_options *options,
                                    whorl_search_result *result, whorl_error *error)
{
    whorl_status status = WHORL_ERR_CONFLICT;
    for (int tries = 0; tries < MAX_TRIES && status == WHORL_ERR_CONFLICT; tries++) {
        whorl_search_result_free(result);
        WH_TRY(whorl_resident_search(resident, query, options, &result->candidates,
                                     &result->gallery_prints, error));
        status = load_prints(gallery, result, error);
    }
    if (whorl_candidates_count(result->candidates) == 0)
        result->why_empty = whorl_explain_empty_list(query, options);
    return status;
}

/* The options' own, or else one for the caller to close. */
static whorl_status obtain_resident(const whorl_gallery *gallery,
                                    const whorl_gallery_search_options *how,
                                    whorl_resident **resident, whorl_error *error)
{
    *resident = how->resident;
    const whorl_resident_options loading = {.threads = how->search.threads};
    return *resident ? WHORL_OK : whorl_resident_open(gallery->folder, &loading, resident, error);
}

static whorl_status log_outcome(whorl_gallery *gallery, const whorl_probe_input *const *probes,
                                size_t count, const whorl_gallery_search_options *how,
                                whorl_candidates *const *lists, const whorl_fused_list *people,
                                whorl_error *log_failure, whorl_error *error)
{
    if (how->caller_logs)
        return WHORL_OK;
    whorl_search_log log;
    WH_TRY(whorl_search_log_open(gallery, how->audit_log, &log, error));
    const whorl_status status =
        log_searches(&log, probes, count, &how->search, lists, people, error);
    whorl_audit_close(log.audit);
    *log_failure = log.failure;
    return status;
}

whorl_status whorl_search_gallery(whorl_gallery *gallery, whorl_probe_input *probe,
                                  const whorl_gallery_search_options *options,
                                  whorl_search_result *result, whorl_error *error)
{
    const whorl_gallery_search_options how = options ? *options : (whorl_gallery_search_options){0};
    *result = (whorl_search_result){0};
    WH_TRY(whorl_probe_input_extract(probe, NULL, error));
    whorl_query query;
    WH_TRY(whorl_probe_input_query(probe, &query, error));
    whorl_resident *resident;
    whorl_status status = obtain_resident(gallery, &how, &resident, error);
    if (status == WHORL_OK)
        status = search_resident(gallery, resident, &query, &how.search, result, error);
    if (!how.resident)
        whorl_resident_close(resident);
    whorl_query_free(&query);
    WH_TRY(status);
    return log_outcome(gallery, &(const whorl_probe_input *){probe}, 1, &how, &result->candidates,
                       NULL, &result->log_failure, error);
}

whorl_status whorl_search_gallery_together(whorl_gallery *gallery,
                                           const whorl_probe_input *const *probes, size_t count,
                                           const whorl_gallery_search_options *options,
                                           whorl_fused_list **people, whorl_error *log_failure,
                                           whorl_error *error)
{
    const whorl_gallery_search_options how = options ? *options : (whorl_gallery_search_options){0};
    *people = NULL;
    *log_failure = (whorl_error){0};
    whorl_query *queries;
    whorl_resident *resident = NULL;
    whorl_status status = make_queries(probes, count, &queries, error);
    if (status == WHORL_OK)
        status = obtain_resident(gallery, &how, &resident, error);
    if (status == WHORL_OK)
        status =
            whorl_resident_search_together(resident, queries, count, &how.search, people, error);
    if (!how.resident)
        whorl_resident_close(resident);
    free_queries(queries, count);
    if (status == WHORL_OK)
        status = log_outcome(gallery, probes, count, &how, NULL, *people, log_failure, error);
    if (status != WHORL_OK) {
        whorl_fused_list_free(*people);
        *people = NULL;
    }
    return status;
}
